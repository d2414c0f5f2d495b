import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { arg } from "./db.ts";

/**
 * `column` is in the list given under `name`, as made by `list`. One prepared query then serves every length.
 * postgres/dialect.ts knows this wording.
 */
export const among = (column: SQLWrapper, name: string): SQL =>
  sql`${column} in (select value from json_each(${arg(name)}))`;

export const list = (values: Iterable<string | number>): string => JSON.stringify([...values]);
