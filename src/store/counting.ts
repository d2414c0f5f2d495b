import { and, count, type SQL } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "./db.ts";

/** How many rows meet all of the conditions. */
export async function rowsIn(db: Db, table: SQLiteTable, ...conditions: (SQL | undefined)[]): Promise<number> {
  const counted = await db
    .select({ rows: count() })
    .from(table)
    .where(and(...conditions))
    .get();
  return counted?.rows ?? 0;
}
