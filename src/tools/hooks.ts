import { type Clock, SECOND, within } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import { REDACTED, type Redact } from "../core/redact.ts";
import type { Nature, Result, Use } from "./tool.ts";

/** A call whose arguments are valid and exact. */
export interface Action {
  tool: string;
  input: unknown;
  nature: Nature;
}

/** Each gives its reason. Undefined lets the call, or its result, pass. */
export type Objection = { block: string } | { ask: string } | undefined;

export interface ToolHook {
  name: string;
  timeoutMs?: number;
  before?(action: Action, use: Use): Promise<Objection>;
  after?(action: Action, result: Result, use: Use): Promise<Objection>;
}

const PATIENCE = 10 * SECOND;

/** The strongest objection of any hook. One that throws or hangs blocks. */
export async function objectionOf(
  hooks: ToolHook[],
  clock: Clock,
  consult: (hook: ToolHook) => Promise<Objection> | undefined,
): Promise<Objection> {
  let asked: Objection;
  for (const hook of hooks) {
    const failed = (why: string): Objection => ({ block: `the hook "${hook.name}" failed: ${why}` });
    const consulting = (async () => ({ objection: await consult(hook) }))();
    const objection = await within(clock, hook.timeoutMs ?? PATIENCE, consulting).then(
      (answer) => (answer ? answer.objection : failed("it took too long")),
      (error) => failed(messageOf(error)),
    );
    if (objection && "block" in objection) return objection;
    asked ??= objection;
  }
  return asked;
}

/** A call that held a secret has had it redacted, and would send or store the placeholder in its place. */
export const secretsHook = (redact: Redact): ToolHook => ({
  name: "secrets",
  async before({ input, nature }) {
    const holdsOne = nature.reach !== "run" && redact(JSON.stringify(input)).includes(REDACTED);
    return holdsOne ? { block: "it holds a secret" } : undefined;
  },
});
