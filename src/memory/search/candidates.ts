import { and, eq, isNotNull, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type Audience, heard } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { among, list } from "../../store/lists.ts";
import { facts, uses } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { indexed } from "../../store/schema/search.ts";
import { type Temperature, temperatureOf } from "../temperature.ts";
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

/** The ids of two messages that are next to one, in some thread, with a space between them and in no order. */
const two = (thread: SQLWrapper, where: SQL): SQL<string | null> =>
  sql`(select string_agg(id, ' ') from (select near.id from ${messages} near
    where near.chat = ${messages.chat} and near.thread = ${thread} and ${where} limit 2) nearest)`;
const BEFORE = sql`near.id < ${messages.id} order by near.id desc`;
const AFTER = sql`near.id > ${messages.id} order by near.id`;

const surroundings = prepared((db) =>
  db
    .select({
      id: indexed.id,
      before: two(messages.thread, BEFORE),
      after: two(messages.thread, AFTER),
      replies: two(messages.post, AFTER),
    })
    .from(indexed)
    .leftJoin(messages, eq(messages.id, indexed.id))
    .where(among(indexed.key, "keys")),
);

const scope = sql<string>`coalesce(${messages.chat}, ${facts.scope})`;
/** In the order of `Row`. There are hundreds of these in a search, and as objects they would take twice as long. */
const COLUMNS = {
  key: indexed.key,
  id: indexed.id,
  time: indexed.time,
  terms: indexed.terms,
  length: indexed.length,
  keptAt: sql`coalesce(${messages.storedAt}, ${facts.checkedAt})`,
  uses: sql`coalesce(${uses.count}, 0)`,
  usedAt: sql`coalesce(${uses.lastAt}, 0)`,
  chat: messages.chat,
  thread: messages.thread,
  post: messages.post,
  author: messages.author,
};
type Row = [number, string, number, string, number, number, number, number, ...(string | null)[]];

const audible = prepared((db) =>
  db
    .select(COLUMNS)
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

const inOrder = (ids: string | null): string[] => ids?.split(" ").sort() ?? [];

/** The items under some keys that the audience may hear, and the talk around those. */
export async function candidatesAt(db: Db, audience: Audience, keys: number[], wanted: Wanted): Promise<Candidate[]> {
  const except = new Set(wanted.except);
  const stretches = (await surroundings(db).all({ keys: list(keys) }))
    .filter(({ id }) => !except.has(id))
    .flatMap(({ id, before, after, replies }) => [
      { seed: id, ids: [...inOrder(before), id, ...inOrder(after)] },
      { seed: id, ids: [id, ...inOrder(replies)] },
    ]);
  if (stretches.length === 0) return [];
  const ids = new Set(stretches.flatMap((stretch) => stretch.ids.filter((id) => !except.has(id))));

  const byId = new Map<string | undefined, Candidate>();
  const byBranch = new Map<string, Candidate>();
  for (const row of await audible(db).values({ ...audience, ids: list(ids) })) {
    const [key, id, time, terms, length, keptAt, count, lastAt, chat, thread, post, author] = row as Row;
    const temperature = temperatureOf({ time, keptAt, use: { count, lastAt } }, wanted.now);
    if (temperature === "frozen" && !wanted.frozen) continue;
    const [kind, line] = chat === null ? (["fact", id] as const) : (["message", `${chat} ${thread}`] as const);
    const [own, asks] = [chat !== null && author === null, terms.includes(ASKS)];
    const candidate = { key, id, kind, time, terms, length, temperature, line, own, asks };
    byId.set(id, candidate);
    if (post) byBranch.set(`${chat} ${post}`, candidate);
  }

  const candidates = new Set<Candidate>();
  // Even the neighbours of a match that the audience may not hear would tell of it.
  for (const stretch of stretches.filter(({ seed }) => byId.has(seed))) {
    stretch.ids.forEach((id, place) => {
      const candidate = byId.get(id);
      if (!candidate) return;
      candidate.previous ??= byId.get(stretch.ids[place - 1]);
      candidate.earlier ??= byId.get(stretch.ids[place - 2]);
      candidate.root = byBranch.get(candidate.line);
      candidates.add(candidate);
    });
  }
  return [...candidates];
}
