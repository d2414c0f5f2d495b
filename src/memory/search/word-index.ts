import type { Db } from "../../store/db.ts";
import { onSqlite } from "./fts5.ts";
import { onPostgres } from "./postings.ts";
import type { Filed } from "./tokens.ts";

/** Says which items hold a term. It is all of search that differs between the databases. */
interface WordIndex {
  addWords(tx: Db, items: Filed[]): Promise<void>;
  /** The items must be just as they were added. */
  removeWords(tx: Db, items: Filed[]): Promise<void>;
  /** For each term, the keys of the last `limit` items on some shelves that hold it, highest first. */
  keysWith(db: Db, shelves: number[], terms: string[], limit: number): Promise<number[][]>;
  /** The same for the items that hold both of two terms. */
  keysWithBoth(db: Db, shelves: number[], terms: [string, string], limit: number): Promise<number[]>;
  /** Does a little towards making lookups quicker, and says whether there is more to do. */
  tidy(tx: Db, beginning: boolean): Promise<boolean>;
  /** The first `limit` keys above `after` of the items on a shelf that hold any of some terms. */
  keysAfter(db: Db, shelf: number, terms: string[], after: number, limit: number): Promise<number[]>;
}

export const wordIndex = ({ kind }: Db): WordIndex => (kind === "postgres" ? onPostgres : onSqlite);
