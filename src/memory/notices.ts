import { and, asc, eq, inArray } from "drizzle-orm";
import type { Clock } from "../core/clock.ts";
import type { Reply } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import type { Words } from "../core/words/index.ts";
import { type Audience, heard } from "../people/audience.ts";
import type { Voices } from "../people/voices.ts";
import type { Db } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { notices } from "../store/schema/knowledge.ts";
import { recordSources } from "./sources.ts";

export type Notice = typeof notices.$inferSelect;

/** Leaves something in a person's inbox. They get it only if they may still hear its sources then. */
export async function leaveNotice(
  tx: Db,
  { person, about, content, time }: { person: string; about: string; content: Reply; time: number },
  from: Source[] = [],
): Promise<void> {
  const id = newId();
  await tx.delete(notices).where(and(eq(notices.about, about), eq(notices.person, person)));
  await tx.insert(notices).values({ id, person, scope: person, about, content, time });
  await recordSources(tx, id, from, time);
}

/** For the audience of a private chat. Oldest first. */
export const noticesFor = (db: Db, audience: Audience): Promise<Notice[]> =>
  db
    .select()
    .from(notices)
    .where(and(inArray(notices.person, [audience.here, audience.also]), heard(notices.id, notices.scope)))
    .orderBy(asc(notices.id))
    .all(audience);

export async function dropNotices(db: Db, which: { about: string } | { id: string }): Promise<void> {
  await db.delete(notices).where("id" in which ? eq(notices.id, which.id) : eq(notices.about, which.about));
}

/** Leaves the same card about an item with several people, each in their own language. */
export async function leaveCards(
  { voices, clock }: { voices: Voices; clock: Clock },
  tx: Db,
  people: string[],
  item: Source,
  card: (words: Words) => Reply,
): Promise<void> {
  for (const person of people) {
    const content = card((await voices.in(tx, person)).words);
    await leaveNotice(tx, { person, about: item.id, content, time: clock.now() }, [item]);
  }
}
