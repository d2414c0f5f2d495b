import { and, eq, gt } from "drizzle-orm";
import { MINUTE } from "../core/clock.ts";
import type { Place } from "../core/ids.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { expectations } from "../store/schema/people.ts";
import type { Call, Command } from "./call.ts";

const LASTS = 10 * MINUTE;

const whoAt = (person: string, { chat, thread = "" }: Place): string => `${person} ${chat} ${thread}`;

/** Sends a person's next message in a place to `command`, since no platform has a text field on every button. */
export async function expectFrom(
  tx: Db,
  person: string,
  place: Place,
  set: { command: Command["name"]; subject: string; since: number },
): Promise<void> {
  await tx
    .insert(expectations)
    .values({ who: whoAt(person, place), ...set })
    .onConflictDoUpdate({ target: expectations.who, set });
}

export const expectWords = (
  { tx, person, chat, thread, now }: Call,
  command: Command["name"],
  subject: string,
): Promise<void> => expectFrom(tx, person.id, { chat: chat.id, thread }, { command, subject, since: now });

const open = prepared((db) =>
  db
    .select()
    .from(expectations)
    .where(and(eq(expectations.who, arg("who")), gt(expectations.since, arg("since")))),
);

/** What a person was asked for words about there. They are asked only once. */
export async function takeExpected(
  tx: Db,
  person: string,
  place: Place,
  now: number,
): Promise<{ command: string; subject: string } | undefined> {
  const expected = await open(tx).get({ who: whoAt(person, place), since: now - LASTS });
  if (expected) await tx.delete(expectations).where(eq(expectations.who, expected.who));
  return expected;
}

export async function stopExpecting(db: Db, subject: string): Promise<void> {
  await db.delete(expectations).where(eq(expectations.subject, subject));
}
