import { z } from "zod";
import type { Equipped } from "../../agents/loop/toolbox.ts";
import { toolNamed, useOf } from "../../agents/loop/toolbox.ts";
import type { Specialist } from "../../agents/personas.ts";
import { clip, fold } from "../../core/text.ts";
import type { Model } from "../../model/port.ts";
import { simplePrompt } from "../../model/prompt.ts";
import type { Step } from "../../runs/port.ts";
import { execute } from "../../tools/execute.ts";
import { guard } from "../../tools/guard.ts";
import { runSandboxed } from "../../tools/workspace/sandbox.ts";
import { ranNoTests } from "../sprint/checks.ts";
/** A check that code can run. A tool's passes if its result holds `contains`. */
export type Measure = { command: string } | { tool: string; input: string; contains: string };

const Measured = z.object({
  kind: z.enum(["unmeasurable", "command", "tool"]),
  command: z.string().describe("A shell command that exits with 0 exactly when the condition holds"),
  tool: z.string(),
  input: z.string().describe("The tool's arguments, as JSON"),
  contains: z.string().describe("Text that the tool's result holds exactly when the condition does"),
  proposal: z
    .string()
    .describe("If it is unmeasurable, the nearest condition that a command could check, in the asker's language"),
});

const INSTRUCTIONS = `Turn a condition into a check that code can run: a shell command in a folder of files (sh and node, no network), or a call to a tool that only reads, such as read_page {"url": …}. Leave the fields that you do not use empty. A condition that takes taste or judgement is unmeasurable: never stand a weaker check in for it.`;

/** A command in backticks, or "the tests pass", needs no model. */
export async function measureOf(
  model: Model,
  step: Step,
  task: string,
  condition: string,
): Promise<Measure | { proposal: string }> {
  const typed =
    /^`([^`]+)`(?:\s*(?:pass(?:es)?|succeeds|exits (?:with )?0|is green|通过))?$/i.exec(condition)?.[1] ??
    /^((?:node|npm|sh|test|grep|python3?) .+?) (?:passes|succeeds)$/i.exec(condition)?.[1];
  const command =
    typed ?? (/^((all )?(the )?tests (pass|are green)|测试(全部)?通过)$/i.test(condition) ? "node --test" : undefined);
  if (command) return { command };
  const found = await model.structured(step, {
    name: "measure",
    schema: Measured,
    tier: "default",
    maxTokens: 400,
    messages: simplePrompt(INSTRUCTIONS, `Task: ${task}\nCondition: ${condition}`),
  });
  if (found.kind === "command" && !/^(true|:|exit 0|echo\b[^|&;]*|)$/.test(found.command.trim()))
    return { command: found.command };
  return found.kind === "tool" && found.contains.trim()
    ? { tool: found.tool, input: found.input, contains: found.contains }
    : { proposal: found.proposal };
}

export const measureText = (measure: Measure): string =>
  "command" in measure ? measure.command : `${measure.tool} ${measure.input} ∋ ${measure.contains}`;

/** `passed` is undefined if the check could not be run at all. */
export async function runMeasure(
  equipped: Equipped,
  step: Step,
  measure: Measure,
  worker: Specialist,
  workspace: string,
): Promise<{ passed?: boolean; output: string }> {
  if ("command" in measure) {
    const outcome = await runSandboxed(equipped.workspaces.open(workspace), measure.command, { signal: step.signal });
    return outcome.ran
      ? { passed: outcome.exit === 0 && !ranNoTests(outcome.output), output: outcome.output }
      : { output: outcome.why };
  }
  // The asker has seen and approved this very call, so nothing that was read since can be behind it.
  const exposure = { outside: false, typed: [], links: [] };
  const grantee = { id: workspace, grants: worker.tools, specialist: worker.id };
  const use = await useOf(equipped, grantee, step);
  const tool = await toolNamed(equipped, grantee, measure.tool, use);
  const verdict = await guard(equipped, tool, { name: measure.tool, arguments: measure.input }, exposure, use);
  if (!tool || verdict.do !== "run" || verdict.action.nature.risk !== "read")
    return { output: verdict.do === "refuse" ? verdict.why : "A check may only read." };
  const { text, failed, doubt } = await execute(equipped, tool, verdict.action, use);
  return doubt
    ? { output: "Its result was held back." }
    : { passed: !failed && fold(text).includes(fold(measure.contains)), output: clip(text, 2000) };
}
