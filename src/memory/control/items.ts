import { and, desc, eq, inArray, type SQLWrapper } from "drizzle-orm";
import { pointsAtQuote } from "../../core/small-talk.ts";
import { type Audience, heard } from "../../people/audience.ts";
import type { Call } from "../../people/call.ts";
import { isAdmin } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { cases, facts, instructions } from "../../store/schema/knowledge.ts";
import { messages, notes, profileEntries } from "../../store/schema/memory.ts";
import { caseText, type Outline, outlineOf } from "../cases.ts";
import { slugOf } from "../edges.ts";
import type { Said } from "../history.ts";
import { entryText } from "../profiles.ts";
import { isRefTo } from "../refs.ts";
import { recall } from "../search/recall.ts";
import { messageAt } from "../talk.ts";
import { overlap } from "../terms.ts";

/** Anything that a person can point at, to share or forget it. */
export interface Item {
  id: string;
  scope: string;
  kind: "message" | "fact" | "note" | "profile" | "instruction" | "case";
  text: string;
  author: string | null;
  time: number;
  /** Of a message that is not its sender's own words. */
  outside?: boolean;
  /** Of a note. */
  topic?: string;
  /** Of a case. */
  outline?: Outline;
}

const MOST_CANDIDATES = 5;

const itemOf = ({ id, chat, text, author, storedAt, outside }: Said): Item => ({
  outside: outside || author === null,
  id,
  scope: chat,
  kind: "message",
  text,
  author,
  time: storedAt,
});

/** Everything but messages that the audience may hear, newest first. With `authors`, only theirs. */
export async function itemsHeard(db: Db, audience: Audience, authors?: string[]): Promise<Item[]> {
  const which = (table: { id: SQLWrapper; scope: SQLWrapper }, author: SQLWrapper) =>
    and(authors && inArray(author, authors), heard(table.id, table.scope));
  const allFacts = await db.select().from(facts).where(which(facts, facts.speaker)).all(audience);
  const allNotes = await db
    .select()
    .from(notes)
    .where(and(eq(notes.current, true), which(notes, notes.author)))
    .all(audience);
  const entries = await db
    .select()
    .from(profileEntries)
    .where(which(profileEntries, profileEntries.person))
    .all(audience);
  const rules = await db.select().from(instructions).where(which(instructions, instructions.author)).all(audience);
  const allCases = await db
    .select()
    .from(cases)
    .where(which(cases, cases.author))
    .orderBy(desc(cases.id))
    .all(audience);
  const item = (
    kind: Item["kind"],
    { id, scope, time }: Pick<Item, "id" | "scope" | "time">,
    text: string,
    author: string | null,
  ): Item => ({ kind, id, scope, time, text, author });
  return [
    ...allFacts.map((fact) => item("fact", fact, fact.text, fact.speaker)),
    ...allNotes.map((note) => ({
      ...item("note", note, `${note.topic}: ${note.text}`, note.author),
      topic: note.topic,
    })),
    ...entries.map((entry) => item("profile", entry, entryText(entry), entry.person)),
    ...rules.map((rule) => item("instruction", rule, rule.text, rule.author)),
    ...allCases.map((record) => ({
      ...item("case", record, caseText(record), record.author),
      outside: record.outside,
      outline: outlineOf(record),
    })),
  ].sort((one, other) => other.time - one.time);
}

export async function findItem(db: Db, audience: Audience, id: string): Promise<Item | undefined> {
  const [said] = await db
    .select()
    .from(messages)
    .where(and(eq(messages.id, id), heard(messages.id, messages.chat)))
    .all(audience);
  return said ? itemOf(said) : (await itemsHeard(db, audience)).find((item) => item.id === id);
}

export const isTheirs = ({ person }: Pick<Call, "person">, { author }: Pick<Item, "author">): boolean =>
  (author !== null && person.is !== "anonymous" && (author === person.id || author === person.linked)) ||
  isAdmin(person);

/** The one item that a reply or a ref points at, or else those of the caller's that some words may mean. */
export async function itemsMeant(call: Call, typed: string): Promise<{ exact: Item } | { candidates: Item[] }> {
  const { tx, audience, chat, now } = call;
  if (pointsAtQuote(typed)) {
    const said = await messageAt(tx, audience, chat.id, call.quoted ?? call.thread);
    // A thread's root is only a guess at what is meant.
    return said && call.quoted ? { exact: itemOf(said) } : { candidates: said ? [itemOf(said)] : [] };
  }
  const all = await itemsHeard(tx, audience);
  const exact = all.find(({ id }) => isRefTo(typed, id));
  if (exact) return { exact };
  const hits = await recall(tx, audience, [typed], { limit: 30, now, explicit: true, except: [call.origin.event] });
  const said = hits.flatMap((hit) => (hit.kind === "message" ? itemOf(hit.item) : []));
  const likeness = (item: Item): number => (slugOf(item.topic ?? "") === slugOf(typed) ? 2 : overlap(typed, item.text));
  const candidates = [...all, ...said].filter((item) => isTheirs(call, item) && likeness(item) >= 0.5);
  return { candidates: candidates.sort((one, other) => likeness(other) - likeness(one)).slice(0, MOST_CANDIDATES) };
}
