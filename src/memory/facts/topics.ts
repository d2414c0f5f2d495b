import { and, desc, eq, isNull, ne } from "drizzle-orm";
import { dayOf } from "../../core/time.ts";
import type { Db } from "../../store/db.ts";
import { edges, facts } from "../../store/schema/knowledge.ts";
import { notes } from "../../store/schema/memory.ts";
import { slugOf, topicNode } from "../edges.ts";
import { retireNote, writeNote } from "../notes.ts";

/** A topic recurs once this many facts have been about it. */
const RECURS_AT = 3;
const MOST_LINES = 15;

/** Writes a new version of a chat's note on a subject, if its facts now read differently. No model is needed. */
export async function keepTopicNote(
  { tx, now, timeZone }: { tx: Db; now: number; timeZone: string },
  { scope, subject }: { scope: string; subject: string },
): Promise<void> {
  if (!subject) return;
  const about = await tx
    .select({ fact: facts })
    .from(edges)
    .innerJoin(facts, eq(facts.id, edges.from))
    .where(and(eq(edges.to, topicNode(subject)), eq(facts.scope, scope), ne(facts.subject, "")))
    .orderBy(desc(facts.time));
  // What is in doubt stays out, since a note is believed without a second look.
  const standing = about
    .map(({ fact }) => fact)
    .filter(({ status, until }) => (status === "current" || status === "verified") && until === null)
    .slice(0, MOST_LINES);
  const text =
    about.length < RECURS_AT
      ? ""
      : standing.map((fact) => `${fact.text} (${fact.speakerName}, ${dayOf(fact.time, timeZone)})`).join("\n");

  const [before] = await tx
    .select()
    .from(notes)
    .where(and(eq(notes.current, true), eq(notes.slug, slugOf(subject)), eq(notes.scope, scope), isNull(notes.author)));
  if (text === (before?.text ?? "")) return;
  if (before) await retireNote(tx, before);
  if (text)
    await writeNote(tx, { scope, topic: subject, text, author: null, authorName: "Samovar", time: now }, standing);
}
