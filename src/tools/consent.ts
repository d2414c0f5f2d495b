import { fold } from "../core/text.ts";
import type { Nature } from "./tool.ts";

/** What a run has read and been told. Only code writes this, never a model. */
export interface Exposure {
  /** It has read words that nobody in the team wrote. */
  outside: boolean;
  /** What the asker typed to start or steer it. */
  typed: string[];
  /** Addresses that people typed, or that the search returned. */
  links: string[];
}

const ADDRESS = /(?:https?:\/\/|\b(?=(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b))[^\s<>"“”，。；：！？、（）]+/gi;

/** Each address both with and without the punctuation after it, since only its author knows where it ends. */
export const linksIn = (text: string): string[] =>
  (text.match(ADDRESS) ?? [])
    .map((found) => (/^https?:/i.test(found) ? found : `https://${found}`))
    .flatMap((found) => {
      const closing = /[.,;:!?')\]]{0,4}$/.exec(found)?.[0] ?? "";
      return [found, ...[...closing].map((_, index) => found.slice(0, -index - 1))];
    });

const sameAddress = (one: string, other: string): boolean =>
  URL.canParse(one) && URL.canParse(other) && new URL(one).href === new URL(other).href;

const CLAUSE_OPENING = /(?:^|[.,;:!?\n。]|\b(?:and|then|please)|请|并|然后) ?\/?$/;
const CLAUSE_ENDING = /^\s*(?:$|[.!?。](?:\s|$)|。|\n)/;
const plain = (text: string): string => fold(text).replaceAll(/[^\S\n]+/g, " ");

/** A whole clause, because part of one can mean its opposite: "never mute" holds "mute". */
function asksFor(typed: string, request: string): boolean {
  const [before, after] = plain(typed).split(plain(request).replace(/[.!。]$/, ""));
  return after !== undefined && CLAUSE_OPENING.test(before ?? "") && CLAUSE_ENDING.test(after);
}

/** Whether outside content could be behind a call that lets something out or leaves something behind. */
export function isSuspect(
  { reach, risk, trusted, url, request }: Nature,
  { outside, typed, links }: Exposure,
): boolean {
  if (!outside || trusted || reach === "run" || (reach === "memory" && risk === "read")) return false;
  if (url !== undefined && links.some((link) => sameAddress(link, url))) return false;
  return !(request && typed.some((text) => asksFor(text, request)));
}
