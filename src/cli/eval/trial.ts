import { departureOf } from "../replay/divergence.ts";
import type { Tab } from "../replay/live.ts";
import type { Replayed } from "../replay/replay.ts";
import { aboutOf } from "../runs/list.ts";
import type { Spent } from "../runs/spending.ts";
import { troubleText } from "../runs/text.ts";
import { objectionTo } from "./assertions.ts";
import type { EvalCase } from "./cases.ts";
import { type Heard, isTalk, outcomeOf } from "./outcome.ts";

/** One go at one case. */
export interface Trial extends Spent {
  /** Empty if it passed. */
  objections: string[];
  answer: string;
  /** The model's time, one request after another. */
  ms: number;
}

/** Puts each request of a replayed case to a model, and holds the answers to its assertions. */
export async function trial(
  { script, assertions }: EvalCase,
  replayed: Replayed[],
  model: string | undefined,
  tabs: { own: Tab; judge: Tab },
): Promise<Trial> {
  const heard: Heard[] = [];
  const unfit = unfitting(replayed);
  const objections = unfit ? [`The case no longer fits the code. ${unfit} Add it again from a new run.`] : [];
  const requests = replayed.flatMap(({ run, steps }) =>
    steps.flatMap(({ step, exchanges }) => exchanges.flatMap(({ now }) => (now ? { run, step: step.name, now } : []))),
  );
  const began = performance.now();
  for (const { run, step, now } of requests) {
    if (objections.length > 0) break;
    const answered = await tabs.own.ask({ ...now, model: model ?? now.model }, run.origin);
    if ("trouble" in answered) objections.push(`No answer at "${step}" (${troubleText(answered.trouble)})`);
    heard.push({ step, answered });
  }
  const ms = performance.now() - began;
  const outcome = outcomeOf(replayed, heard);
  // Otherwise a model that never gets to an answer would pass every `lacks`.
  if (objections.length === 0 && !outcome.text && assertions.some(({ kind }) => kind !== "calls"))
    objections.push(`It called ${outcome.tools.at(-1) ?? "nothing"} where it should have answered`);
  for (const assertion of objections.length > 0 ? [] : assertions) {
    const objection = await objectionTo(assertion, outcome, aboutOf(script.first), tabs.judge);
    if (objection) objections.push(objection);
  }
  return { objections, answer: outcome.text, ms, ...(await tabs.own.spent()) };
}

/** Why today's code does not get to the case's answers. A talk may go otherwise once it has answered, as with a new rubric. */
function unfitting(replayed: Replayed[]): string | undefined {
  const steps = replayed.flatMap((entry) => entry.steps);
  const trouble = steps.find((played) => played.trouble)?.trouble;
  if (trouble) return `A step fails (${troubleText(trouble)}).`;
  const last = steps.at(-1)?.step.calls.at(-1)?.answered;
  const hasAnswered = isTalk(replayed) && last && "completion" in last && last.completion.toolCalls.length === 0;
  const departure = hasAnswered ? undefined : replayed.map(departureOf).find(Boolean);
  return (
    departure?.what ??
    (steps.some(({ exchanges }) => exchanges.some(({ now }) => now)) ? undefined : "It asks no model.")
  );
}
