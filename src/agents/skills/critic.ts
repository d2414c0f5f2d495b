import { z } from "zod";
import { outside } from "../../core/outside.ts";
import { glimpse } from "../../core/text.ts";
import { recordFailure } from "../../memory/learning/failures.ts";
import { numberedList } from "../../model/prompt.ts";
import type { Run, Step } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import type { Halt, Watcher } from "../loop/loop.ts";
import { loop } from "../loop/loop.ts";
import { promptOf } from "../loop/prompt.ts";
import type { Task } from "../loop/task.ts";
import type { Equipped } from "../loop/toolbox.ts";
import { OUTSIDE_IS_DATA } from "../prompt.ts";

const MOST_RETURNS = 2;

const Verdict = z.object({
  findings: z
    .array(
      z.object({
        criterion: z.int().describe("Its number in the rubric"),
        problem: z.string().describe("What is wrong and where, in one sentence"),
        severe: z.boolean().describe("True only if it would do harm, as an invented fact or source would"),
      }),
    )
    .max(5),
});
type Findings = z.infer<typeof Verdict>["findings"];

const INSTRUCTIONS = `You are a critic. Hold the result to the rubric and to the sources, and to nothing else. Report each criterion that it does not meet, in the result's language. If it meets them all, report nothing. ${OUTSIDE_IS_DATA}`;

/** What the critic left standing: its open findings, or that it could not be heard. */
export type Objections = string[] | "unchecked";

/** Runs the tool loop, and where the task's skill has a rubric, has a critic send the answer back until it passes or twice has. */
export async function loopWithCritic(
  equipped: Equipped,
  run: Run,
  task: Task,
  watcher: Watcher,
): Promise<{ halt: Halt; objections: Objections }> {
  const { skill } = task;
  for (;;) {
    const halt = await loop(equipped, run, task, watcher);
    if (halt.at !== "answer" || !skill?.rubric.length) return { halt, objections: [] };
    const [settled] = await run.parallel("criticise", [halt.text], (result, step) =>
      criticise(equipped, step, task, skill.rubric, result),
    );
    const findings = resultOf(settled);
    if (!findings) return { halt, objections: "unchecked" };
    const problems = findings.map(({ problem }) => problem);
    if (problems.length === 0 || skill.sentBack === MOST_RETURNS) return { halt, objections: problems };
    skill.sentBack++;
    task.rounds.push(
      { role: "assistant", text: halt.text },
      {
        role: "user",
        text: `A critic has sent that back:\n- ${problems.join("\n- ")}\nWrite the whole answer again with that mended, and do not mention the critic.`,
      },
    );
  }
}

/** The critic gets what the maker was given and what its tools found, and nothing that the maker wrote on the way. */
async function criticise(
  equipped: Equipped,
  step: Step,
  task: Task,
  rubric: string[],
  result: string,
): Promise<Findings> {
  step.trace({ sources: task.sources });
  const { messages } = await promptOf(equipped, step, task);
  const sources = messages.filter(({ role }, index) =>
    index < task.opening.length ? role !== "system" : role === "tool",
  );
  const verdict = await equipped.model.structured(step, {
    name: "critique",
    schema: Verdict,
    tier: "strong",
    maxTokens: 600,
    messages: [
      {
        role: "system",
        text: `${INSTRUCTIONS}\n\nThe rubric:\n${numberedList(rubric)}`,
      },
      {
        role: "user",
        text: `The request and the sources:\n${sources.map(({ text }) => text).join("\n\n")}\n\nThe result:\n${outside("result", result)}`,
        images: sources.flatMap((message) => (message.role === "user" && message.images) || []),
      },
    ],
  });
  const findings = verdict.findings.filter(({ problem }) => problem.trim());
  await equipped.db.atomically(async (tx) => {
    for (const { criterion, problem, severe } of findings) {
      const kind = `rubric: ${rubric[criterion - 1] ?? "other"}`;
      const text = `Request: ${glimpse(task.exposure.typed[0] ?? "", 300)}\nThe critic: ${problem}`;
      // One run fails a criterion once, however often it is sent back for it.
      const id = `${task.id} criterion ${criterion}`;
      await recordFailure(equipped, tx, step.origin, { id, by: "critic", kind, text, severe }, task.sources);
    }
  });
  return findings;
}
