import { MINUTE } from "../../core/clock.ts";
import { Failure, type Trouble } from "../../core/errors.ts";
import type { Reply } from "../../core/reply.ts";
import { estimateTokens } from "../../core/text.ts";
import type { Completion, PromptMessage } from "../../model/port.ts";
import type { Run, Step } from "../../runs/port.ts";
import { runBatch, type ShowWork } from "./batch.ts";
import { promptOf } from "./prompt.ts";
import type { Spent, Task } from "./task.ts";
import { type Equipped, offersFor } from "./toolbox.ts";

const LIMITS: Spent = { steps: 12, tokens: 150_000, time: 10 * MINUTE };

export type Halt =
  | { at: "answer"; text: string; truncated: boolean }
  /** `task.pending` must be decided first. */
  | { at: "approval" }
  | { at: "limit"; limit: keyof Spent }
  | { at: "budget"; trouble: Trouble }
  | { at: "card"; card: Reply }
  | { at: "passed"; to: string }
  | { at: "pause" };

/** How the work looks from outside. */
export interface Watcher {
  /** Runs a model call, whose text may be shown as it comes. */
  thinking<T>(step: Step, call: (onText?: (text: string) => void) => Promise<T>): Promise<T>;
  working: ShowWork;
  /** Asked before each model call. */
  pauses?(): boolean;
}

/** Asks the model for its next step and takes it, until there is an answer or a reason to halt. Changes `task`. */
export async function loop(equipped: Equipped, run: Run, task: Task, watcher: Watcher): Promise<Halt> {
  for (;;) {
    if (task.pending.length > 0) return { at: "approval" };
    if (task.passedTo) return { at: "passed", to: task.passedTo };
    if (task.card) return { at: "card", card: task.card };
    const limit = (["steps", "tokens", "time"] as const).find((kind) => task.spent[kind] >= LIMITS[kind]);
    if (limit) return { at: "limit", limit };
    if (watcher.pauses?.()) return { at: "pause" };

    let thought: Completion & Omit<Spent, "steps">;
    try {
      thought = await run.step("think", (step) => think(equipped, step, task, watcher));
    } catch (error) {
      const hasSomething = task.rounds.length > 0;
      if (hasSomething && error instanceof Failure && error.trouble.kind === "overBudget")
        return { at: "budget", trouble: error.trouble };
      throw error;
    }
    const { text, toolCalls, reasoning, truncated, tokens, time } = thought;
    task.spent = { steps: task.spent.steps + 1, tokens: task.spent.tokens + tokens, time: task.spent.time + time };
    if (toolCalls.length === 0) return { at: "answer", text, truncated };

    task.rounds.push({ role: "assistant", text, toolCalls, reasoning });
    await runBatch(equipped, run, task, toolCalls, watcher.working);
  }
}

async function think(equipped: Equipped, step: Step, task: Task, watcher: Watcher) {
  const { model, clock } = equipped;
  const began = clock.now();
  step.trace({ sources: task.sources });
  const { messages, maxTokens } = await promptOf(equipped, step, task);
  const tools = await offersFor(equipped, task, step);
  const completion = await watcher.thinking(step, (onText) =>
    model.chat(step, { tier: task.tier, model: task.model, maxTokens, messages, tools, onText }),
  );
  step.trace({
    reason:
      completion.toolCalls.length > 0 ? `calls ${completion.toolCalls.map(({ name }) => name).join(", ")}` : "answers",
  });
  const tokens = estimateTokens(JSON.stringify([messages.map(({ text }) => text), tools, completion]));
  return { ...completion, tokens, time: clock.now() - began };
}

/** The model's own account of what it has and what is left, where one more call can be had. */
export const takeStock = (equipped: Equipped, run: Run, task: Task): Promise<string | undefined> =>
  run
    .step("take stock", async (step) => {
      step.trace({ sources: task.sources });
      const text = "You must stop here. In under 150 words, say what you have found or done, and what is left.";
      const messages: PromptMessage[] = [...(await promptOf(equipped, step, task)).messages, { role: "user", text }];
      return (await equipped.model.chat(step, { tier: task.tier, maxTokens: 500, messages })).text || undefined;
    })
    .catch(() => undefined);
