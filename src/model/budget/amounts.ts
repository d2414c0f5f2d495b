import type { Amount } from "../../core/budget.ts";
import { fold } from "../../core/text.ts";

const SCALES: Record<string, number> = { k: 1e3, m: 1e6, million: 1e6, 万: 1e4 };
const LARGEST = 1e15;

/** `1,500,000` and `1 500 000` are read; `1,5` and `1.500` mean different things to different people, and are not. */
const NUMBER = String.raw`(\d{1,3}(?:[,_ ]\d{3})+|\d+)(\.\d+)?`;
const TOKENS = new RegExp(String.raw`^${NUMBER}\s*(k|m|million|万)?(?:\s*tokens?)?$`);
const DOLLARS = new RegExp(String.raw`^(?:(?:us)?\$|usd)?\s*${NUMBER}\s*(?:\$|usd|dollars?|美元)?$`);

const numberIn = ([, whole = "", fraction = ""]: RegExpExecArray): number =>
  Number(whole.replaceAll(/\D/g, "") + fraction);
const sane = (count: number): number | undefined => (count <= LARGEST ? Math.round(count) : undefined);

export function tokensOf(typed: string): number | undefined {
  const match = TOKENS.exec(fold(typed).trim());
  return match && (match[3] || !match[2]) ? sane(numberIn(match) * (SCALES[match[3] ?? ""] ?? 1)) : undefined;
}

export function microsOf(typed: string): number | undefined {
  const match = DOLLARS.exec(fold(typed).trim());
  return match ? sane(numberIn(match) * 1e6) : undefined;
}

/** Tokens, dollars or both, in either order. A bare number is tokens. */
export function amountOf(typed: string): Partial<Amount> | undefined {
  const text = fold(typed);
  const money =
    /(?:\$|usd)\s*\d+(?:,\d+)*(?:\.\d+)?|\d[\d,]*(?:\.\d+)?\s*(?:\$(?!\s*\d)|usd|dollars?|美元)/.exec(text)?.[0] ?? "";
  const rest = text.replace(money, "").replaceAll(/^[\s,]*(?:and\s)?|(?:\sand)?[\s,]*$/g, "");
  const amount = { tokens: rest ? tokensOf(rest) : undefined, micros: money ? microsOf(money) : undefined };
  const unread = (rest && amount.tokens === undefined) || (money && amount.micros === undefined);
  return unread || !(rest || money) ? undefined : amount;
}
