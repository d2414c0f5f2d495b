import type { Equipped } from "../../agents/loop/toolbox.ts";
import { progressCard } from "../../agents/progress.ts";
import { joined, lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { glimpse } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { keepWork } from "../../memory/works.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Run } from "../../runs/port.ts";
import { TASK_LIST } from "./files.ts";
import { taskList } from "./plan.ts";
import { type Job, PHASES, type Phase, type Sprint } from "./state.ts";

const MARKS: Record<Job["status"], string> = { pending: "☐", working: "▶", blocked: "⏸", done: "☑", failed: "✗" };

const jobLine = ({ status, title }: Job): Text => md`${MARKS[status]} ${glimpse(title, 100)}`;

/** `at` is unset once every phase is over. A phase that was not needed gets no tick. */
export function phaseLine({ sprint: say }: Words, at?: Phase, skipped: (Phase | false)[] = []): Text {
  const reached = at ? PHASES.indexOf(at) : PHASES.length;
  const marked = PHASES.map((phase, index) => {
    if (index === reached) return md`**▶ ${say.phases[phase]}**`;
    return index < reached && !skipped.includes(phase) ? md`✓ ${say.phases[phase]}` : say.phases[phase];
  });
  return joined(marked, " · ");
}

export const progressOf = (words: Words, sprint: Sprint, at?: Phase): Text =>
  paragraphs(
    lines(
      words.sprint.title(glimpse(sprint.contract.goal, 140)),
      phaseLine(words, at, [!sprint.review && "review", sprint.fixes === 0 && "fix"]),
    ),
    sprint.jobs.length > 0 && lines(...sprint.jobs.map(jobLine)),
  );

/** Brings the card, the task list and the inbox up to date. */
export const report = (
  { db, clock, outbox, voices, workspaces }: Equipped,
  run: Run,
  sprint: Sprint,
  at: Phase,
): Promise<void> =>
  run.step(`show ${at}`, async (step) => {
    step.trace({ sources: sprint.sources });
    const { chat, person, words } = await voices.scene(db, run.origin);
    if (sprint.jobs.length > 0) await workspaces.open(sprint.workspace).write(TASK_LIST, taskList(sprint));
    await db.atomically(async (tx) => {
      const work = {
        id: sprint.id,
        run: run.id,
        kind: "sprint",
        scope: chat.id,
        asker: person.id,
        title: glimpse(sprint.contract.goal, 100),
        time: clock.now(),
      } as const;
      await keepWork(
        tx,
        { ...work, status: at === "check" || at === "plan" ? "pending" : "working", record: sprint },
        sprint.sources,
      );
      await outbox.draft(tx, answerOf(run), progressCard(progressOf(words, sprint, at), run.id, words));
    });
  });
