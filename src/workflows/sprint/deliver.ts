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
import type { Scene } from "../../people/voices.ts";
import type { Run, Step } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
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
  const scene = await equipped.voices.scene(equipped.db, run.origin);
  await checkStanding(equipped, run, sprint.sources);
  await report(equipped, run, { ...sprint, delivered: true }, "deliver");
  await run.step("deliver", (step) => postFiles(equipped, step, scene, sprint));
  await run.step("record", () => equipped.db.atomically((tx) => recordOutcome(equipped, tx, run, scene, sprint)));
}

async function postFiles(
  equipped: Equipped,
  step: Step,
  { chat, person, words }: Scene,
  sprint: Sprint,
): Promise<void> {
  const { db, outbox, redact, workspaces, mcp } = equipped;
  const done = isDone(sprint);
  const made = { sources: sprint.sources, outside: sprint.exposure.outside };
  step.trace({ sources: sprint.sources, reason: done ? "done" : "failed" });
  const files = await madeIn(workspaces.open(sprint.workspace), sprint.given);
  const grantee = async () => ({
    chat: chat.id,
    team: (await audienceOf(equipped, chat)).team === 1,
    specialist: PUBLISHER,
  });
  const canPublish = done && mcp.servers(await grantee()).length > 0;
  const paths = files.map(({ path }) => path);
  const page = paragraphs(handOver(words, sprint, paths), words.work.cost(await costOf(db, step.origin.event)));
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
    await outbox.post(tx, { ...step.origin, key: step.key }, reply);
    await keepAnswer(equipped, tx, step.origin, page.markdown, made);
  });
}

/** Keeps the case, and closes the progress card. */
async function recordOutcome(
  equipped: Equipped,
  tx: Db,
  run: Run,
  { chat, person, words }: Scene,
  sprint: Sprint,
): Promise<void> {
  const { clock, outbox } = equipped;
  const status = isDone(sprint) ? "done" : "failed";
  if (await outbox.hasSaid(tx, run.id)) return;
  const failures = sprint.jobs.filter((job) => job.status === "failed").map(({ title, note }) => `${title}: ${note}`);
  const lesson = [...new Set([...failures, ...sprint.seen.map(defectText)])].slice(0, 3).join("; ");
  const outcome = `${status} after ${sprint.fixes} rounds of fixes, by ${sprint.jobs.map(({ specialist, title }) => `${specialist} (${title})`).join(", ")}`;
  const details = {
    [OUTCOME]: outcome,
    lesson: lesson ? `guard against: ${lesson}` : "this plan passed at the first review",
  };
  const record = await addCase(
    tx,
    { chat, person },
    { kind: "sprint", trigger: sprint.contract.goal, details, outside: sprint.exposure.outside, time: clock.now() },
    sprint.sources,
  );
  if (run.id === sprint.id) await offerSkill(equipped, tx, { chat, person }, record);
  await markWork(tx, run.id, status);
  await reportEnd(tx, run.origin, status, sprint.sources, sprint.id);
  await outbox.post(tx, answerOf(run), progressOf(words, sprint));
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
