import { and, eq, inArray, notInArray, or } from "drizzle-orm";
import { chunked } from "../../core/lists.ts";
import type { Runs } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { happenings, schedules } from "../../store/schema/automation.ts";
import { events } from "../../store/schema/events.ts";
import * as knowledge from "../../store/schema/knowledge.ts";
import { failures, skillVersions } from "../../store/schema/learning.ts";
import * as memory from "../../store/schema/memory.ts";
import { evals } from "../../store/schema/operating.ts";
import { posts, replies } from "../../store/schema/outbox.ts";
import { approvals } from "../../store/schema/tools.ts";
import type { Writing } from "../facts/facts.ts";
import { keepTopicNote } from "../facts/topics.ts";
import { deleteLessons } from "../learning/lessons.ts";
import { unindexItems } from "../search/indexing.ts";
import { workspaceOf } from "../works.ts";
import { type Seeds, withDerived } from "./doomed.ts";

export type { Forgetting } from "./doomed.ts";

const { messages, sources, sessionLogs, notes, profileEntries, nextSteps } = memory;
const { facts, edges, uses, tombstones, cases, instructions, compactions, constraints, notices, works } = knowledge;
/** Items whose going has no sequel. */
const PLAIN_ITEMS = [
  notes,
  profileEntries,
  nextSteps,
  cases,
  instructions,
  compactions,
  constraints,
  notices,
  schedules,
  skillVersions,
  failures,
  evals,
];
const CHUNK = 500;
/** The id of what the bot showed for an event, or saw in working on it, begins with that event's id. */
const SHOWN_FOR = /^(.+)\+(?:answer$|card |trace$)/;

/** Stands in for an event's expired trace: what that saw is recorded as this item's sources. */
export const traceId = (event: string): string => `${event}+trace`;

export interface Erased {
  /** They are files, and so must be removed after the commit. */
  workspaces: string[];
  /** Their logs are gone, and must be written again. */
  sessions: string[];
  /** Where the erased messages stood. */
  places: (typeof tombstones.$inferSelect)[];
}

/** Deletes the seeds, what was made from them, and every record of work that saw any of it. `spare` is who is asking. */
export async function erase(
  writing: Writing,
  runs: Runs,
  seeds: Seeds,
  spare: { event: string; key?: string },
): Promise<Erased> {
  const { tx } = writing;
  const doomed = await withDerived(tx, { ...seeds, ids: seeds.ids.filter((id) => id !== spare.event) });
  const topics = new Map<string, { scope: string; subject: string }>();
  const sessions: string[] = [];
  const workspaces: string[] = [];
  const places: Erased["places"] = [];
  const seen = new Set<string>();

  for (const ids of chunked([...doomed], CHUNK)) {
    await unindexItems(tx, ids);
    const said = await tx
      .delete(messages)
      .where(inArray(messages.id, ids))
      .returning({ chat: messages.chat, post: messages.post });
    const happened = await tx.select().from(events).where(inArray(events.id, ids));
    const stood = [...said, ...happened].flatMap(({ chat, post }) => (post ? { chat, post } : []));
    places.push(...(await tx.insertAll(tombstones, stood)));
    // The key stays, so that a late delivery of the same event is still dropped as a repeat.
    await tx.update(events).set({ person: null, post: null, reason: null }).where(inArray(events.id, ids));
    for (const { id } of happened) seen.add(id);
    for (const id of ids) for (const event of SHOWN_FOR.exec(id)?.slice(1) ?? []) seen.add(event);

    for (const fact of await tx.delete(facts).where(inArray(facts.id, ids)).returning())
      topics.set(`${fact.scope} ${fact.subject}`, fact);
    for (const log of await tx.delete(sessionLogs).where(inArray(sessionLogs.id, ids)).returning())
      sessions.push(log.id);
    for (const { record } of await tx.delete(works).where(inArray(works.id, ids)).returning())
      workspaces.push(...workspaceOf(record));
    await deleteLessons(tx, ids);
    for (const table of PLAIN_ITEMS) await tx.delete(table).where(inArray(table.id, ids));
    await tx.delete(edges).where(or(inArray(edges.from, ids), inArray(edges.to, ids)));
    await tx.delete(uses).where(inArray(uses.item, ids));
    await tx.delete(sources).where(inArray(sources.item, ids));
  }
  for (const { id, what } of await tx.select().from(happenings)) {
    if (what.sources.some((source) => doomed.has(source.id))) await tx.delete(happenings).where(eq(happenings.id, id));
  }
  for (const topic of topics.values()) await keepTopicNote(writing, topic);

  for (const event of await runs.eventsThatSaw(doomed, seeds.since, tx)) seen.add(event);
  seen.delete(spare.event);
  for (const some of chunked([...seen], CHUNK)) await eraseRecords(tx, runs, some, spare.key);
  return { workspaces: [...seen, ...workspaces], sessions, places };
}

/** Removes the runs, approvals and replies that are filed under some events. */
export async function eraseRecords(tx: Db, runs: Runs, ids: string[], spareKey = ""): Promise<void> {
  const filed = inArray(replies.event, ids);
  // Ending a run puts a last word in place of its draft, and that word still has to go out.
  const drafts = await tx
    .select({ key: replies.key })
    .from(replies)
    .where(and(filed, eq(replies.draft, true)));
  await runs.erase(ids, tx);
  const spared = await tx
    .select({ key: replies.key })
    .from(replies)
    .where(
      and(
        inArray(
          replies.key,
          drafts.map(({ key }) => key),
        ),
        eq(replies.draft, false),
      ),
    );

  const asked = await tx.delete(approvals).where(inArray(approvals.event, ids)).returning({ cards: approvals.cards });
  const cards = inArray(
    replies.key,
    asked.flatMap((approval) => approval.cards.map(({ key }) => key)),
  );
  const going = and(or(filed, cards), notInArray(replies.key, [spareKey, ...spared.map(({ key }) => key)]));
  await tx.delete(posts).where(inArray(posts.reply, tx.select({ id: replies.id }).from(replies).where(going)));
  await tx.delete(replies).where(going);
}
