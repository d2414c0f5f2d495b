import { and, desc, eq, inArray, type SQL } from "drizzle-orm";
import { SECOND } from "../../core/clock.ts";
import type { Source } from "../../core/source.ts";
import { type Audience, heard } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { reportHappening } from "../../store/happenings.ts";
import { newId } from "../../store/id.ts";
import { among, list } from "../../store/lists.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { addEdges, linkedTopics, topicNode } from "../edges.ts";
import { dropNotices } from "../notices.ts";
import { indexItems, unindexItems } from "../search/indexing.ts";
import { recordSources } from "../sources.ts";
import { keepTopicNote } from "./topics.ts";

export type Fact = typeof facts.$inferSelect;
export type Draft = Omit<Fact, "id" | "status" | "checkedAt"> & { status?: Fact["status"] };

export const KINDS = ["decision", "finding", "pattern", "constraint", "preference"] as const;

/** A transaction, and when and where its writing happens. */
export interface Writing {
  tx: Db;
  now: number;
  timeZone: string;
}

export const statusOf = ({ status, until }: Fact, now: number): Fact["status"] =>
  status !== "superseded" && until !== null && until <= now ? "expired" : status;

export const isLive = (fact: Fact, now: number): boolean => !["superseded", "expired"].includes(statusOf(fact, now));

/** Newest first. */
export const factsWhere = (db: Db, audience: Audience, which: SQL | undefined, limit = 1000): Promise<Fact[]> =>
  db
    .select()
    .from(facts)
    .where(and(which, heard(facts.id, facts.scope)))
    .orderBy(desc(facts.time), desc(facts.id))
    .limit(limit)
    .all(audience);

const fromSources = prepared((db) =>
  db
    .select()
    .from(facts)
    .where(and(among(facts.source, "ids"), heard(facts.id, facts.scope)))
    .orderBy(desc(facts.time), desc(facts.id)),
);

/** Those that were taken from some messages, newest first. */
export const factsTakenFrom = async (db: Db, audience: Audience, ids: string[]): Promise<Fact[]> =>
  ids.length > 0 ? fromSources(db).all({ ...audience, ids: list(ids) }) : [];

export const factsAmong = async (db: Db, audience: Audience, ids: string[]): Promise<Fact[]> =>
  ids.length > 0 ? factsWhere(db, audience, inArray(facts.id, ids)) : [];

/** Stores a fact that has passed the gate. `from` is whatever lent it words, besides its source. */
export async function addFact(writing: Writing, draft: Draft, from: Source[] = []): Promise<Fact> {
  const { tx, now } = writing;
  const { status = draft.confidence === "low" ? "unverified" : "current" } = draft;
  const fact = { ...draft, id: newId(), status, checkedAt: status === "unverified" ? 0 : now };
  await tx.insert(facts).values(fact);
  await recordSources(tx, fact.id, [{ id: fact.source, scope: fact.scope }, ...from], now);
  await indexItems(tx, [{ ...fact, kind: "fact", text: `${fact.subject} ${fact.text}`, authorName: fact.speakerName }]);
  await addEdges(tx, fact.id, "about", [fact.subject, ...linkedTopics(fact.text)].filter(Boolean).map(topicNode));
  await keepTopicNote(writing, fact);
  const { scope: chat, thread, speaker: person, source: cause, kind, text } = fact;
  await reportHappening(tx, {
    kind: "fact",
    chat,
    thread: thread || undefined,
    person,
    cause,
    text: `${kind}: ${text}`,
    sources: [fact],
  });
  return fact;
}

export async function changeFact(
  writing: Writing,
  fact: Fact,
  changes: Partial<Pick<Fact, "status" | "until" | "checkedAt" | "confidence">>,
): Promise<void> {
  await writing.tx.update(facts).set(changes).where(eq(facts.id, fact.id));
  await keepTopicNote(writing, fact);
}

/** The older of the two is kept as history. */
export async function supersede(writing: Writing, one: Fact, other: Fact): Promise<void> {
  // A platform may round its times down to the second.
  const [newer, older] = one.time > other.time - SECOND ? [one, other] : [other, one];
  await addEdges(writing.tx, newer.id, "supersedes", [older.id]);
  await changeFact(writing, older, { status: "superseded", until: newer.time });
  await dropNotices(writing.tx, { about: older.id });
}

/** The message that it came from stays in the history. */
export async function dropFact(writing: Writing, fact: Fact): Promise<void> {
  await unindexItems(writing.tx, [fact.id]);
  await writing.tx.delete(facts).where(eq(facts.id, fact.id));
  await dropNotices(writing.tx, { about: fact.id });
  await keepTopicNote(writing, fact);
}

/** For a caller that holds a message, and with it the right to its facts. */
export const factsFrom = (db: Db, message: string): Promise<Fact[]> =>
  db.select().from(facts).where(eq(facts.source, message));
