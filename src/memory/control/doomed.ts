import { and, asc, eq, gt, gte, inArray, min, or } from "drizzle-orm";
import { DAY } from "../../core/clock.ts";
import { idsOf } from "../../core/lists.ts";
import { accountsOf } from "../../people/audience.ts";
import type { Db } from "../../store/db.ts";
import { schedules } from "../../store/schema/automation.ts";
import { events } from "../../store/schema/events.ts";
import * as knowledge from "../../store/schema/knowledge.ts";
import { failures, lessons, skillVersions } from "../../store/schema/learning.ts";
import * as memory from "../../store/schema/memory.ts";
import { evals } from "../../store/schema/operating.ts";
import { edgesAt } from "../edges.ts";
import { answerId } from "../history.ts";

const { messages, notes, sources, profileEntries, nextSteps } = memory;
const { facts, instructions, cases, notices } = knowledge;
const PAGE = 2000;

export type Forgetting =
  | { item: string }
  /** Only what the bot made of that event. */
  | { answerTo: string }
  | { person: string };

export interface Seeds {
  /** Items and events. */
  ids: string[];
  /** Nothing made before this can have drawn on them. */
  since: number;
}

export async function seedsOf(db: Db, what: Forgetting): Promise<Seeds> {
  if ("person" in what) return { ids: await everythingOf(db, await accountsOf(db, what.person)), since: 0 };
  const ids = "item" in what ? await withOrigins(db, what.item) : [answerId(what.answerTo)];
  const [stored] = await db
    .select({ at: min(messages.storedAt) })
    .from(messages)
    .where(inArray(messages.id, ids));
  const [received] = await db
    .select({ at: min(events.receivedAt) })
    .from(events)
    .where(inArray(events.id, ids));
  const times = [stored?.at, received?.at].filter((time) => typeof time === "number");
  return { ids, since: times.length > 0 ? Math.min(...times) - DAY : 0 };
}

/** An item's words are also in the message or command that it came from, and a note's in its other versions. */
async function withOrigins(db: Db, id: string): Promise<string[]> {
  const [fact] = await db.select().from(facts).where(eq(facts.id, id));
  if (fact) {
    const records = (await edgesAt(db, [id])).flatMap(({ type, to }) => (type === "decidedIn" ? to : []));
    const behind = (await db.select().from(sources).where(inArray(sources.item, records))).flatMap(({ ids }) => ids);
    const results = await db
      .select({ id: knowledge.works.id })
      .from(knowledge.works)
      .where(inArray(knowledge.works.id, behind));
    return [id, fact.source, ...records, ...idsOf(results)];
  }
  const [note] = await db.select().from(notes).where(eq(notes.id, id));
  const versions = note
    ? await db
        .select()
        .from(notes)
        .where(and(eq(notes.slug, note.slug), eq(notes.scope, note.scope)))
    : [];
  const items = [id, ...idsOf(versions.filter(({ author }) => (author === null) === (note?.author === null)))];
  // The first source of whatever a person made is the event in which they made it.
  const first = (await db.select().from(sources).where(inArray(sources.item, items))).flatMap(({ ids }) =>
    ids.slice(0, 1),
  );
  const made = id.endsWith(answerId("")) ? [] : first;
  const asEvents = await db.select({ id: events.id }).from(events).where(inArray(events.id, made));
  const asMessages = await db.select({ id: messages.id }).from(messages).where(inArray(messages.id, made));
  return [...items, ...idsOf(asEvents), ...idsOf(asMessages)];
}

/** Whatever those accounts wrote anywhere, and everything in their private chats. */
export async function everythingOf(db: Db, accounts: string[]): Promise<string[]> {
  const owned = [
    [messages, messages.author, messages.chat],
    [events, events.person, events.chat],
    [facts, facts.speaker, facts.scope],
    [notes, notes.author, notes.scope],
    [profileEntries, profileEntries.person, profileEntries.scope],
    [instructions, instructions.author, instructions.scope],
    [cases, cases.author, cases.scope],
    [schedules, schedules.creator, schedules.scope],
    [knowledge.works, knowledge.works.asker, knowledge.works.scope],
    [skillVersions, skillVersions.author, skillVersions.scope],
    [failures, failures.scope, failures.scope],
    [lessons, lessons.scope, lessons.scope],
    [evals, evals.scope, evals.scope],
    [notices, notices.person, notices.scope],
    [nextSteps, nextSteps.scope, nextSteps.scope],
  ] as const;
  let ids: string[] = [];
  for (const [table, author, scope] of owned) {
    ids = ids.concat(
      idsOf(
        await db
          .select({ id: table.id })
          .from(table)
          .where(or(inArray(author, accounts), inArray(scope, accounts))),
      ),
    );
  }
  return ids;
}

/** The seeds, and everything made from them at any remove. */
export async function withDerived(db: Db, { ids, since }: Seeds): Promise<Set<string>> {
  const doomed = new Set(ids);
  for (let size = 0; size < doomed.size; ) {
    size = doomed.size;
    for (let after = { time: since, item: "" }, more = true; more; ) {
      const later = and(gte(sources.time, after.time), or(gt(sources.time, after.time), gte(sources.item, after.item)));
      const page = await db
        .select()
        .from(sources)
        .where(later)
        .orderBy(asc(sources.time), asc(sources.item))
        .limit(PAGE);
      for (const row of page) if (row.ids.some((id) => doomed.has(id))) doomed.add(row.item);
      after = page.at(-1) ?? after;
      more = page.length === PAGE;
    }
  }
  return doomed;
}
