import { and, eq, gt } from "drizzle-orm";
import { MINUTE } from "../core/clock.ts";
import type { Place } from "../core/ids.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { expectations } from "../store/schema/people.ts";
import type { Call, Command } from "./call.ts";

const LASTS = 10 * MINUTE;

const whoAt = (person: string, { chat, thread = "" }: Place): string => `${person} ${chat} ${thread}`;
const caller = ({ person, chat, thread }: Call): string => whoAt(person.id, { chat: chat.id, thread });

/** Sends the caller's next message in this place to `command`, since no platform has a text field on every button. */
export async function expectWords(call: Call, command: Command["name"], subject: string): Promise<void> {
  const set = { command, subject, since: call.now };
  await call.tx
    .insert(expectations)
    .values({ who: caller(call), ...set })
    .onConflictDoUpdate({ target: expectations.who, set });
}

const open = prepared((db) =>
  db
    .select()
    .from(expectations)
    .where(and(eq(expectations.who, arg("who")), gt(expectations.since, arg("since")))),
);

export const expectedCommand = async (db: Db, person: string, place: Place, now: number): Promise<string | undefined> =>
  (await open(db).get({ who: whoAt(person, place), since: now - LASTS }))?.command;

/** What the caller was asked for words about. They are asked only once. */
export async function takeSubject(call: Call): Promise<string | undefined> {
  const [taken] = await call.tx
    .delete(expectations)
    .where(eq(expectations.who, caller(call)))
    .returning();
  return taken && taken.since > call.now - LASTS ? taken.subject : undefined;
}

export async function stopExpecting(db: Db, subject: string): Promise<void> {
  await db.delete(expectations).where(eq(expectations.subject, subject));
}
