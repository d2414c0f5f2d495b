import { paragraphs } from "../core/markdown/write.ts";
import type { Origin } from "../core/origin.ts";
import type { Reply } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import { stamp } from "../core/time.ts";
import { type Provenance, storeAnswer } from "../memory/history.ts";
import { creditLessons } from "../memory/learning/lessons.ts";
import { noteSkillRun } from "../memory/learning/skill-runs.ts";
import { touchSession } from "../memory/sessions.ts";
import { answerOf } from "../outbox/address.ts";
import { presentId } from "../people/moving.ts";
import type { Run, Step } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import { reportHappening } from "../store/happenings.ts";
import type { Services } from "./services.ts";

/** Ends a run with a reply that is no answer, such as how to use its skill, and so stays out of the history. */
export const sayStep = ({ db, outbox }: Services, run: Run, reply: Reply): Promise<void> =>
  run.step("say", () => outbox.post(db, answerOf(run), reply));

/** Ends a run with its answer. */
export const answerStep = (services: Services, run: Run, reply: Reply, made: Provenance): Promise<void> =>
  run.step("answer", (step) => services.db.atomically((tx) => giveAnswer(services, tx, step, reply, made)));

/** Gives a run's answer: to the outbox, and to the history. `said` is what the history keeps. Does so only once. */
export async function giveAnswer(
  services: Services,
  tx: Db,
  { run, origin, trace }: Step,
  reply: Reply,
  { said = reply.markdown, ...made }: Provenance & { said?: string },
): Promise<void> {
  if (await services.outbox.hasSaid(tx, run.id)) return;
  trace({ input: reply.markdown, reason: "the work is done", sources: made.sources });
  const { words, timeZone } = origin.late ? await services.voices.in(tx, origin.chat) : {};
  const late = origin.late && timeZone && words?.schedules.late(stamp(origin.late, timeZone));
  await services.outbox.post(
    tx,
    answerOf({ id: run.id, origin }),
    late ? { ...reply, ...paragraphs(late, reply) } : reply,
  );
  await reportEnd(tx, origin, "done", made.sources);
  await keepAnswer(services, tx, origin, said, made);
}

export async function keepAnswer(
  { clock }: Services,
  tx: Db,
  origin: Origin,
  said: string,
  made: Provenance,
): Promise<void> {
  const chat = await presentId(tx, origin.chat);
  const sources = made.sources.map((source) => (source.scope === origin.chat ? { ...source, scope: chat } : source));
  await storeAnswer(tx, { ...origin, chat }, said, { sources, outside: made.outside }, clock.now());
  if (!origin.background) await touchSession(tx, chat, origin.thread ?? "", clock.now());
}

/** Tells the rules how a skill's run has ended, and counts it for that skill and its lessons. */
export async function reportEnd(
  tx: Db,
  origin: Origin,
  how: "done" | "failed" | "adopted",
  sources: Source[],
  work?: string,
): Promise<void> {
  const { chat, thread, person = "", event, skill } = origin;
  if (how === "done") await creditLessons(tx, origin, sources);
  if (!skill) return;
  if (how !== "adopted") await noteSkillRun(tx, origin);
  await reportHappening(tx, {
    kind: "run",
    chat,
    thread,
    person,
    cause: event,
    text: `${skill} ${how}`,
    sources,
    work,
  });
}
