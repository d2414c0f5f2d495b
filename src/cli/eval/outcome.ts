import { parseJson } from "../../core/json.ts";
import type { Answered } from "../../model/calls.ts";
import type { Replayed } from "../replay/replay.ts";

/** What assertions are held against. */
export interface Outcome {
  text: string;
  /** Those that the model called, in order. */
  tools: string[];
}

export interface Heard {
  step: string;
  answered: Answered;
}

/** These end in one answer to a person. Any other workflow makes its result of many answers. */
const TALKS = ["turn", "task", "ask"];
const SPEAKS_IN = ["think", "ask"];

export const isTalk = (replayed: Replayed[]): boolean => replayed.every(({ run }) => TALKS.includes(run.name));

function wordsIn(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(wordsIn) : [String(value)];
}

function allOf(answered: Answered): string[] {
  if ("trouble" in answered) return [];
  if ("value" in answered) return wordsIn(answered.value);
  const { text, toolCalls } = answered.completion;
  return [text, ...toolCalls.flatMap((call) => wordsIn(parseJson(call.arguments)))];
}

/** The text is the last thing said in a talk, and everything that the model wrote in any other run. */
export function outcomeOf(replayed: Replayed[], heard: Heard[]): Outcome {
  const said = heard.flatMap(({ step, answered }) =>
    "completion" in answered ? { step, ...answered.completion } : [],
  );
  const last = isTalk(replayed) ? said.findLast(({ step }) => SPEAKS_IN.includes(step)) : undefined;
  return {
    text: last?.text ?? heard.flatMap(({ answered }) => allOf(answered).filter(Boolean)).join("\n"),
    tools: said.flatMap(({ toolCalls }) => toolCalls.map(({ name }) => name)),
  };
}
