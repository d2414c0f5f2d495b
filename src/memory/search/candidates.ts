import { and, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { type Audience, heard } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { facts, uses } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { indexed } from "../../store/schema/search.ts";
import { type Temperature, temperatureOf } from "../temperature.ts";
import { among, list } from "./fts5.ts";
import { ASKS } from "./marks.ts";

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
  /** It ends in a question. */
  asks: boolean;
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

interface Wanted {
  now: number;
  except: Iterable<string>;
  frozen: boolean;
}

/** The items under some keys that the audience may hear, and the talk around those. */
export async function candidatesAt(db: Db, audience: Audience, keys: number[], wanted: Wanted): Promise<Candidate[]> {
  const except = new Set(wanted.except);
  const idsIn = (rows: Record<string, string | null>[]) => new Set(rows.flatMap((row) => Object.values(row)));
  const asked = (await surroundings(db).all({ keys: list(keys) })).filter(({ id }) => !except.has(id));
  const ids = [...idsIn(asked)].filter((id): id is string => id !== null && !except.has(id));
  if (ids.length === 0) return [];

  const byId = new Map<string | null | undefined, Candidate>();
  const byBranch = new Map<string, Candidate>();
  for (const row of await audible(db).all({ ...audience, ids: list(ids) })) {
    const { key, id, kind, time, terms, length, keptAt, chat } = row;
    const use = { count: row.uses ?? 0, lastAt: row.usedAt ?? 0 };
    const temperature = temperatureOf({ time, keptAt, use }, wanted.now);
    if (temperature === "frozen" && !wanted.frozen) continue;
    const line = chat === null ? id : `${chat} ${row.thread}`;
    const [own, asks] = [chat !== null && row.author === null, terms.includes(` ${ASKS} `)];
    const candidate = { key, id, kind, time, terms, length, temperature, line, own, asks };
    byId.set(id, candidate);
    if (row.post) byBranch.set(`${chat} ${row.post}`, candidate);
  }

  // Even the neighbours of a match that the audience may not hear would tell of it.
  const around = asked.filter(({ id }) => byId.has(id));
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
  const candidates = [...idsIn(around)].flatMap((id) => byId.get(id) ?? []);
  for (const candidate of candidates) candidate.root = byBranch.get(candidate.line);
  return candidates;
}
