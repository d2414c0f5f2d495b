import type { SQL } from "drizzle-orm";
import { and, desc, eq, gte, inArray } from "drizzle-orm";
import type { Clock } from "../../core/clock.ts";
import { idsOf } from "../../core/lists.ts";
import type { Origin } from "../../core/origin.ts";
import type { Redact } from "../../core/redact.ts";
import type { Source } from "../../core/source.ts";
import { clip } from "../../core/text.ts";
import type { Audience } from "../../people/audience.ts";
import { heard } from "../../people/audience.ts";
import { presentId } from "../../people/moving.ts";
import type { Runs } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { failures, lessons } from "../../store/schema/learning.ts";
import { dropNotices } from "../notices.ts";
import { recordSources } from "../sources.ts";
import { changeLesson, isInForce, PLAIN_CHAT } from "./lessons.ts";

export type Failed = typeof failures.$inferSelect;

const LONGEST = 1500;

/** What went wrong. Reporting one `id` again adds nothing. */
export interface Mishap extends Pick<Failed, "id" | "by" | "kind" | "text"> {
  severe?: boolean;
  /** The run at fault, if it is not the one that reports it. */
  of?: Pick<Failed, "skill" | "event">;
}

/** Records a failure against its skill, and starts the run that sees whether there is a lesson in it. */
export async function recordFailure(
  { runs, clock, redact }: { runs: Runs; clock: Clock; redact: Redact },
  tx: Db,
  origin: Origin,
  { of, severe = false, ...what }: Mishap,
  from: Source[],
): Promise<void> {
  const { skill, event } = of ?? { skill: origin.skill ?? PLAIN_CHAT, event: origin.event };
  const [id, chat, time] = [`failure ${what.id}`, await presentId(tx, origin.chat), clock.now()];
  const row = { ...what, id, skill, event, severe, time, scope: chat, text: clip(redact(what.text), LONGEST) };
  if ((await tx.insert(failures).values(row).onConflictDoNothing().returning({ id: failures.id })).length === 0) return;
  await recordSources(tx, id, from, time);
  await runs.start("reflect", id, {
    id: `reflect ${newId()}`,
    origin: { event: origin.event, chat, person: origin.person, background: true },
    // One at a time, or two failures could each become the third.
    lane: `reflect ${skill}`,
    tx,
  });
}

/**
 * For a thumbs-down that is taken back. One that a lesson was drawn from stays. If it was all that had broken a lesson
 * in force, that lesson is simply on trial again.
 */
export async function withdrawFailure(tx: Db, id: string): Promise<void> {
  const itself = eq(failures.id, `failure ${id}`);
  const failure = await tx.select().from(failures).where(itself).get();
  if (!failure) return;
  const lesson = await tx
    .select()
    .from(lessons)
    .where(eq(lessons.id, failure.lesson ?? ""))
    .get();
  if (lesson && !(isInForce(lesson) && failure.time >= lesson.time)) return;
  await tx.delete(failures).where(itself);
  if (!lesson?.relapsed) return;
  const since = and(eq(failures.lesson, lesson.id), gte(failures.time, lesson.time));
  if (await tx.select().from(failures).where(since).get()) return;
  await changeLesson(tx, lesson.id, { relapsed: false });
  await dropNotices(tx, { about: lesson.id });
}

/** Newest first. */
export const failuresWhere = (db: Db, audience: Audience, which: SQL | undefined): Promise<Failed[]> =>
  db
    .select()
    .from(failures)
    .where(and(which, heard(failures.id, failures.scope)))
    .orderBy(desc(failures.time))
    .limit(50)
    .all(audience);

/** Files failures under a lesson. Returns how many of them still exist. */
export const fileUnder = async (tx: Db, lesson: string, those: Pick<Failed, "id">[]): Promise<number> =>
  (
    await tx
      .update(failures)
      .set({ lesson })
      .where(inArray(failures.id, idsOf(those)))
      .returning({ id: failures.id })
  ).length;
