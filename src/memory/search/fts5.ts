// The word index on SQLite.
import { sql } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { arg, type Db, prepared } from "../../store/db.ts";
import { list } from "../../store/lists.ts";
import { type Filed, tokensOf } from "./tokens.ts";

/** FTS5 takes commands through a hidden column that has the table's name. */
const words = sqliteTable("search_words", {
  command: text("search_words"),
  rank: integer(),
  rowid: integer(),
  words: text(),
});

// One statement for a batch, in rising order of key: FTS5 writes a new segment whenever either is otherwise.
const write = prepared((db) =>
  db.insert(words).select(sql`select ${arg("command")}, null, value ->> 0, value ->> 1 from json_each(${arg("rows")})`),
);

const rowsOf = (items: Filed[]): string =>
  JSON.stringify(items.toSorted((a, b) => a.key - b.key).map(({ key, shelf, terms }) => [key, tokensOf(shelf, terms)]));

async function addWords(tx: Db, items: Filed[]): Promise<void> {
  await write(tx).run({ command: null, rows: rowsOf(items) });
}

async function removeWords(tx: Db, items: Filed[]): Promise<void> {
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

async function keysWith(db: Db, shelves: number[], terms: string[], limit: number): Promise<number[][]> {
  const matches = terms.map((term) => anyOf(shelves.map((shelf) => tokensOf(shelf, ` ${term} `))));
  return (await holders(db).all({ matches: list(matches), limit })).map(({ keys }) => JSON.parse(keys));
}

/** To FTS5, tokens that stand side by side must all be there. */
const keysWithBoth = async (db: Db, shelves: number[], terms: [string, string], limit: number): Promise<number[]> =>
  (await keysWith(db, shelves, [terms.join(" ")], limit)).flat();

const following = prepared((db) =>
  db
    .select({ key: sql<number>`rowid` })
    .from(words)
    .where(sql`${words} match ${arg("match")} and rowid > cast(${arg("after")} as integer)`)
    .orderBy(sql`rowid`)
    .limit(arg("limit")),
);

async function keysAfter(db: Db, shelf: number, terms: string[], after: number, limit: number): Promise<number[]> {
  const match = anyOf(terms.map((term) => tokensOf(shelf, ` ${term} `)));
  return (await following(db).all({ match, after, limit })).map(({ key }) => key);
}

/** Some 50 ms of work. */
const PAGES_AT_ONCE = 200;

const merge = prepared((db) =>
  db.insert(words).values({ command: "merge", rank: sql`cast(${arg("pages")} as integer)` }),
);
const changesSoFar = prepared((db) => db.select({ count: sql<number>`total_changes()` }).from(sql`(select 1)`));

/** Every term is looked up in every segment, so this merges them into one. A negative count of pages begins that. */
async function tidy(tx: Db, beginning: boolean): Promise<boolean> {
  const changes = async (): Promise<number> => (await changesSoFar(tx).get())?.count ?? 0;
  const before = await changes();
  await merge(tx).run({ pages: beginning ? -PAGES_AT_ONCE : PAGES_AT_ONCE });
  return (await changes()) - before > 1;
}

const anyOf = (tokens: string[]): string => tokens.join(" OR ");

export const onSqlite = { addWords, removeWords, keysWith, keysWithBoth, keysAfter, tidy };
