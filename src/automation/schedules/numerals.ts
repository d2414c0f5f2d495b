const HAN_DIGITS = "〇一二三四五六七八九";

/** What `numberOf` reads, as part of a pattern. */
export const NUMBER = "[\\d一二两三四五六七八九十]{1,4}";

/** `十五`, `二十` or `7`. Anything else is 0. */
export function numberOf(typed: string): number {
  const [tens = "", ones] = typed.replace("两", "二").split("十");
  const digit = (one: string): number => Number(one) || Math.max(0, HAN_DIGITS.indexOf(one));
  return ones === undefined ? digit(tens) : (tens ? digit(tens) : 1) * 10 + digit(ones);
}
