import { z } from "zod";
import { OUTSIDE_IS_DATA, rulesText } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { outside } from "../../core/outside.ts";
import type { Source } from "../../core/source.ts";
import { asSource } from "../../core/source.ts";
import { clip } from "../../core/text.ts";
import { casesLike, caseText } from "../../memory/cases.ts";
import type { Model } from "../../model/port.ts";
import { promptText, simplePrompt } from "../../model/prompt.ts";
import { audienceOf } from "../../people/audience.ts";
import { noted } from "../../runs/notes.ts";
import type { Step } from "../../runs/port.ts";
import type { Sprint } from "./state.ts";
import { contractText, makersOf, reviewersOf } from "./state.ts";

const MOST_TASKS = 8;
/** What a task and a review typically take, in tokens. Reviews are counted twice, for one round of fixes. */
const TYPICAL = { task: { input: 15_000, output: 2500 }, review: { input: 5000, output: 400 } };

const text = z.string().trim().min(1);

const taskSchema = (specialists: string[]) =>
  z.object({
    title: text,
    specialist: z.enum(specialists),
    after: z.array(z.int()).describe("The numbers of the tasks that must be done first, counting from 1"),
    files: z.array(text).min(1).describe("The files that it makes or changes"),
    criteria: z
      .array(text)
      .min(1, "Every task needs an acceptance criterion")
      .max(5)
      .describe("What a reviewer can check"),
  });
export type Planned = z.infer<ReturnType<typeof taskSchema>>;

/** The numbers of the tasks that could never start: they are in a cycle, or wait for one, or for no task at all. */
function stuckAmong(tasks: Pick<Planned, "after">[]): number[] {
  const able = new Set<number>();
  for (let before = -1; before < able.size; ) {
    before = able.size;
    for (const [index, { after }] of tasks.entries())
      if (after.every((number) => able.has(number))) able.add(index + 1);
  }
  return tasks.map((_, index) => index + 1).filter((number) => !able.has(number));
}

const INSTRUCTIONS = `Plan this work as the fewest tasks that will do, often just one, in the language of its goal. Give each task one specialist, the files that it makes, and acceptance criteria that a reviewer can check. Tasks run side by side unless one is after another. Review happens anyway, so plan none. ${OUTSIDE_IS_DATA}`;

/** A plan that code rejects goes back to the model once, with the reason. `changes` are what the asker wants of the last one. */
export async function plan(
  services: Services,
  step: Step,
  sprint: Sprint,
  changes: string[],
): Promise<{ tasks: Planned[]; sources: Source[] }> {
  const { db, model, voices } = services;
  const makers = makersOf(sprint.team);
  const like = await noted(step, "cases", async () => {
    const audience = await audienceOf(services, (await voices.scene(db, step.origin)).chat);
    return (await casesLike(db, audience, "sprint", sprint.contract.goal)).slice(0, 3);
  });
  const sources = like.map(asSource);
  step.trace({ sources: [...sprint.sources, ...sources] });

  const schema = z
    .object({
      tasks: z
        .array(taskSchema(makers.map(({ id }) => id)))
        .min(1)
        .max(MOST_TASKS),
    })
    .superRefine(({ tasks }, problems) => {
      const stuck = stuckAmong(tasks);
      if (stuck.length > 0)
        problems.addIssue(
          `Tasks ${stuck.join(", ")} can never start: "after" has a cycle, or a number that is no task's`,
        );
    });
  const material = promptText(
    contractText(sprint),
    `Specialists:\n${makers.map(({ id, description, outputs }) => `${id}: ${description} Makes: ${outputs.join("; ")}`).join("\n")}`,
    `Files at hand: ${clip(Object.keys(sprint.given).join(", "), 2000) || "none"}`,
    like.length > 0 && outside("similar sprints", like.map((one) => clip(caseText(one), 600)).join("\n")),
    changes.length > 0 && `Your last plan: ${JSON.stringify(sprint.jobs)}\nThe asker wants: ${changes.join("\n")}`,
  );
  const { tasks } = await model.structured(step, {
    name: "plan",
    schema,
    tier: "strong",
    maxTokens: 1500,
    messages: simplePrompt(INSTRUCTIONS + rulesText(sprint.rules), material),
  });
  return {
    tasks: tasks.map((task) => ({ ...task, files: task.files.map((path) => path.replace(/^\.?\//, "")) })),
    sources,
  };
}

export async function estimateOf(
  model: Model,
  { jobs, team }: Sprint,
): Promise<{ tokens: number; micros: number | null }> {
  const tasks = jobs.length + 1;
  const reviews = reviewersOf(team).length * 2;
  const parts = [
    ["default", tasks, TYPICAL.task],
    ["strong", reviews, TYPICAL.review],
  ] as const;
  const prices = await Promise.all(
    parts.map(([tier, times, { input, output }]) => model.price(tier, times * input, times * output)),
  );
  return {
    tokens: parts.reduce((sum, [, times, { input, output }]) => sum + times * (input + output), 0),
    micros: prices.includes(null) ? null : prices.reduce<number>((sum, price) => sum + (price ?? 0), 0),
  };
}

/** The task list, as the workspace holds it. */
export const taskList = (sprint: Sprint): string =>
  [
    contractText(sprint),
    ...sprint.jobs.map(({ title, specialist, after, files, criteria, status }, index) =>
      [
        `${index + 1}. [${status}] ${title} (${specialist}${after.length > 0 ? `, after ${after.join(", ")}` : ""}): ${files.join(", ")}`,
        ...criteria.map((one) => `   - ${one}`),
      ].join("\n"),
    ),
  ].join("\n\n");
