// The word index on Postgres: a row for each token of each item, in the order in which searches read them.
import { sql } from "drizzle-orm";
import { arg, type Db, prepared } from "../../store/db.ts";
import { postings } from "../../store/postgres/schema.ts";
import { type Filed, tokensOf } from "./tokens.ts";

const pairs = sql`select * from unnest(${arg("tokens")}::text[], ${arg("keys")}::bigint[])`;
const insert = prepared((db) => db.insert(postings).select(pairs));
const remove = prepared((db) => db.delete(postings).where(sql`(token, key) in (${pairs})`));

function pairsOf(items: Filed[]): { tokens: string[]; keys: number[] } {
  const held = items.map(({ key, shelf, terms }) => ({ key, tokens: [...new Set(tokensOf(shelf, terms).split(" "))] }));
  return {
    tokens: held.flatMap(({ tokens }) => tokens),
    keys: held.flatMap(({ key, tokens }) => tokens.map(() => key)),
  };
}

async function addWords(tx: Db, items: Filed[]): Promise<void> {
  await insert(tx).run(pairsOf(items));
}

async function removeWords(tx: Db, items: Filed[]): Promise<void> {
  await remove(tx).run(pairsOf(items));
}

const holders = prepared((db) =>
  db
    .select({
      keys: sql<number[]>`(select coalesce(json_agg(key order by key desc), '[]') from (
        select key from unnest(string_to_array(asked.tokens, ' ')) one (token), lateral (
          select key from ${postings} held where held.token = one.token order by key desc limit ${arg("limit")}) latest
        order by key desc limit ${arg("limit")}) merged)`,
    })
    .from(sql`unnest(${arg("asked")}::text[]) with ordinality asked (tokens, place)`)
    .orderBy(sql`asked.place`),
);

async function keysWith(db: Db, shelves: number[], terms: string[], limit: number): Promise<number[][]> {
  const asked = terms.map((term) => shelves.map((shelf) => tokensOf(shelf, ` ${term} `)).join(" "));
  return (await holders(db).all({ asked, limit })).map(({ keys }) => keys);
}

const holdersOfBoth = prepared((db) =>
  db
    .select({ key: sql<number>`held.key` })
    .from(sql`unnest(${arg("ones")}::text[], ${arg("others")}::text[]) pair (one, other)
      join ${postings} held on held.token = pair.one
      join ${postings} too on too.token = pair.other and too.key = held.key`)
    .orderBy(sql`held.key desc`)
    .limit(arg("limit")),
);

async function keysWithBoth(db: Db, shelves: number[], terms: [string, string], limit: number): Promise<number[]> {
  const [ones, others] = terms.map((term) => shelves.map((shelf) => tokensOf(shelf, ` ${term} `)));
  return (await holdersOfBoth(db).all({ ones, others, limit })).map(({ key }) => key);
}

const following = prepared((db) =>
  db
    .selectDistinct({ key: sql<number>`key` })
    .from(sql`unnest(${arg("tokens")}::text[]) one (token), lateral (select key from ${postings} held
      where held.token = one.token and key > ${arg("after")} order by key limit ${arg("limit")}) next`)
    .orderBy(sql`key`)
    .limit(arg("limit")),
);

async function keysAfter(db: Db, shelf: number, terms: string[], after: number, limit: number): Promise<number[]> {
  const tokens = terms.map((term) => tokensOf(shelf, ` ${term} `));
  return (await following(db).all({ tokens, after, limit })).map(({ key }) => key);
}

/** Postgres keeps its own indexes in shape. */
const tidy = async (): Promise<boolean> => false;

export const onPostgres = { addWords, removeWords, keysWith, keysWithBoth, keysAfter, tidy };
