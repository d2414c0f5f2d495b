import { choiceOf } from "../../agents/choices.ts";
import type { Context } from "../../agents/context.ts";
import { type Equipped, toolsAtHand } from "../../agents/loop/toolbox.ts";
import { progressCard } from "../../agents/progress.ts";
import { requested } from "../../agents/prompt.ts";
import type { Answered } from "../../agents/question.ts";
import { askTheAsker } from "../../agents/question.ts";
import type { Attachment } from "../../core/event.ts";
import { bullets, lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { glimpse } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { shakyAmong, withCaveat } from "../../memory/citation.ts";
import { recordFailure } from "../../memory/learning/failures.ts";
import { markWork } from "../../memory/works.ts";
import { needModel } from "../../model/port.ts";
import { answerOf } from "../../outbox/address.ts";
import { noted } from "../../runs/notes.ts";
import type { Run, Workflow } from "../../runs/port.ts";
import { linksIn } from "../../tools/consent.ts";
import type { SkillInput } from "../skill-input.ts";
import { button } from "./actions.ts";
import { build, fix } from "./build.ts";
import { agreeContract } from "./contract.ts";
import { deliver } from "./deliver.ts";
import { allFiles, shown, TASK_LIST, takeIn } from "./files.ts";
import { estimateOf, plan, taskList } from "./plan.ts";
import { phaseLine, report } from "./progress.ts";
import { review } from "./review.ts";
import { makersOf, reviewersOf, type Sprint, specialistFor } from "./state.ts";

const MOST_QUESTIONS = 2;
const MOST_FIXES = 2;
const MOST_REVIEWERS = 4;
const FILE_TOKENS = 1500;

export const sprint =
  (equipped: Equipped): Workflow<SkillInput> =>
  async (run, asked) => {
    const { db, model, outbox, voices } = equipped;
    const { words } = await voices.scene(db, run.origin);
    const giveUp = (reply: Reply): Promise<void> =>
      run.step("say", () =>
        db.atomically(async (tx) => {
          await markWork(tx, run.id, "failed");
          await outbox.post(tx, answerOf(run), reply);
        }),
      );
    needModel(model);
    if (!asked.input) return giveUp(words.sprint.usage);

    const state = await fixContract(equipped, run, asked, words);
    if (!state) return giveUp(words.work.unanswered);
    const ruling = await agreePlan(equipped, run, state, asked.context, words);
    if (ruling === "reject") {
      const text = `Goal: ${state.contract.goal}\nThe asker rejected this plan: ${state.jobs.map(({ title }) => title).join("; ")}`;
      const mishap = { id: run.id, by: "approval", kind: "approval of the plan", text } as const;
      await run.step("record the failure", () =>
        db.atomically((tx) => recordFailure(equipped, tx, run.origin, mishap, state.sources)),
      );
    }
    if (ruling !== "approve") return giveUp(ruling ? words.sprint.rejected : words.work.unanswered);
    await finish(equipped, run, state);
  };

/** From the build to the case. */
export async function finish(equipped: Equipped, run: Run, state: Sprint): Promise<void> {
  await build(equipped, run, state);
  const built = state.jobs.filter(({ status }) => status === "done");
  while (built.length > 0) {
    await report(equipped, run, state, "review");
    await review(equipped, run, state, built);
    if (state.fixes === MOST_FIXES || state.defects.every(({ severity }) => severity === "minor")) break;
    await report(equipped, run, state, "fix");
    await fix(run, state, built);
  }
  await deliver(equipped, run, state);
}

/** Takes attachments into a sprint's workspace, and says at once what it could not. */
export const receive = (
  equipped: Equipped,
  run: Run,
  workspace: string,
  attachments: Attachment[] = [],
  words: Words,
): Promise<Sprint["given"]> =>
  run.step("take in the files", async (step) => {
    const { given, remarks } = await takeIn(equipped, step, equipped.workspaces.open(workspace), attachments, words);
    if (remarks.length > 0)
      await equipped.outbox.post(equipped.db, { ...run.origin, key: step.key }, lines(...remarks));
    return given;
  });

/** Asks for what is missing. Undefined if the asker never answers. */
async function fixContract(
  equipped: Equipped,
  run: Run,
  { input, context, attachments }: SkillInput,
  words: Words,
): Promise<Sprint | undefined> {
  const { db, model, outbox, library, workspaces } = equipped;
  const workspace = run.origin.event;
  const given = await receive(equipped, run, workspace, attachments, words);
  const { rules, exposure, sources } = structuredClone(context);

  for (let request = input, questions = 0; ; questions++) {
    const { contract, team } = await run.step(
      "check",
      async (step) => {
        await outbox.draft(
          db,
          answerOf(run),
          progressCard(lines(words.sprint.title(glimpse(input, 140)), phaseLine(words, "check")), run.id, words),
        );
        const files = await noted(
          step,
          "files",
          async () => shown((await allFiles(workspaces.open(workspace))).slice(0, 20), FILE_TOKENS).text,
        );
        const agreed = await agreeContract(model, step, library.specialists, context, request, files);
        const members = library.specialists.filter(({ teams }) => teams.includes(agreed.team));
        return {
          contract: agreed,
          team: [...makersOf(members), ...reviewersOf(members).slice(0, MOST_REVIEWERS)],
        };
      },
      { onReplay: "redo" },
    );
    exposure.outside ||= Object.keys(given).length > 0;
    if (contract.inputs === "enough" || !contract.ask || questions === MOST_QUESTIONS) {
      return {
        id: run.id,
        workspace,
        contract,
        team,
        given,
        rules,
        sources,
        exposure,
        shaky: shakyAmong(context.evidence),
        jobs: [],
        fetched: [],
        defects: [],
        seen: [],
        fixes: 0,
      };
    }
    const answer = await askTheAsker(equipped, run, words.work.question(contract.ask), sources);
    if (!answer) return undefined;
    Object.assign(given, await receive(equipped, run, workspace, answer.attachments, words));
    request = `${request}\n(Asked: ${contract.ask}) ${answer.text}`;
    sources.push(answer.source);
    exposure.links.push(...linksVouchedFor(context, answer));
  }
}

/** A link that a person types may be read unasked. Another agent's is outside content. */
const linksVouchedFor = ({ agent }: Context, { text }: Answered): string[] => (agent ? [] : linksIn(text));

/** Plans until the asker approves or rejects. Undefined if they never do. */
async function agreePlan(
  equipped: Equipped,
  run: Run,
  state: Sprint,
  context: Context,
  words: Words,
): Promise<Answered["choice"]> {
  const changes: string[] = [];
  for (;;) {
    await report(equipped, run, state, "plan");
    const { tasks, sources } = await run.step("plan", (step) => plan(equipped, step, state, changes));
    state.jobs = tasks.map((task) => ({ ...task, status: "pending" }));
    state.sources.push(...sources);
    const card = await run.step("write the task list", async () => {
      await equipped.workspaces.open(state.workspace).write(TASK_LIST, taskList(state));
      return planCard(equipped, run, state, words);
    });

    const answer = await askTheAsker(equipped, run, card, state.sources);
    if (!answer || choiceOf(answer)) return answer && choiceOf(answer);
    Object.assign(state.given, await receive(equipped, run, state.workspace, answer.attachments, words));
    changes.push(requested(context, answer.text));
    state.contract.known.push(requested(context, answer.text));
    state.sources.push(answer.source);
    state.exposure.links.push(...linksVouchedFor(context, answer));
  }
}

async function planCard(equipped: Equipped, run: Run, state: Sprint, words: Words): Promise<Reply> {
  const { model } = equipped;
  const { contract, jobs } = state;
  const { approvals, sprint: say } = words;
  const tools = toolsAtHand(equipped, [...new Set(jobs.flatMap((job) => specialistFor(state, job).tools))]);
  const tasks = jobs.map((job, index) =>
    lines(
      md`**${index + 1}\\. ${job.title}** ${say.who(words.shipped(specialistFor(state, job).name), job.after)}`,
      bullets(job.criteria),
    ),
  );
  const page = paragraphs(
    lines(say.title(glimpse(contract.goal, 400)), phaseLine(words, "plan")),
    say.contract({ ...contract, tools, budget: (await model.room(run.origin, "default")).left }),
    ...tasks,
    say.estimate(await estimateOf(model, state)),
  );
  const buttons = [
    [
      button(approvals.approve, state.id, "approve"),
      button(approvals.edit, state.id, "edit"),
      button(approvals.reject, state.id, "reject"),
    ],
  ];
  return withCaveat({ ...page, buttons }, state.shaky, words);
}
