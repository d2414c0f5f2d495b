import { mayGoAhead } from "../../agents/choices.ts";
import { type Equipped, toolsAtHand } from "../../agents/loop/toolbox.ts";
import { assign } from "../../agents/specialist.ts";
import { checkStanding } from "../../agents/standing.ts";
import { codeBlock, paragraphs } from "../../core/markdown/write.ts";
import { outside } from "../../core/outside.ts";
import { clip, fold, glimpse, hasPhrase } from "../../core/text.ts";
import { costOf } from "../../model/cost.ts";
import { needModel } from "../../model/port.ts";
import { promptText } from "../../model/prompt.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import type { Workspace } from "../../tools/workspace/workspace.ts";
import type { SkillInput } from "../skill-input.ts";
import { whyStopped } from "../sprint/build.ts";
import { allFiles, madeIn, packed } from "../sprint/files.ts";
import { receive } from "../sprint/sprint.ts";
import { measureOf, measureText, runMeasure } from "./measure.ts";
import { readGoal } from "./requests.ts";
import { standingWork } from "./standing-work.ts";

const MOST_TRIES = 5;

const isTest = (path: string): boolean => /(?<![a-z])(test|spec)s?(?![a-z])|(Test|Spec)s?(?![a-z])/.test(path);
const names = (constraint: string, path: string): boolean =>
  hasPhrase(fold(constraint), fold(path)) || (/(?<![\w./-])tests?\b(?![./-]\w)|测试/i.test(constraint) && isTest(path));

/** Works until a check by code passes. No model ever says whether the goal is reached. */
export const goal =
  (equipped: Equipped): Workflow<SkillInput> =>
  async (run, { input, context, attachments }) => {
    const { db, model, redact, voices, workspaces } = equipped;
    const scene = await voices.scene(db, run.origin);
    const { words } = scene;
    const say = words.goal;
    const { rules, sources, exposure } = structuredClone(context);
    const { specialist, show, end } = standingWork(equipped, run, scene, "goal", input, sources);
    const { task, condition, constraint } = readGoal(input);
    if (!task || !condition) return end(say.usage);
    needModel(model);

    const measure = await run.step("find a check", (step) => measureOf(model, step, task, condition));
    if ("proposal" in measure) return end(say.unmeasurable(condition, measure.proposal));
    const [worker, workspace] = [await specialist("worker"), run.origin.event];
    const given = await receive(equipped, run, workspace, attachments, words);
    // Code can hold the worker to as much of a constraint as names files.
    const guarded = Object.keys(given).filter((path) => constraint && names(constraint, path));
    const budget = await run.step("look at the budget", async () => (await model.room(run.origin, "default")).left);
    const terms = say.terms({
      task,
      check: measureText(measure),
      constraint,
      guarded,
      tools: toolsAtHand(equipped, worker.tools),
      tries: MOST_TRIES,
      budget,
    });
    if (!(await mayGoAhead(equipped, run, words, terms, sources))) return end(say.notStarted);

    const checkNow = async (step: Step): Promise<{ passed?: boolean; output: string }> => {
      const broken = await tamperedWith(workspaces.open(workspace), given, guarded);
      return broken.length > 0
        ? { output: say.broken(broken) }
        : runMeasure(equipped, step, measure, worker, workspace);
    };
    const check = () => run.step("check", checkNow, { onReplay: "skip" });

    let [tries, result] = [0, await check()];
    for (; result.passed === false && tries < MOST_TRIES; result = await check()) {
      await show(say.trying(glimpse(task), ++tries, MOST_TRIES));
      const brief = promptText(
        context.briefing,
        `Task: ${task}`,
        constraint && `Constraint: ${constraint}`,
        `It is done when this check passes: ${measureText(measure)}`,
        `The check now gives:\n${outside("check", result.output)}`,
      );
      const assignment = {
        specialist: worker,
        workspace,
        rules,
        sources,
        exposure: { ...exposure, outside: true },
        brief,
      };
      const { stopped, sources: read } = await (await assign(run, assignment))();
      sources.push(...read.filter(({ id }) => !sources.some((known) => known.id === id)));
      if (stopped && stopped !== "limit") {
        result = { passed: (await check()).passed || undefined, output: whyStopped(words, stopped) };
        break;
      }
    }

    await checkStanding(equipped, run, sources);
    const reply = await run.step("pack", async () => ({
      ...paragraphs(
        say.outcome(result.passed === true, glimpse(task), tries),
        !result.passed && result.output && codeBlock(clip(result.output, 800)),
        words.work.cost(await costOf(db, run.origin.event)),
      ),
      files: await packed(await madeIn(workspaces.open(workspace), given), redact),
    }));
    await end(reply, result.passed ? "done" : "failed");
  };

/** The guarded files that are no longer as they were given. */
async function tamperedWith(workspace: Workspace, given: Record<string, string>, guarded: string[]): Promise<string[]> {
  const changed = (await madeIn(workspace, given)).map(({ path }) => path);
  const present = (await allFiles(workspace)).filter(({ bytes }) => bytes.length > 0).map(({ path }) => path);
  return guarded.filter((path) => changed.includes(path) || !present.includes(path));
}
