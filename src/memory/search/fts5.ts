// Everything in search that is particular to SQLite. Another database needs these exports and nothing else.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { arg, type Db, prepared } from "../../store/db.ts";

/** An item as the word index knows it. */
export interface Filed {
  key: number;
  shelf: number;
  terms: string;
}

/** FTS5 takes commands through a hidden column that has the table's name. */
const words = sqliteTable("search_words", { command: text("search_words"), rowid: integer(), words: text() });

/** `column` is in the list given under `name`, as made by `list`. One prepared query then serves every length. */
export const among = (column: SQLWrapper, name: string): SQL =>
  sql`${column} in (select value from json_each(${arg(name)}))`;

export const list = (values: Iterable<string | number>): string => JSON.stringify([...values]);

const SPACE = 32;
const DIGITS = Buffer.from("0123456789abcdefghijklmnopqrstuv");
const HASH_DIGITS = 6;
const FNV = { basis: 0x811c9dc5, prime: 0x01000193 };

/**
 * A token is a shelf's number and a term's hash. The number gives each scope lists of its own, so that other chats
 * cost nothing and do not affect rarity. The hash keeps words out of the index's page headings, which outlive a secure
 * delete, and query syntax out of queries. A collision only offers a candidate, which is then scored by its real terms.
 */
function tokensOf(shelf: number, terms: string): string {
  const prefix = shelf.toString(32);
  const tokens = Buffer.allocUnsafe((terms.length >> 1) * (prefix.length + HASH_DIGITS + 1));
  let size = 0;
  let hash = FNV.basis;
  for (let at = 1; at < terms.length; at++) {
    const unit = terms.charCodeAt(at);
    if (unit !== SPACE) {
      hash = Math.imul(hash ^ unit, FNV.prime);
      hash ^= hash >>> 15;
      continue;
    }
    for (let digit = 0; digit < prefix.length; digit++) tokens[size++] = prefix.charCodeAt(digit);
    for (let digit = 0; digit < HASH_DIGITS; digit++) tokens[size++] = DIGITS[(hash >>> (5 * digit)) & 31] ?? 0;
    tokens[size++] = SPACE;
    hash = FNV.basis;
  }
  return tokens.toString("latin1", 0, size - 1);
}

// One statement for a batch, in rising order of key: FTS5 writes a new segment whenever either is otherwise.
const write = prepared((db) =>
  db.insert(words).select(sql`select ${arg("command")}, value ->> 0, value ->> 1 from json_each(${arg("rows")})`),
);

const rowsOf = (items: Filed[]): string =>
  JSON.stringify(items.toSorted((a, b) => a.key - b.key).map(({ key, shelf, terms }) => [key, tokensOf(shelf, terms)]));

export async function addWords(tx: Db, items: Filed[]): Promise<void> {
  await write(tx).run({ command: null, rows: rowsOf(items) });
}

/** The items must be just as they were added. */
export async function removeWords(tx: Db, items: Filed[]): Promise<void> {
  await write(tx).run({ command: "delete", rows: rowsOf(items) });
}

const holders = prepared((db) =>
  db
    .select({
      keys: sql<string>`(select json_group_array(rowid) from (
        select rowid from ${words} where ${words} match asked.value order by rowid desc limit ${arg("limit")}))`,
    })
    .from(sql`json_each(${arg("matches")}) asked`),
);

/** For each term, the keys of the last `limit` items on some shelves that hold it, highest first. */
export async function keysWith(db: Db, shelves: number[], terms: string[], limit: number): Promise<number[][]> {
  const matches = terms.map((term) => anyOf(shelves.map((shelf) => tokensOf(shelf, ` ${term} `))));
  return (await holders(db).all({ matches: list(matches), limit })).map(({ keys }) => JSON.parse(keys));
}

const following = prepared((db) =>
  db
    .select({ key: sql<number>`rowid` })
    .from(words)
    .where(sql`${words} match ${arg("match")} and rowid > cast(${arg("after")} as integer)`)
    .orderBy(sql`rowid`)
    .limit(arg("limit")),
);

/** The first `limit` keys above `after` of the items on a shelf that hold any of some terms. */
export async function keysAfter(
  db: Db,
  shelf: number,
  terms: string[],
  after: number,
  limit: number,
): Promise<number[]> {
  const match = anyOf(terms.map((term) => tokensOf(shelf, ` ${term} `)));
  return (await following(db).all({ match, after, limit })).map(({ key }) => key);
}

const anyOf = (tokens: string[]): string => tokens.join(" OR ");
