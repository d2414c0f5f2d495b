/** Folds letter case and full-width forms, so that text compares as people read it. */
export const fold = (text: string): string => text.normalize("NFKC").toLowerCase();

/** At most `limit` UTF-16 units, with an ellipsis where something was cut. Never splits a surrogate pair. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;

/** A rough count that needs no tokenizer: four bytes of English, or one Chinese character, to a token. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / 4 + (extraBytes * 3) / 8);
}
