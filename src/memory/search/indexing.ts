import { eq, max, sql } from "drizzle-orm";
import { chunked } from "../../core/lists.ts";
import { arg, type Db, prepared } from "../../store/db.ts";
import { among, list } from "../../store/lists.ts";
import { indexed, shelves, sketches, vectors } from "../../store/schema/search.ts";
import { documentOf, type Item } from "./document.ts";
import { wordIndex } from "./word-index.ts";

export type { Item } from "./document.ts";

type Row = typeof indexed.$inferSelect;

/** Bounds the memory that one call takes. */
const BATCH = 5000;

const highestKey = prepared((db) => db.select({ key: max(shelves.lastItem) }).from(shelves));
const shelfOf = prepared((db) =>
  db
    .select({ key: shelves.key })
    .from(shelves)
    .where(eq(shelves.scope, arg("scope"))),
);
const itemsWithIds = prepared((db) => db.select().from(indexed).where(among(indexed.id, "ids")));
const deletions = [indexed, vectors, sketches].map((table) =>
  prepared((db) => db.delete(table).where(among(table.key, "keys"))),
);
const addToShelf = prepared((db) =>
  db
    .update(shelves)
    .set({
      items: sql`${shelves.items} + ${arg("items")}`,
      length: sql`${shelves.length} + ${arg("length")}`,
      en: sql`${shelves.en} + ${arg("en")}`,
      zh: sql`${shelves.zh} + ${arg("zh")}`,
      lastItem: sql`case when ${shelves.lastItem} < ${arg("last")} then ${arg("last")} else ${shelves.lastItem} end`,
    })
    .where(eq(shelves.key, arg("shelf"))),
);

const keysWithIds = prepared((db) => db.select({ key: indexed.key }).from(indexed).where(among(indexed.id, "ids")));

/** Keys count up from 1, so this is also how many items have ever been indexed. */
export const lastKey = async (db: Db): Promise<number> => (await highestKey(db).get())?.key ?? 0;

/** What the index calls those of some items that it has. */
export const keysOf = async (db: Db, ids: Iterable<string>): Promise<number[]> =>
  (await keysWithIds(db).all({ ids: list(ids) })).map(({ key }) => key);

/** Makes items findable. One whose id is indexed already takes the place of the old. */
export const indexItems = (db: Db, items: Item[]): Promise<void> =>
  db.atomically(async (tx) => {
    for (const batch of chunked(items, BATCH)) {
      const byId = new Map(batch.map((item) => [item.id, item]));
      await unindexItems(tx, [...byId.keys()]);
      let key = await lastKey(tx);
      const opened = new Map<string, number>();
      const rows: Row[] = [];
      for (const item of byId.values()) {
        const shelf = opened.get(item.scope) ?? (await openShelf(tx, item.scope, key + 1));
        opened.set(item.scope, shelf);
        const { terms, length, language } = documentOf(item);
        rows.push({ key: ++key, id: item.id, shelf, kind: item.kind, time: item.time, terms, length, language });
      }
      await tx.insertAll(indexed, rows);
      await recount(tx, rows, 1);
      await wordIndex(tx).addWords(tx, rows);
    }
  });

/** Takes out the words and vectors of items. An id that is not indexed is passed over. */
export const unindexItems = (db: Db, ids: string[]): Promise<void> =>
  db.atomically(async (tx) => {
    for (const batch of chunked(ids, BATCH)) {
      const rows = await itemsWithIds(tx).all({ ids: list(batch) });
      if (rows.length === 0) continue;
      for (const deletion of deletions) await deletion(tx).run({ keys: list(rows.map(({ key }) => key)) });
      await recount(tx, rows, -1);
      await wordIndex(tx).removeWords(tx, rows);
    }
  });

async function openShelf(tx: Db, scope: string, firstItem: number): Promise<number> {
  const known = await shelfOf(tx).get({ scope });
  if (known) return known.key;
  const [last] = await tx.select({ key: max(shelves.key) }).from(shelves);
  const key = (last?.key ?? 0) + 1;
  await tx.insert(shelves).values({ key, scope, items: 0, length: 0, en: 0, zh: 0, firstItem, lastItem: firstItem });
  return key;
}

async function recount(tx: Db, rows: Row[], sign: 1 | -1): Promise<void> {
  const changes = new Map<number, Record<"shelf" | "items" | "length" | "en" | "zh" | "last", number>>();
  for (const { shelf, key, length, language } of rows) {
    const change = changes.get(shelf) ?? { shelf, items: 0, length: 0, en: 0, zh: 0, last: 0 };
    changes.set(shelf, change);
    change.items += sign;
    change.length += sign * length;
    change.last = Math.max(change.last, key);
    if (language) change[language] += sign;
  }
  for (const change of changes.values()) await addToShelf(tx).run(change);
}
