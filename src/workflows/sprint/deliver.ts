import { keepAnswer, reportEnd } from "../../agents/answer.ts";
import type { Equipped } from "../../agents/loop/toolbox.ts";
import { OUTCOME, offerSkill } from "../../agents/skills/offer.ts";
import { checkStanding } from "../../agents/standing.ts";
import { bullets, lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { clip, glimpse } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { addCase } from "../../memory/cases.ts";
import { markWork } from "../../memory/works.ts";
import { costOf } from "../../model/cost.ts";
import { answerOf } from "../../outbox/address.ts";
import { audienceOf } from "../../people/audience.ts";
import type { Run } from "../../runs/port.ts";
import { button } from "./actions.ts";
import { madeIn, packed } from "./files.ts";
import { progressOf, report } from "./progress.ts";
import { type Defect, isDone, type Sprint } from "./state.ts";

const MOST_LISTED = 5;
export const PUBLISHER = "publisher";

const defectText = ({ file, problem }: Defect): string =>
  glimpse(`${file ? `${file}: ` : ""}${problem.split("\n")[0]}`, 200);

/** Hands the files over with what is known to be wrong with them, and records the case. */
export async function deliver(equipped: Equipped, run: Run, sprint: Sprint): Promise<void> {
  const { db, clock, outbox, redact, voices, workspaces, mcp } = equipped;
  const { chat, person, words } = await voices.scene(db, run.origin);
  const done = isDone(sprint);
  const made = { sources: sprint.sources, outside: sprint.exposure.outside };
  await checkStanding(equipped, run, sprint.sources);
  await report(equipped, run, { ...sprint, delivered: true }, "deliver");

  await run.step("deliver", async (step) => {
    step.trace({ sources: sprint.sources, reason: done ? "done" : "failed" });
    const files = await madeIn(workspaces.open(sprint.workspace), sprint.given);
    const canPublish =
      done &&
      mcp.servers({ chat: chat.id, team: (await audienceOf(equipped, chat)).team === 1, specialist: PUBLISHER })
        .length > 0;
    const page = paragraphs(
      handOver(
        words,
        sprint,
        files.map(({ path }) => path),
      ),
      words.work.cost(await costOf(db, run.origin.event)),
    );
    const reply = {
      ...page,
      files: await packed(files, redact),
      buttons: [
        [
          button(words.sprint.revise, sprint.id, "revise"),
          ...(canPublish ? [button(words.sprint.publish, sprint.id, "publish")] : []),
        ],
      ],
      onReply: { command: "revise", subject: sprint.id, person: person.id },
    };
    await db.atomically(async (tx) => {
      if (await outbox.hasSaid(tx, step.key)) return;
      await outbox.post(tx, { ...run.origin, key: step.key }, reply);
      await keepAnswer(equipped, tx, run.origin, page.markdown, made);
    });
  });

  await run.step("record", () =>
    db.atomically(async (tx) => {
      if (await outbox.hasSaid(tx, run.id)) return;
      const failures = sprint.jobs
        .filter(({ status }) => status === "failed")
        .map(({ title, note }) => `${title}: ${note}`);
      const lesson = [...new Set([...failures, ...sprint.seen.map(defectText)])].slice(0, 3).join("; ");
      const outcome = `${done ? "done" : "failed"} after ${sprint.fixes} rounds of fixes, by ${sprint.jobs.map(({ specialist, title }) => `${specialist} (${title})`).join(", ")}`;
      const details = {
        [OUTCOME]: outcome,
        lesson: lesson ? `guard against: ${lesson}` : "this plan passed at the first review",
      };
      const record = await addCase(
        tx,
        {
          scope: chat.id,
          kind: "sprint",
          trigger: sprint.contract.goal,
          details,
          outside: made.outside,
          author: person.id,
          authorName: person.name,
          time: clock.now(),
        },
        made.sources,
      );
      if (run.id === sprint.id) await offerSkill(equipped, tx, { chat, person }, record);
      await markWork(tx, run.id, done ? "done" : "failed");
      await reportEnd(tx, run.origin, done ? "done" : "failed", made.sources, sprint.id);
      await outbox.post(tx, answerOf(run), progressOf(words, sprint));
    }),
  );
}

function handOver({ sprint: say, shipped }: Words, sprint: Sprint, paths: string[]): Text {
  const { contract, jobs, defects, review } = sprint;
  const unfinished = jobs
    .filter(({ status }) => status !== "done")
    .map(({ title, status, note }) => md`${title}: ${status === "blocked" ? say.blocked : glimpse(note ?? "", 300)}`);
  const open = defects
    .slice(0, MOST_LISTED)
    .map((defect) => md`${defectText(defect)} _(${defect.severity === "major" ? say.major : say.minor})_`);
  return paragraphs(
    say.outcome(isDone(sprint), glimpse(contract.goal, 140)),
    paths.length > 0 ? say.files(clip(paths.join(", "), 300)) : say.noFiles,
    unfinished.length > 0 && lines(say.unfinished, bullets(unfinished)),
    open.length > 0 && lines(say.openFindings(defects.length), bullets(open)),
    review &&
      say.reviewed({
        ...review,
        reviewers: review.reviewers.map(shipped),
        absent: review.absent.map(shipped),
        passed: review.passed.map((gate) => say.gates[gate]),
        fixes: sprint.fixes,
      }),
  );
}
