import { and, desc, eq } from "drizzle-orm";
import type { ChatId } from "../core/ids.ts";
import type { Source } from "../core/source.ts";
import { fold } from "../core/text.ts";
import { type Audience, heard } from "../people/audience.ts";
import { type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { notes } from "../store/schema/memory.ts";
import { recordSources } from "./sources.ts";
import { termsOf } from "./terms.ts";

export type Note = typeof notes.$inferSelect;

export const slugOf = (topic: string): string =>
  fold(topic)
    .replaceAll(/[\s_-]+/g, " ")
    .trim();

const current = prepared((db) =>
  db
    .select()
    .from(notes)
    .where(and(eq(notes.current, true), heard(notes.id, notes.scope)))
    .orderBy(desc(notes.id)),
);

/** The present version of each note, last edited first. Chats that do not share a memory can have the same topic. */
export const notesFor = (db: Db, audience: Audience): Promise<Note[]> => current(db).all(audience);

/** Best first: a word in a note's topic counts for more than one in its text. */
export async function notesAbout(db: Db, audience: Audience, text: string): Promise<Note[]> {
  const all = await notesFor(db, audience);
  const asked = new Set(all.length > 0 ? termsOf(text) : []);
  const shared = (words: string): number => new Set(termsOf(words).filter((term) => asked.has(term))).size;
  return all
    .map((note) => ({ note, score: 3 * shared(note.topic) + shared(note.text) }))
    .filter(({ score }) => score >= Math.min(2, asked.size) && score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ note }) => note);
}

/** One version by its id, or all of a topic's, newest first. */
export const noteVersions = (db: Db, audience: Audience, which: { id: string } | { topic: string }): Promise<Note[]> =>
  db
    .select()
    .from(notes)
    .where(
      and("id" in which ? eq(notes.id, which.id) : eq(notes.slug, slugOf(which.topic)), heard(notes.id, notes.scope)),
    )
    .orderBy(desc(notes.id))
    .all(audience);

export async function reinstateNote(tx: Db, note: Note): Promise<void> {
  await tx.update(notes).set({ current: true }).where(eq(notes.id, note.id));
}

export async function retireNote(tx: Db, note: Note): Promise<void> {
  await tx.update(notes).set({ current: false }).where(eq(notes.id, note.id));
}

export async function writeNote(
  tx: Db,
  note: { scope: ChatId; topic: string; text: string; author: string; time: number },
  from: Source[],
): Promise<void> {
  const id = newId();
  await tx.insert(notes).values({ ...note, id, slug: slugOf(note.topic), current: true });
  await recordSources(tx, id, from);
}
