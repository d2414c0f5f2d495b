import type { SQL } from "drizzle-orm";
import { and, asc, desc, eq, inArray, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Origin } from "../../core/origin.ts";
import type { Source } from "../../core/source.ts";
import type { Audience } from "../../people/audience.ts";
import { heard } from "../../people/audience.ts";
import type { ChatRow } from "../../people/directory.ts";
import { findChat } from "../../people/directory.ts";
import { presentId } from "../../people/moving.ts";
import type { Db } from "../../store/db.ts";
import { arg, prepared } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { failures, lessons } from "../../store/schema/learning.ts";
import { chats } from "../../store/schema/people.ts";
import { dropNotices } from "../notices.ts";

export type Lesson = typeof lessons.$inferSelect;

/** For one skill in one circle. They are in every prompt of that skill. */
export const MOST_LESSONS = 7;
export const RUNS_TO_VERIFY = 5;
/** What a plain answer counts as, so that it can have lessons too. */
export const PLAIN_CHAT = "chat";

/** A lesson is known among an answer's sources by this ending of its id. */
const MARK = "+lesson";
export const newLessonId = (): string => newId() + MARK;

const IN_FORCE: Lesson["status"][] = ["trial", "verified"];
export const isInForce = ({ status }: Lesson): boolean => IN_FORCE.includes(status);

const inForce = prepared((db) =>
  db
    .select()
    .from(lessons)
    .where(and(eq(lessons.skill, arg("skill")), inArray(lessons.status, IN_FORCE), heard(lessons.id, lessons.scope)))
    .orderBy(desc(eq(lessons.scope, arg("here"))), desc(lessons.id))
    .limit(MOST_LESSONS),
);

/** Those that a run of `skill` must follow. A chat that hears several circles gets its own first. */
export const lessonsFor = (db: Db, audience: Audience, skill: string): Promise<Lesson[]> =>
  inForce(db).all({ ...audience, skill });

/** Those in force and those proposed, oldest first. */
export const openLessons = (db: Db, audience: Audience, which?: SQL): Promise<Lesson[]> =>
  db
    .select()
    .from(lessons)
    .where(and(inArray(lessons.status, ["proposed", ...IN_FORCE]), which, heard(lessons.id, lessons.scope)))
    .orderBy(asc(lessons.id))
    .all(audience);

export const findLesson = async (db: Db, audience: Audience, id: string): Promise<Lesson | undefined> =>
  (await openLessons(db, audience, eq(lessons.id, id)))[0];

/**
 * True for the scopes that learn together with `chat`: all open groups, or else that chat alone. So what goes wrong
 * in private never uses up, or changes, what a group has learned.
 */
export const inCircleOf = (chat: Pick<ChatRow, "id" | "type" | "kind">, scope: SQLiteColumn): SQL =>
  chat.type === "group" && chat.kind === "open"
    ? sql`${scope} in (select id from ${chats} where type = 'group' and kind = 'open')`
    : eq(scope, chat.id);

export const lessonsAround = (db: Db, audience: Audience, chat: ChatRow, skill: string): Promise<Lesson[]> =>
  openLessons(db, audience, and(eq(lessons.skill, skill), inCircleOf(chat, lessons.scope)));

export async function changeLesson(tx: Db, id: string, changes: Partial<Lesson>): Promise<void> {
  await tx.update(lessons).set(changes).where(eq(lessons.id, id));
}

export async function putOnTrial(tx: Db, lesson: Lesson, time: number): Promise<void> {
  await changeLesson(tx, lesson.id, { status: "trial", time });
  const replaced = and(inArray(lessons.id, lesson.replaces), inArray(lessons.status, IN_FORCE));
  await tx.update(lessons).set({ status: "merged" }).where(replaced);
  for (const about of lesson.replaces) await dropNotices(tx, { about });
}

export async function rollBack(tx: Db, lesson: Lesson): Promise<void> {
  await changeLesson(tx, lesson.id, { status: "rolledBack" });
  await restoreReplaced(tx, lesson);
}

/** Only a lesson that was approved, and not rolled back, has taken the place of others. */
export async function deleteLessons(tx: Db, ids: string[]): Promise<void> {
  for (const lesson of await tx.delete(lessons).where(inArray(lessons.id, ids)).returning())
    if (isInForce(lesson) || lesson.status === "merged") await restoreReplaced(tx, lesson);
}

/** The lessons that it had replaced hold again, on trial. */
async function restoreReplaced(tx: Db, lesson: Lesson): Promise<void> {
  await tx
    .update(lessons)
    .set({ status: "trial", cleanRuns: [], relapsed: false })
    .where(and(inArray(lessons.id, lesson.replaces), eq(lessons.status, "merged")));
}

/** Counts a run that came through with no failure for each lesson on trial, of its own circle, that it was made with. */
export async function creditLessons(tx: Db, { event, chat }: Origin, sources: Source[]): Promise<void> {
  const ids = sources.flatMap(({ id }) => (id.endsWith(MARK) ? id : []));
  if (ids.length === 0 || (await tx.select().from(failures).where(eq(failures.event, event)).get())) return;
  const home = await findChat(tx, await presentId(tx, chat));
  if (!home) return;
  for (const lesson of await tx
    .select()
    .from(lessons)
    .where(and(inArray(lessons.id, ids), eq(lessons.status, "trial"), inCircleOf(home, lessons.scope)))) {
    const cleanRuns = [...new Set([...lesson.cleanRuns, event])];
    await changeLesson(tx, lesson.id, { cleanRuns, status: cleanRuns.length >= RUNS_TO_VERIFY ? "verified" : "trial" });
  }
}

/** A run can turn out to have failed after it has been counted. */
export async function discreditRun(tx: Db, skill: string, event: string): Promise<void> {
  for (const { id, cleanRuns } of await tx
    .select()
    .from(lessons)
    .where(and(eq(lessons.skill, skill), inArray(lessons.status, IN_FORCE)))) {
    if (cleanRuns.includes(event))
      await changeLesson(tx, id, { status: "trial", cleanRuns: cleanRuns.filter((one) => one !== event) });
  }
}
