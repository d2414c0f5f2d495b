import { SECOND } from "../../core/clock.ts";
import { Failure, messageOf } from "../../core/errors.ts";
import { digestOf, parseJson } from "../../core/json.ts";
import { outside } from "../../core/outside.ts";
import type { ToolCall } from "../../model/port.ts";
import type { Run, Step } from "../../runs/port.ts";
import { execute, type Outcome, UNKNOWN } from "../../tools/execute.ts";
import { guard, type Verdict } from "../../tools/guard.ts";
import type { Action } from "../../tools/hooks.ts";
import { PlanInput, planTool, withFailure } from "./plan.ts";
import type { Task } from "./task.ts";
import { type Equipped, toolNamed, useOf } from "./toolbox.ts";

export const MOST_TRIES = 2;
const MOST_CALLS = 8;
const MOST_LOADED = 12;
/** Work that is done sooner than this needs no progress card. */
const SHOW_AFTER = SECOND;

export interface Call {
  callId: string;
  fingerprint: string;
  action: Action;
}
type Timed = Outcome & { time?: number };

/** Shows people that these tools are at work. */
export type ShowWork = (tools: string[]) => Promise<void>;

const sorted = (_key: string, value: unknown): unknown =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort())
    : value;
const fingerprintOf = (call: ToolCall): string =>
  digestOf([call.name, JSON.stringify(parseJson(call.arguments), sorted)]);

/** Takes each of a model's calls through the guard. Afterwards each has a result in `task`, or is pending. */
export async function runBatch(
  equipped: Equipped,
  run: Run,
  task: Task,
  calls: ToolCall[],
  show: ShowWork,
): Promise<void> {
  const fingerprints = calls.map(fingerprintOf);
  const verdicts = await run.step("guard", async (step) => {
    const use = await useOf(equipped, task, step);
    const judge = async (call: ToolCall, index: number): Promise<Verdict | { do: "recall"; text: string }> => {
      const fingerprint = fingerprints[index] ?? "";
      const known = task.succeeded[fingerprint];
      if (known !== undefined) return { do: "recall", text: known };
      if (index >= MOST_CALLS) return { do: "refuse", why: `Make at most ${MOST_CALLS} calls at once.` };
      if (fingerprints.indexOf(fingerprint) < index) return { do: "recall", text: "The same as the call before." };
      if ((task.failures[fingerprint] ?? 0) >= MOST_TRIES)
        return {
          do: "refuse",
          why: "That call has failed or been turned down, and is not tried again. Find another way, or say so.",
        };
      return guard(equipped, await toolNamed(equipped, task, call.name, use), call, task.exposure, use);
    };
    step.trace({ input: calls });
    return Promise.all(calls.map(judge));
  });

  const earlier = task.succeeded;
  const failuresBefore = JSON.stringify(task.failures);
  task.succeeded = {};
  const allowed: Call[] = [];
  for (const [index, verdict] of verdicts.entries()) {
    const call = { callId: calls[index]?.id ?? "", fingerprint: fingerprints[index] ?? "" };
    if (verdict.do === "run") allowed.push({ ...call, action: verdict.action });
    else if (verdict.do === "ask") task.pending.push({ ...call, action: verdict.action, doubt: verdict.doubt });
    else if (verdict.do === "refuse") fail(task, call, verdict.why);
    else task.rounds.push({ role: "tool", callId: call.callId, text: verdict.text });
  }
  await perform(equipped, run, task, allowed, show);
  const allWell = task.pending.length === 0 && JSON.stringify(task.failures) === failuresBefore;
  task.succeeded = allWell ? {} : { ...earlier, ...task.succeeded };
}

/** Reads go side by side. Anything else goes in the order asked, since one call may need what another wrote. */
export async function perform(equipped: Equipped, run: Run, task: Task, calls: Call[], show: ShowWork): Promise<void> {
  async function work({ action }: Call, step: Step): Promise<Timed> {
    const began = equipped.clock.now();
    const slow = setTimeout(() => show(calls.map((call) => call.action.tool)).catch(() => {}), SHOW_AFTER);
    step.trace({ input: action });
    try {
      const use = await useOf(equipped, task, step);
      const tool = await toolNamed(equipped, task, action.tool, use);
      const outcome = tool ? await execute(equipped, tool, action, use) : { failed: true, text: "That tool is gone." };
      step.trace({ sources: outcome.sources });
      return { ...outcome, time: equipped.clock.now() - began };
    } finally {
      clearTimeout(slow);
    }
  }
  const broken = (error: unknown): Outcome =>
    error instanceof Failure && error.trouble.kind === "interrupted"
      ? UNKNOWN
      : { failed: true, text: messageOf(error) };

  const outcomes: Timed[] = [];
  if (calls.every(({ action: { nature } }) => nature.risk === "read" && nature.idempotent)) {
    for (const settled of await run.parallel("use", calls, work, { onReplay: "skip" }))
      outcomes.push(settled.status === "fulfilled" ? settled.value : broken(settled.reason));
    task.spent.time += Math.max(0, ...outcomes.map(({ time = 0 }) => time));
  } else {
    for (const call of calls) {
      const once = !call.action.nature.idempotent;
      const outcome: Timed = await run
        .step(`use ${call.action.tool}`, (step) => work(call, step), { once, onReplay: "skip" })
        .catch(broken);
      task.spent.time += outcome.time ?? 0;
      outcomes.push(outcome);
    }
  }
  for (const [index, call] of calls.entries()) record(task, call, outcomes[index] ?? UNKNOWN);
}

/** Gives the model a call's result, and the task whatever follows from having read it. */
export function record(task: Task, call: Call, { doubt, ...result }: Outcome): void {
  if (doubt) return void task.pending.push({ ...call, doubt, held: result });

  task.card ??= result.card;
  task.passedTo ??= result.passedTo;
  task.exposure.outside ||= result.outside ?? false;
  task.exposure.links.push(...(result.links ?? []));
  task.sources.push(...(result.sources ?? []));
  task.evidence.push(...(result.evidence ?? []));
  const loaded = new Map([...task.loaded, ...(result.offers ?? [])].map((offer) => [offer.name, offer]));
  task.loaded = [...loaded.values()].slice(-MOST_LOADED);

  const text = result.installed ? result.text : outside(call.action.tool, result.text);
  if (result.failed) fail(task, call, text);
  else succeed(task, call, text);
}

function succeed(task: Task, call: Call, text: string): void {
  const { tool, input, nature } = call.action;
  task.rounds.push({ role: "tool", callId: call.callId, text });
  if (nature.url) task.fetched.push(nature.url);
  if (tool === planTool.name) task.plan = PlanInput.parse(input).steps;
  if (nature.reach !== "run") task.succeeded[call.fingerprint] = `Done already, and not repeated:\n${text}`;
  // A command that failed is a different call once the files that it runs on have changed.
  else if (tool === "write_file") for (const key of task.failedHere.splice(0)) delete task.failures[key];
}

export function fail(task: Task, call: Omit<Call, "action"> & Partial<Call>, why: string, times = 1): void {
  task.failures[call.fingerprint] = (task.failures[call.fingerprint] ?? 0) + times;
  if (call.action?.nature.reach === "run" && times < MOST_TRIES) task.failedHere.push(call.fingerprint);
  task.plan = withFailure(task.plan);
  const replan = task.plan.length > 0 ? "\nUpdate the plan." : "";
  task.rounds.push({ role: "tool", callId: call.callId, text: `Failed. ${why}${replan}` });
}
