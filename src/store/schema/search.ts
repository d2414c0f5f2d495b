import { count, index, oneOf, table, text, time } from "../kit.ts";

/**
 * A scope's part of the index, with the totals that ranking needs. The index knows a scope only by this number, so a
 * chat can change its id without being indexed again. It then has two shelves if talk under the new id came first.
 */
export const shelves = table(
  "search_shelves",
  {
    key: count().primaryKey(),
    scope: text().notNull(),
    items: count().notNull(),
    /** The sum of its items' lengths. */
    length: count().notNull(),
    /** How many of its items are written in each language. */
    en: count().notNull(),
    zh: count().notNull(),
    /** The lowest and highest keys that its items have ever had. */
    firstItem: count().notNull(),
    lastItem: count().notNull(),
    /** Items with a higher key still lack a vector. */
    embeddedTo: count().notNull().default(0),
    /** Embedding rests until then, after a failure or for a budget's sake. */
    embedAfter: time().notNull().default(0),
  },
  (row) => [index("search_shelves_by_scope").on(row.scope), index("search_shelves_by_last").on(row.lastItem)],
);

/** One row for each message or fact that can be found. A key is never used twice. */
export const indexed = table("search_items", {
  key: count().primaryKey(),
  id: text().notNull().unique(),
  shelf: count().notNull(),
  kind: oneOf<"message" | "fact">().notNull(),
  time: time().notNull(),
  /** Its terms and marks, with a space on either side of each. Exactly these must be taken out to forget it. */
  terms: text().notNull(),
  /** In words, of which a Chinese character is about half. */
  length: count().notNull(),
  language: oneOf<"en" | "zh">(),
});

/** An item's embedding, under the item's key. Apart from `sketches`, so that scanning those reads little. */
export const vectors = table("search_vectors", { key: count().primaryKey(), vector: text().notNull() });

/** The signs of each vector. The index holds every column, so a shelf's sketches lie together on disk. */
export const sketches = table(
  "search_sketches",
  { key: count().primaryKey(), shelf: count().notNull(), sketch: text().notNull() },
  (row) => [index("search_sketches_by_shelf").on(row.shelf, row.key, row.sketch)],
);
