import { REDACTED } from "../../core/redact.ts";
import { isGreeting, isQuestion } from "../../core/small-talk.ts";
import { fold, oneLine } from "../../core/text.ts";
import { overlap, termsOf } from "../terms.ts";

export const LONGEST_FACT = 500;

export type Refusal = "trivia" | "question" | "secret" | "tooLong";

const TELLS_A_SECRET =
  /\b(?:pass(?:word|code|phrase|wd)|pwd?|pin)\b[^.\n]{0,30}?(?:\bis\b|[:=])\s*(?!(?:in|on|at|kept|stored|required|reset|rotated|not|too|the)\b)\S|\b(?:key|token|secret)\s*(?:is|[:=])\s*(?=\S*\d)(?=\S*[a-z])\S{12}|(?:密码|口令|密钥)\s*[是为:=]\s*[!-~]/;

/** Why a sentence may not be kept as a fact, whoever said it. */
export function refusalOf(text: string): Refusal | undefined {
  if (text.includes(REDACTED) || TELLS_A_SECRET.test(fold(text))) return "secret";
  if (text.length > LONGEST_FACT) return "tooLong";
  if (isQuestion(text)) return "question";
  return isGreeting(text) || termsOf(text).length < 2 ? "trivia" : undefined;
}

const squeezed = (text: string): string => oneLine(fold(text).replaceAll(/[’‘]/g, "'"));

export const isQuoted = (quote: string, said: string): boolean =>
  squeezed(quote) !== "" && squeezed(said).includes(squeezed(quote));

/** Little words that the terms leave out, and that turn a sentence into another. */
const TURNING = /\d+|\b(?:not|no|never|without|before|after|may|all|only)\b|n't|[不没别]/g;
const turns = (text: string): string => (squeezed(text).match(TURNING) ?? []).sort().join();

/** Whether `text` says nothing that `known` does not. */
export const repeats = (text: string, known: string): boolean =>
  overlap(text, known) === 1 && overlap(known, text) >= 0.6 && turns(text) === turns(known);

export const withoutSecret = (text: string): string => (refusalOf(text) === "secret" ? REDACTED : text);
