import { and, desc, eq } from "drizzle-orm";
import type { Source } from "../core/source.ts";
import { type Audience, heard } from "../people/audience.ts";
import { type Db, prepared } from "../store/db.ts";
import { reportHappening } from "../store/happenings.ts";
import { newId } from "../store/id.ts";
import { notes } from "../store/schema/memory.ts";
import { addEdges, linkedTopics, slugOf, topicNode } from "./edges.ts";
import { recordSources } from "./sources.ts";
import { termsOf } from "./terms.ts";

export type Note = typeof notes.$inferSelect;

const current = prepared((db) =>
  db
    .select()
    .from(notes)
    .where(and(eq(notes.current, true), heard(notes.id, notes.scope)))
    .orderBy(desc(notes.id)),
);

/** The present version of each note, last edited first. Chats that do not share a memory can have the same topic. */
export const notesFor = (db: Db, audience: Audience): Promise<Note[]> => current(db).all(audience);

/** Best first: a word in a note's topic counts for more than one in its text. The notes that they link to come last. */
export async function notesAbout(db: Db, audience: Audience, text: string): Promise<Note[]> {
  const all = await notesFor(db, audience);
  const asked = new Set(all.length > 0 ? termsOf(text) : []);
  const shared = (words: string): number => new Set(termsOf(words).filter((term) => asked.has(term))).size;
  const direct = all
    .map((note) => ({ note, score: 3 * shared(note.topic) + shared(note.text) }))
    .filter(({ score }) => score >= Math.min(2, asked.size) && score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ note }) => note);
  const linked = direct.flatMap((note) => linkedTopics(note.text)).map(slugOf);
  return [...new Set([...direct, ...all.filter(({ slug }) => linked.includes(slug))])];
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

export async function writeNote(tx: Db, note: Omit<Note, "id" | "slug" | "current">, from: Source[]): Promise<void> {
  const id = newId();
  await tx.insert(notes).values({ ...note, id, slug: slugOf(note.topic), current: true });
  await recordSources(tx, id, from, note.time);
  const { scope, author, topic, text } = note;
  if (author)
    await reportHappening(tx, {
      kind: "note",
      chat: scope,
      person: author,
      cause: from[0]?.id ?? "",
      text: `${topic}: ${text}`,
      sources: [{ id, scope }],
    });
  await addEdges(tx, id, "about", linkedTopics(note.text).map(topicNode));
}
