import { z } from "zod";
import type { Doubt } from "../core/approval.ts";
import type { Clock } from "../core/clock.ts";
import { parseJson } from "../core/json.ts";
import type { ToolCall } from "../model/port.ts";
import { holds } from "../people/call.ts";
import { type Exposure, isSuspect } from "./consent.ts";
import { type Action, objectionOf, type ToolHook } from "./hooks.ts";
import { type Nature, type Tool, ToolError, type Use } from "./tool.ts";

export type Verdict =
  | { do: "run"; action: Action }
  | { do: "ask"; action: Action; doubt: Doubt }
  /** `why` is for the model. */
  | { do: "refuse"; why: string };

/** Decides what becomes of a call. `tool` is undefined unless the agent was granted one of that name. */
export async function guard(
  { hooks, clock }: { hooks: ToolHook[]; clock: Clock },
  tool: Tool | undefined,
  call: Pick<ToolCall, "name" | "arguments">,
  exposure: Exposure,
  use: Use,
): Promise<Verdict> {
  const refuse = (why: string): Verdict => ({ do: "refuse", why });
  if (!tool) return refuse(`You have no tool called ${JSON.stringify(call.name)} here.`);

  const parsed = tool.input.safeParse(parseJson(call.arguments));
  if (!parsed.success) return refuse(`The arguments are wrong:\n${z.prettifyError(parsed.error)}`);
  let input = parsed.data;
  try {
    input = (await tool.resolve?.(input, use)) ?? input;
  } catch (error) {
    if (error instanceof ToolError) return refuse(error.message);
    throw error;
  }

  const action = { tool: tool.name, input, nature: tool.nature(input) };
  const { person } = use.scene;
  if (person.role === "blocked") return refuse(`${person.name} is blocked.`);
  if (!holds(person, action.nature.needs)) return refuse(`Only an ${action.nature.needs} can have this done.`);

  const objection = await objectionOf(hooks, clock, (hook) => hook.before?.(action, use));
  if (objection && "block" in objection) return refuse(`Blocked: ${objection.block}.`);
  const doubt: Doubt | undefined = objection
    ? { because: "hook", says: objection.ask }
    : doubtOf(action.nature, exposure);
  return doubt ? { do: "ask", action, doubt } : { do: "run", action };
}

function doubtOf(nature: Nature, exposure: Exposure): Doubt | undefined {
  if (isSuspect(nature, exposure)) return { because: "outsideContent" };
  if (nature.risk === "dangerous") return { because: "dangerous" };
  const lasts = nature.risk === "write" && nature.reach !== "run" && !nature.reversible;
  return lasts ? { because: "irreversible" } : undefined;
}
