import { outside } from "../core/outside.ts";
import { clipTokens, estimateTokens } from "../core/text.ts";
import { stamp } from "../core/time.ts";
import type { Said } from "../memory/history.ts";

/** Later lines are indented, so that nobody can write a line that looks like someone else's. */
export const indented = (text: string): string => text.replaceAll(/[\n\r\u2028\u2029]+/g, "\n  ");

type Words = Pick<Said, "text" | "forwardedFrom" | "attachments" | "extract" | "outside">;

/** A message's words and what came with them, in about `tokens`. */
export function wordsOf(
  { text, forwardedFrom, attachments, extract, outside: foreign }: Words,
  tokens: number,
): string {
  const share = extract && text ? tokens / 2 : tokens;
  const own = clipTokens(text, share);
  return [
    forwardedFrom ? outside(`forwarded from ${forwardedFrom}`, own) : foreign ? outside("bot", own) : own,
    ...(attachments ?? []).map(({ kind, name }) => `[${kind}: ${name}]`),
    extract && outside("attachment", clipTokens(extract, share)),
  ]
    .filter(Boolean)
    .join(" ");
}

/** `[2026-03-09 14:05] Ira: …` */
export const lineOf = (said: Said, timeZone: string, tokens: number): string =>
  `[${stamp(said.time, timeZone)}] ${said.author === null ? "You" : said.authorName}: ${indented(wordsOf(said, tokens))}`;

/** The lines of as many of the last messages as `tokens` hold, oldest first. */
export function latestThatFit(talk: Said[], timeZone: string, tokens: number, each = 400): string[] {
  const lines: string[] = [];
  let left = tokens;
  for (const said of talk.toReversed()) {
    const line = lineOf(said, timeZone, each);
    left -= estimateTokens(line);
    if (left < 0) break;
    lines.unshift(line);
  }
  return lines;
}
