import { z } from "zod";
import { lines, paragraphs } from "../core/markdown/write.ts";
import type { Origin } from "../core/origin.ts";
import type { Reply, Text } from "../core/reply.ts";
import type { Words } from "../core/words/index.ts";
import { shakyAmong, withCaveat } from "../memory/citation.ts";
import { withRaise } from "../model/budget/raising.ts";
import { answerOf } from "../outbox/address.ts";
import { type Action, action } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import type { Scene } from "../people/voices.ts";
import type { Run, Step, StepOptions, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import { giveAnswer, keepAnswer } from "./answer.ts";
import { checkCitations, translationsFor, withoutRefs, withSources } from "./citing.ts";
import { fitted, withoutLoop } from "./long-answer.ts";
import { awaitDecisions, putToPeople } from "./loop/decisions.ts";
import { type Halt, takeStock, type Watcher } from "./loop/loop.ts";
import { planText } from "./loop/plan.ts";
import { NOTHING_SPENT, type Task, toolsCalled } from "./loop/task.ts";
import type { Equipped } from "./loop/toolbox.ts";
import { progressCard } from "./progress.ts";
import type { Services } from "./services.ts";
import { loopWithCritic } from "./skills/critic.ts";
import { isWorthACase, recordTask } from "./skills/offer.ts";
import { checkStanding } from "./standing.ts";

/** A turn holds its thread's lane, so it hands longer work to a run of its own. */
const STEPS_IN_A_TURN = 3;

/** A task that one run has handed to the next. */
interface Errand {
  task: Task;
  /** Of its pending calls. */
  deadline?: number;
  /** It has been waiting for Continue. */
  resumed?: boolean;
}

/** What only the first run of a task has. */
export interface InTurn {
  origin: Origin;
  /** Said before whatever else comes of it. */
  remarks: Text[];
  /** Commits together with the turn's last word. */
  close(tx: Db, step: Step): Promise<void>;
}

/** The chat agent: runs the tool loop until it halts, and then answers, asks, or hands the task on. */
export async function chat(equipped: Equipped, run: Run, task: Task, turn?: InTurn): Promise<void> {
  const { db, outbox, runs, voices, workspaces } = equipped;
  const { halt, objections } = await loopWithCritic(
    equipped,
    run,
    task,
    watcherOf(equipped, run, task, turn !== undefined),
  );
  const origin = turn?.origin ?? run.origin;
  const remarks = turn && turn.remarks.length > 0 ? lines(...turn.remarks) : undefined;
  const made = { sources: task.sources, outside: task.exposure.outside };
  const conclude = (
    name: string,
    work: (tx: Db, step: Step, scene: Scene) => Promise<void>,
    options?: StepOptions<void>,
  ): Promise<void> =>
    run.step(
      name,
      (step) =>
        db.atomically(async (tx) => {
          await turn?.close(tx, step);
          await work(tx, step, await voices.scene(tx, origin));
        }),
      options,
    );

  if (halt.at === "approval" || halt.at === "pause") {
    return conclude(
      "hand over",
      async (tx, step) => {
        const id = `task ${origin.event} ${task.handovers}`;
        const errand: Errand = { task: { ...task, handovers: task.handovers + 1 } };
        if (remarks) await outbox.post(tx, { ...origin, key: step.key }, remarks);
        if (halt.at === "pause") await outbox.handOver(tx, run.id, id);
        else {
          // A kill after this commit brings us here again.
          if (await outbox.hasSaid(tx, run.id)) return;
          errand.deadline = await putToPeople(equipped, tx, task, id, { ...origin, key: run.id });
          const tools = task.pending.map((call) => call.action.tool).join(", ");
          await keepAnswer(equipped, tx, origin, `(I am waiting for a decision on: ${tools}.)`, made);
        }
        await runs.start("task", errand, { id, origin, tx });
      },
      { onReplay: "redo" },
    );
  }
  if (halt.at === "passed") return conclude("pass on", async () => {});

  if (halt.at === "card") return conclude("say", (tx) => outbox.post(tx, answerOf(run), halt.card));
  if (halt.at === "answer") {
    const cited = checkCitations(halt.text, task.evidence, task.exposure.typed.join("\n"));
    const translations = await translationsFor(equipped, run, cited);
    const fit = await fitted(equipped, run, { ...halt, text: cited.text });
    await conclude("answer", async (tx, step, scene) => {
      const reply = await withSources(
        equipped,
        tx,
        scene,
        { ...fit, ...paragraphs(remarks, fit, scene.words.skills.objections(objections)) },
        cited.used,
        translations,
      );
      if (isWorthACase(task, origin) && !(await outbox.hasSaid(tx, run.id)))
        await recordTask(equipped, tx, scene, task);
      // A model that is shown its own loop falls into it again.
      const said = withoutRefs(halt.truncated ? withoutLoop(halt.text) : halt.text);
      await giveAnswer(equipped, tx, step, reply, { ...made, said });
    });
    if (task.rounds.length > 0 || task.skill)
      await run.step("clear the workspace", () => workspaces.remove(task.id).catch(() => {}));
    return;
  }
  const stock = halt.at === "limit" ? await takeStock(equipped, run, task) : undefined;
  await conclude("hand back", async (tx, step, { words }) => {
    const card = handBack(words, task, origin, halt, stock);
    const reply = halt.at === "budget" ? await withRaise(tx, origin.chat, words, halt.trouble, card) : card;
    await giveAnswer(equipped, tx, step, reply, made);
  });
}

export const taskRun =
  (equipped: Equipped): Workflow<Errand> =>
  async (run, { task, deadline, resumed }) => {
    if (resumed) await checkStanding(equipped, run, task.sources);
    if (deadline) await awaitDecisions(equipped, run, task, deadline, watcherOf(equipped, run, task, false).working);
    await chat(equipped, run, task);
  };

/** One message shows the plan, the tools at work and the text being written, and then becomes the answer. */
function watcherOf({ db, outbox, voices }: Services, run: Run, task: Task, inTurn: boolean): Watcher {
  const card = async (): Promise<(text?: Text) => Reply> => {
    const { words } = await voices.scene(db, run.origin);
    const shaky = task.plan.length > 0 ? shakyAmong(task.evidence) : [];
    return (text) => withCaveat(progressCard(paragraphs(planText(task.plan), text), run.id, words), shaky, words);
  };
  return {
    pauses: () => inTurn && task.spent.steps >= STEPS_IN_A_TURN,
    async thinking(step, call) {
      const frame = task.plan.length > 0 ? await card() : undefined;
      if (frame) await outbox.draft(db, answerOf(run), frame());
      if (run.origin.background) return call();
      // What the critic may yet send back is not shown.
      if (task.skill?.rubric.length) return outbox.stream(answerOf(run), step.signal, () => call());
      return outbox.stream(answerOf(run), step.signal, (show) => call((text) => show(withoutRefs(text))), frame);
    },
    async working(tools) {
      const { words } = await voices.scene(db, run.origin);
      await outbox.draft(db, answerOf(run), (await card())(words.tools.working([...new Set(tools)])));
    },
  };
}

function handBack(
  words: Words,
  task: Task,
  origin: Origin,
  halt: Extract<Halt, { at: "limit" | "budget" }>,
  stock?: string,
): Reply {
  const used = toolsCalled(task);
  const goOn = { label: words.tools.continue, action: CONTINUE, value: { task, origin } };
  return {
    ...paragraphs(
      halt.at === "limit" ? words.tools.atLimit(halt.limit) : words.trouble(halt.trouble),
      stock ? { markdown: withoutRefs(stock) } : words.tools.used([...new Set(used)]),
      planText(task.plan),
    ),
    buttons: [[goOn]],
  };
}

const CONTINUE = "continue";

/** The click is a new event, so the task gets a new run's budget along with its fresh limits. */
export const continueAction = ({ runs }: Services): Action =>
  action({
    name: CONTINUE,
    // The outbox kept this, so it is ours and needs no checking.
    value: z.custom<{ task: Task; origin: Origin }>(),
    async press({ tx, person, words, card, origin: { event } }, { task, origin }) {
      if (person.id !== origin.person && !isAdmin(person)) return { notice: words.tools.notYoursToContinue };
      const errand: Errand = { task: { ...task, spent: NOTHING_SPENT }, resumed: true };
      await runs.start("task", errand, { id: `task ${event}`, origin: { ...origin, event }, tx });
      return { card: { markdown: card.markdown } };
    },
  });
