import type { Trouble } from "../core/errors.ts";
import { troubleOf } from "../core/errors.ts";
import type { Source } from "../core/source.ts";
import { clip } from "../core/text.ts";
import { markWork } from "../memory/works.ts";
import { promptText, simplePrompt, titledList } from "../model/prompt.ts";
import type { Run, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { Exposure } from "../tools/consent.ts";
import { withoutRefs } from "./citing.ts";
import type { Library } from "./library.ts";
import { awaitDecisions, putToPeople } from "./loop/decisions.ts";
import { type Halt, loop, type Watcher } from "./loop/loop.ts";
import { newTask, toolsCalled } from "./loop/task.ts";
import type { Equipped } from "./loop/toolbox.ts";
import type { Specialist } from "./personas.ts";
import { OUTSIDE_IS_DATA, rulesText } from "./prompt.ts";

/** One piece of work for one specialist. It is all that the specialist gets to know. */
export interface Assignment {
  specialist: Specialist;
  workspace: string;
  brief: string;
  rules: string[];
  sources: Source[];
  exposure: Exposure;
}

/** What comes back, in place of the specialist's whole context. */
export interface Report {
  /** Its own account, cut short. Unset if it did not finish. */
  said?: string;
  /** Why it did not. */
  stopped?: Trouble | "limit";
  fetched: string[];
  /** The names of the tools that it called. */
  used: string[];
  sources: Source[];
  outside: boolean;
}

const LONGEST_REPORT = 6000;
const UNWATCHED: Watcher = { thinking: (_step, call) => call(), working: async () => {} };

/** A specialist's file, as its system prompt. */
export function instructionsOf({ skills }: Library, specialist: Specialist, rules: string[]): string {
  const followed = skills
    .filter(({ name }) => specialist.skills.includes(name))
    .map(({ name, body }) => `Follow the skill ${name}:\n${body}`);
  const text = promptText(
    `You are ${specialist.name}, a specialist.`,
    specialist.body,
    titledList("You make", specialist.outputs),
    titledList("You never", specialist.never),
    ...followed,
    OUTSIDE_IS_DATA,
  );
  return text + rulesText(rules);
}

/** Runs the tool loop for a specialist until it is done, waiting for people where the guard says so. */
export const assignment =
  (equipped: Equipped): Workflow<Assignment> =>
  async (run, { specialist, workspace, brief, rules, sources, exposure }): Promise<Report> => {
    const { db, model, library } = equipped;
    const { id, tier, tools: grants } = specialist;
    const start = await run.step(
      "brief",
      async () => ({
        system: instructionsOf(library, specialist, rules),
        answerTokens: (await model.room(run.origin, tier)).answer,
      }),
      { onReplay: async (was) => ({ ...was, system: instructionsOf(library, specialist, rules) }) },
    );
    const task = newTask({
      id: workspace,
      specialist: id,
      grants,
      tier,
      model: specialist.model,
      answerTokens: start.answerTokens,
      opening: simplePrompt(start.system, brief),
      images: [],
      evidence: [],
      sources,
      exposure,
    });

    let halt: Halt = await loop(equipped, run, task, UNWATCHED);
    while (halt.at === "approval") {
      const mark = (status: "blocked" | "working", tx: Db): Promise<void> =>
        markWork(tx, run.id.replace(/\/.*/, ""), status);
      const deadline = await run.step("ask", (step) =>
        db.atomically(async (tx) => {
          await mark("blocked", tx);
          return putToPeople(equipped, tx, task, run.id, { ...run.origin, key: step.key });
        }),
      );
      await awaitDecisions(equipped, run, task, deadline, UNWATCHED.working);
      await run.step("go on", () => mark("working", db));
      halt = await loop(equipped, run, task, UNWATCHED);
    }
    const used = toolsCalled(task);
    const made = { used, fetched: task.fetched, sources: task.sources, outside: task.exposure.outside };
    return halt.at === "answer"
      ? { ...made, said: clip(withoutRefs(halt.text), LONGEST_REPORT) }
      : { ...made, stopped: halt.at === "budget" ? halt.trouble : "limit" };
  };

/** Starts an assignment as a child. Its result never throws: a failure is a report too. */
export async function assign(run: Run, given: Assignment): Promise<() => Promise<Report>> {
  const child = await run.child<Report>("assignment", given);
  return () =>
    child
      .result()
      .catch((error) => ({ stopped: troubleOf(error), used: [], fetched: [], sources: [], outside: false }));
}
