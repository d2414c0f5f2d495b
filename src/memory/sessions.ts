import { and, eq, gt } from "drizzle-orm";
import { MINUTE } from "../core/clock.ts";
import type { ChatId } from "../core/ids.ts";
import { arg, args, changes, type Db, prepared } from "../store/db.ts";
import { sessions } from "../store/schema/memory.ts";

export type Session = typeof sessions.$inferSelect;
/** A session that may not have been stored yet. */
export type SessionStart = Pick<Session, "id" | "chat" | "thread" | "line" | "person" | "firstMessage">;

export const QUIET_FOR = 30 * MINUTE;

const live = and(
  eq(sessions.chat, arg("chat")),
  eq(sessions.thread, arg("thread")),
  eq(sessions.status, "open"),
  gt(sessions.lastAt, arg("since")),
);

const current = prepared((db) => db.select().from(sessions).where(live));

export const currentSession = (db: Db, chat: ChatId, thread: string, now: number): Promise<Session | undefined> =>
  current(db).get({ chat, thread, since: now - QUIET_FOR });

const touch = prepared((db) => db.update(sessions).set(changes(sessions, "lastAt")).where(live));

/** Any talk in a thread keeps its session going. */
export async function touchSession(db: Db, chat: ChatId, thread: string, now: number): Promise<void> {
  await touch(db).run({ chat, thread, lastAt: now, since: now - QUIET_FOR });
}

const insert = prepared((db) =>
  db
    .insert(sessions)
    .values({ ...args("id", "chat", "thread", "line", "person", "firstMessage", "lastAt"), status: "open" })
    .onConflictDoNothing(),
);

export async function storeSession(db: Db, session: SessionStart, now: number): Promise<void> {
  await insert(db).run({ ...session, lastAt: now });
  await touchSession(db, session.chat, session.thread, now);
}

export const findSession = (db: Db, id: string): Promise<Session | undefined> =>
  db.select().from(sessions).where(eq(sessions.id, id)).get();

/** For `/new`: stops a thread's session or, on the main line, those of its branches too. */
export async function stopSessions(db: Db, chat: ChatId, thread: string, until: string, now: number): Promise<void> {
  await db
    .update(sessions)
    .set({ status: "stopped", until, lastAt: now })
    .where(
      and(
        eq(sessions.chat, chat),
        eq(thread ? sessions.thread : sessions.line, thread),
        eq(sessions.status, "open"),
        gt(sessions.lastAt, now - QUIET_FOR),
      ),
    );
}

export async function sessionsStoppedBy(db: Db, chat: ChatId, event: string): Promise<string[]> {
  const stopped = await db
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(eq(sessions.chat, chat), eq(sessions.until, event)));
  return stopped.map((session) => session.id);
}

export async function closeSession(db: Db, id: string): Promise<void> {
  await db.update(sessions).set({ status: "closed" }).where(eq(sessions.id, id));
}

/** Its stop hooks can then run again. */
export const reopenSession = (db: Db, id: string): Promise<Session | undefined> =>
  db.update(sessions).set({ status: "stopped" }).where(eq(sessions.id, id)).returning().get();
