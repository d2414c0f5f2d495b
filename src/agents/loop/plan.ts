import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { lines, md } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { HARMLESS, tool } from "../../tools/tool.ts";

const MARKS = { todo: "☐", doing: "▶", done: "☑", failed: "✗" };

export const PlanInput = z.object({
  steps: z
    .array(z.object({ text: z.string().min(1).max(150), status: z.enum(["todo", "doing", "done", "failed"]) }))
    .max(12),
});
export type Plan = z.infer<typeof PlanInput>["steps"];

/** The loop reads the plan from this tool's arguments. */
export const planTool = tool({
  name: "plan",
  description: "Show or update your plan, for work of three steps or more. People see it.",
  input: PlanInput,
  timeoutMs: SECOND,
  nature: () => HARMLESS,
  run: async () => ({ text: "The plan is shown." }),
});

/** Marks the step under way as failed, whether or not the model would own up to it. */
export function withFailure(plan: Plan): Plan {
  const next = plan.some(({ status }) => status === "failed")
    ? undefined
    : plan.find(({ status }) => status === "todo");
  const current = plan.find(({ status }) => status === "doing") ?? next;
  return plan.map((step) => (step === current ? { ...step, status: "failed" } : step));
}

export const planText = (plan: Plan): Text | undefined =>
  plan.length > 0 ? lines(...plan.map(({ text, status }) => md`${MARKS[status]} ${text}`)) : undefined;
