import { and, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { type Audience, heard } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { facts, uses } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { indexed } from "../../store/schema/search.ts";
import { type Temperature, temperatureOf } from "../temperature.ts";
import { among, list } from "./fts5.ts";

/** An item that the audience may hear, with what ranking needs to know of it. */
export interface Candidate {
  key: number;
  id: string;
  kind: "message" | "fact";
  time: number;
  terms: string;
  length: number;
  temperature: Temperature;
  /** Its chat and thread. A fact stands alone. */
  line: string;
  /** The bot wrote it. */
  own: boolean;
  /** What it follows on from: the message before it, the one before that, and the root of its thread. */
  previous?: Candidate;
  earlier?: Candidate;
  root?: Candidate;
}

const inThread = (thread: SQL, order: SQL, offset: 0 | 1): SQL<string | null> =>
  sql`(select near.id from ${messages} near where near.chat = ${messages.chat} and near.thread = ${thread} ${order} limit 1 offset ${sql.raw(String(offset))})`;
const before = (offset: 0 | 1) =>
  inThread(sql`${messages.thread}`, sql`and near.id < ${messages.id} order by near.id desc`, offset);
const after = (offset: 0 | 1) =>
  inThread(sql`${messages.thread}`, sql`and near.id > ${messages.id} order by near.id`, offset);
const reply = (offset: 0 | 1) =>
  inThread(sql`${messages.post}`, sql`and near.id > ${messages.id} order by near.id`, offset);

const surroundings = prepared((db) =>
  db
    .select({
      id: indexed.id,
      earlier: before(1),
      previous: before(0),
      next: after(0),
      later: after(1),
      first: reply(0),
      second: reply(1),
    })
    .from(indexed)
    .leftJoin(messages, eq(messages.id, indexed.id))
    .where(among(indexed.key, "keys")),
);

const scope = sql<string>`coalesce(${messages.chat}, ${facts.scope})`;
const audible = prepared((db) =>
  db
    .select({
      ...{
        key: indexed.key,
        id: indexed.id,
        kind: indexed.kind,
        time: indexed.time,
        terms: indexed.terms,
        length: indexed.length,
      },
      ...{ chat: messages.chat, thread: messages.thread, post: messages.post, author: messages.author },
      keptAt: sql<number>`coalesce(${messages.storedAt}, ${facts.checkedAt})`,
      uses: uses.count,
      usedAt: uses.lastAt,
    })
    .from(indexed)
    .leftJoin(messages, eq(messages.id, indexed.id))
    .leftJoin(facts, eq(facts.id, indexed.id))
    .leftJoin(uses, eq(uses.item, indexed.id))
    .where(and(among(indexed.id, "ids"), isNotNull(scope), heard(indexed.id, scope))),
);

/** The items under some keys and the talk around them, as far as the audience may hear it. */
export async function candidatesAt(
  db: Db,
  audience: Audience,
  keys: number[],
  { now, except }: { now: number; except?: Iterable<string> },
): Promise<Candidate[]> {
  const around = await surroundings(db).all({ keys: list(keys) });
  const ids = new Set(around.flatMap((row) => Object.values(row).filter((id) => id !== null)));
  for (const id of except ?? []) ids.delete(id);

  const byId = new Map<string | null | undefined, Candidate>();
  const byBranch = new Map<string, Candidate>();
  for (const row of await audible(db).all({ ...audience, ids: list(ids) })) {
    const { key, id, kind, time, terms, length, keptAt, chat } = row;
    const temperature = temperatureOf({ time, keptAt, use: { count: row.uses ?? 0, lastAt: row.usedAt ?? 0 } }, now);
    const line = chat === null ? id : `${chat} ${row.thread}`;
    const candidate = {
      key,
      id,
      kind,
      time,
      terms,
      length,
      temperature,
      line,
      own: chat !== null && row.author === null,
    };
    byId.set(id, candidate);
    if (row.post) byBranch.set(`${chat} ${row.post}`, candidate);
  }

  for (const { earlier, previous, id, next, later, first, second } of around) {
    for (const stretch of [
      [earlier, previous, id, next, later],
      [id, first, second],
    ]) {
      stretch.forEach((one, place) => {
        const candidate = byId.get(one);
        if (!candidate) return;
        candidate.previous ??= byId.get(stretch[place - 1]);
        candidate.earlier ??= byId.get(stretch[place - 2]);
      });
    }
  }
  const candidates = [...byId.values()];
  for (const candidate of candidates) candidate.root = byBranch.get(candidate.line);
  return candidates;
}
