import { and, desc, eq, gt, inArray, type SQL } from "drizzle-orm";
import { DAY } from "../core/clock.ts";
import type { ChatId, PersonId } from "../core/ids.ts";
import type { Source } from "../core/source.ts";
import { dayOf, endOfDay } from "../core/time.ts";
import { type Audience, heard } from "../people/audience.ts";
import type { ChatRow } from "../people/directory.ts";
import { findPerson } from "../people/directory.ts";
import { memberCalled } from "../people/lookup.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { nextSteps } from "../store/schema/memory.ts";
import type { Writing } from "./facts/facts.ts";
import { dropNotices } from "./notices.ts";
import { recordSources } from "./sources.ts";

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
const owned = open(inArray(nextSteps.owner, [arg("here"), arg("also")]));
const inChat = open(eq(nextSteps.scope, arg("here")));

/** What the last sessions of a line left to do, newest first. */
export const openStepsIn = (db: Db, audience: Audience, chat: ChatId, line: string, now: number): Promise<NextStep[]> =>
  inLine(db).all({ ...audience, chat, line, since: now - CARRIED_FOR });

/** A person's own in their private chat, and everyone's in a group. */
export const openStepsFor = (db: Db, audience: Audience, chat: Pick<ChatRow, "type">): Promise<NextStep[]> =>
  (chat.type === "private" ? owned : inChat)(db).all(audience);

export async function markSteps(db: Db, ids: string[], as: { read: true } | { done: true }): Promise<void> {
  await db.update(nextSteps).set(as).where(inArray(nextSteps.id, ids));
  for (const about of "done" in as ? ids : []) await dropNotices(db, { about });
}

export const stepText = ({ text, ownerName, due }: NextStep, timeZone: string): string =>
  `${ownerName ? `${ownerName}: ` : ""}${text} (→ ${dayOf(due, timeZone)})`;

/** A next step as a model or a result names it. */
export interface Undertaking {
  text: string;
  owner?: string | null;
  /** `YYYY-MM-DD` */
  due?: string | null;
}

/** What names no owner falls to `person`, and what names no day is due in a week. */
export async function addStep(
  { tx, now, timeZone }: Writing,
  { person, ...where }: Pick<NextStep, "scope" | "line" | "session" | "time" | "outside"> & { person: PersonId },
  { text, owner: named, due: day }: Undertaking,
  from: Source[],
): Promise<void> {
  const id = newId();
  const owner = named ? await memberCalled(tx, where.scope, named) : await findPerson(tx, person);
  const end = endOfDay(day ?? "", timeZone) ?? endOfDay(dayOf(where.time + 7 * DAY, timeZone), timeZone) ?? now;
  await tx
    .insert(nextSteps)
    .values({ ...where, id, text, ownerName: owner?.name ?? named, owner: owner?.id, due: end - 1 });
  await recordSources(tx, id, from, now);
}
