import { and, desc, eq, gt, inArray, type SQL } from "drizzle-orm";
import { DAY } from "../core/clock.ts";
import type { ChatId, PersonId } from "../core/ids.ts";
import { type Audience, heard } from "../people/audience.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { nextSteps } from "../store/schema/memory.ts";

export type NextStep = typeof nextSteps.$inferSelect;

/** Older steps stay in their owner's inbox, but are no longer put before the model. */
const CARRIED_FOR = 14 * DAY;

const open = (whose: SQL | undefined) =>
  prepared((db) =>
    db
      .select()
      .from(nextSteps)
      .where(and(whose, eq(nextSteps.done, false), heard(nextSteps.id, nextSteps.scope)))
      .orderBy(desc(nextSteps.id))
      .limit(20),
  );
const inLine = open(
  and(eq(nextSteps.scope, arg("chat")), eq(nextSteps.line, arg("line")), gt(nextSteps.time, arg("since"))),
);
const owned = open(eq(nextSteps.owner, arg("person")));

/** What the last sessions of a line left to do, newest first. */
export const openStepsIn = (db: Db, audience: Audience, chat: ChatId, line: string, now: number): Promise<NextStep[]> =>
  inLine(db).all({ ...audience, chat, line, since: now - CARRIED_FOR });

export const openStepsOf = (db: Db, audience: Audience, person: PersonId): Promise<NextStep[]> =>
  owned(db).all({ ...audience, person });

export async function markSteps(db: Db, ids: string[], as: { read: true } | { done: true }): Promise<void> {
  await db.update(nextSteps).set(as).where(inArray(nextSteps.id, ids));
}

export const stepText = ({ text, ownerName }: Pick<NextStep, "text" | "ownerName">): string =>
  ownerName ? `${ownerName}: ${text}` : text;
