import type { Doubt } from "../core/approval.ts";
import { type Clock, SECOND, within } from "../core/clock.ts";
import { Failure, messageOf } from "../core/errors.ts";
import { digestOf } from "../core/json.ts";
import type { Redact } from "../core/redact.ts";
import { clip } from "../core/text.ts";
import { type Action, objectionOf, type ToolHook } from "./hooks.ts";
import { type Result, type Tool, ToolError, type Use } from "./tool.ts";

const LONGEST_RESULT = 6000;
const EXCERPT = 3000;

/** With `doubt`, the model may not have the result until a person has had their say. */
export type Outcome = Result & { doubt?: Doubt };

export const UNKNOWN: Outcome = { text: "", doubt: { because: "unknown" } };

/** Runs a call that the guard has let through, under its timeout and the after-tool hooks. */
export async function execute(
  { hooks, clock, redact }: { hooks: ToolHook[]; clock: Clock; redact: Redact },
  tool: Tool,
  action: Action,
  use: Use,
): Promise<Outcome> {
  const outcome = await attempt(clock, tool, action, use);
  if (outcome.doubt) return outcome;
  const result = { ...outcome, text: redact(outcome.text) };
  const objection = await objectionOf(hooks, clock, (hook) => hook.after?.(action, result, use));
  if (objection && "block" in objection) return { text: `It ran, and its result is withheld: ${objection.block}.` };
  const text = result.text.length > LONGEST_RESULT ? await excerpt(result.text, use) : result.text;
  return { ...result, text, doubt: objection && { because: "heldResult", says: objection.ask } };
}

async function attempt(clock: Clock, tool: Tool, { input, nature }: Action, use: Use): Promise<Outcome> {
  const timeUp = new AbortController();
  try {
    const signal = AbortSignal.any([use.signal, timeUp.signal]);
    const result = await within(clock, tool.timeoutMs, tool.run(input, { ...use, signal }));
    if (result) return result;
    timeUp.abort();
    return nature.idempotent ? { failed: true, text: `It timed out after ${tool.timeoutMs / SECOND} s.` } : UNKNOWN;
  } catch (error) {
    const harmless = error instanceof ToolError || error instanceof Failure;
    if (!harmless) use.step.log.warn({ tool: tool.name, error: messageOf(error) }, "A tool failed");
    // What a server says in refusing is as much outside content as what it says in answering.
    const failure = { failed: true, text: messageOf(error), outside: nature.reach === "outside" };
    return harmless || nature.idempotent ? failure : UNKNOWN;
  }
}

async function excerpt(text: string, { step, workspace }: Use): Promise<string> {
  const path = `results/${digestOf(step.key).slice(0, 6)}.txt`;
  const rest = await workspace.write(path, text).then(
    () => `Page through all ${text.length} characters with read_file, path ${path}`,
    (error) => `The rest could not be kept: ${messageOf(error)}`,
  );
  return `${clip(text, EXCERPT)}\n[${rest}]`;
}
