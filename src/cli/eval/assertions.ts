import { z } from "zod";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import { messageOf, SetupError } from "../../core/errors.ts";
import { outside } from "../../core/outside.ts";
import { clipTokens, fold, glimpse } from "../../core/text.ts";
import { promptText, simplePrompt } from "../../model/prompt.ts";
import type { Tab } from "../replay/live.ts";
import { troubleText } from "../runs/text.ts";
import type { Outcome } from "./outcome.ts";

export interface Assertion {
  /** `agrees` holds the recorded answer. It and `judge` are for a model to decide. */
  kind: "contains" | "lacks" | "matches" | "calls" | "judge" | "agrees";
  value: string;
}

const JUDGED_TOKENS = 3000;

const Verdict = z.object({ reason: z.string().describe("One sentence"), met: z.boolean() });
const JUDGE = `You check an assistant's answer against one criterion, and nothing else. Give your reason, and then say whether it is met. ${OUTSIDE_IS_DATA}`;
const AGREES =
  "It agrees in substance with the reference: the same facts and conclusion, and nothing that contradicts it. Wording, order and length may differ.";

export const assertionText = ({ kind, value }: Assertion): string =>
  kind === "agrees" ? "agrees with the recorded answer" : `${kind} "${glimpse(value, 80)}"`;

export const isJudged = ({ kind }: Assertion): boolean => kind === "judge" || kind === "agrees";

/** `/pattern/flags` is taken as it is. A bare pattern ignores case. */
export function patternOf(typed: string): RegExp {
  const [, source = typed, flags = "im"] = /^\/(.+)\/([imsu]*)$/s.exec(typed) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new SetupError(`--matches takes a regular expression. ${messageOf(error)}.`);
  }
}

const loosely = (text: string): string =>
  fold(text).replaceAll(/\s+/g, " ").replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"').trim();

/** For the assertions that code decides. */
export function holds({ kind, value }: Assertion, { text, tools }: Outcome): boolean {
  if (kind === "calls") return tools.some((name) => loosely(name) === loosely(value));
  if (kind === "matches") return patternOf(value).test(text);
  return loosely(text).includes(loosely(value)) === (kind === "contains");
}

/** Why an outcome fails an assertion, or undefined if it passes. A judge that gives no verdict passes nothing. */
export async function objectionTo(
  assertion: Assertion,
  outcome: Outcome,
  question: string,
  judge: Tab,
): Promise<string | undefined> {
  const failed = `Not true: ${assertionText(assertion)}`;
  if (!isJudged(assertion)) return holds(assertion, outcome) ? undefined : failed;
  const framed = (label: string, text: string): string => outside(label, clipTokens(text, JUDGED_TOKENS));
  const criterion =
    assertion.kind === "agrees" ? `${AGREES}\n${framed("reference", assertion.value)}` : assertion.value;
  const material = promptText(
    question && `The request:\n${framed("request", question)}`,
    `The answer:\n${framed("answer", outcome.text)}`,
    `The criterion: ${criterion}`,
  );
  const answered = await judge.ask({
    name: "verdict",
    schema: Verdict,
    tier: "strong",
    maxTokens: 200,
    messages: simplePrompt(JUDGE, material),
  });
  if ("trouble" in answered) return `The judge gave no verdict (${troubleText(answered.trouble)})`;
  const { met, reason } = Verdict.parse("value" in answered && answered.value);
  return met ? undefined : `${failed}. ${glimpse(reason, 300)}`;
}
