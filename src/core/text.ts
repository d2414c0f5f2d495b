/** Folds letter case and full-width forms, so that text compares as people read it. */
export const fold = (text: string): string => text.normalize("NFKC").toLowerCase();

/** At most `limit` UTF-16 units, with an ellipsis where something was cut. Never splits a surrogate pair. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;

/** Each run of white space becomes one space, and none is left at either end. */
export const oneLine = (text: string): string => text.replaceAll(/\s+/g, " ").trim();

/** The start of a text, on one line. */
export const glimpse = (text: string, length = 200): string => clip(oneLine(text), length);

/** A rough count that needs no tokenizer: four bytes of English, or one Chinese character, to a token. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / 4 + (extraBytes * 3) / 8);
}

/** The first word, folded, and the rest as it was typed. */
export function firstWord(text: string): [word: string, rest: string] {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];
  return [fold(word), rest];
}

/** `name: value`, with a colon of either width or an equals sign. The colon of a URL or a time of day is not one. */
export function labelled(text: string): { label: string; value: string } | undefined {
  const [, label, value] = /^([^:：=\n]{1,60}?)\s*(?:：|=|(?<!\d):(?!\/\/)|:(?![\d/]))(.*)$/s.exec(text) ?? [];
  return label === undefined ? undefined : { label: label.trim(), value: value?.trim() ?? "" };
}

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;
const isWordPart = (character = ""): boolean => /[\p{L}\p{N}_]/u.test(character) && !UNSPACED.test(character);

/** Whether `phrase` stands in `text` at `index` as whole words. Chinese has no spaces, so any place counts there. */
export const standsAt = (text: string, phrase: string, index: number): boolean =>
  text.startsWith(phrase, index) &&
  !(isWordPart(phrase[0]) && isWordPart(text[index - 1])) &&
  !(isWordPart(phrase.at(-1)) && isWordPart(text[index + phrase.length]));

/** Both must be folded. */
export function hasPhrase(text: string, phrase: string): boolean {
  for (let index = text.indexOf(phrase); index >= 0 && phrase; index = text.indexOf(phrase, index + 1)) {
    if (standsAt(text, phrase, index)) return true;
  }
  return false;
}

export const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

/** Cuts text down to about `tokens`. */
export function clipTokens(text: string, tokens: number): string {
  const whole = estimateTokens(text);
  return whole <= tokens ? text : clip(text, Math.max(1, Math.floor((text.length * tokens) / whole)));
}
