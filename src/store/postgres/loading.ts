import Sqlite from "better-sqlite3";
import { getTableColumns, getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { SetupError } from "../../core/errors.ts";
import { rowsIn } from "../counting.ts";
import type { Db } from "../db.ts";
import { TABLES } from "../tables.ts";

const BATCH = { rows: 2000, characters: 4_000_000 };

/** The names of the tables that hold anything. */
export async function tablesInUse(db: Db): Promise<string[]> {
  const used = [];
  for (const table of TABLES) if ((await rowsIn(db, table)) > 0) used.push(getTableName(table));
  return used;
}

/**
 * Copies every table of a SQLite database in the current format, and returns how many rows each has on both sides.
 * `copied` hears of each batch.
 */
export async function copyTables(
  file: string,
  tx: Db,
  copied: (table: SQLiteTable, rows: unknown[]) => Promise<void>,
): Promise<Map<string, number>> {
  const sqlite = new Sqlite(file, { readonly: true });
  const counts = new Map<string, number>();
  try {
    for (const table of TABLES) {
      const name = getTableName(table);
      for (const rows of batchesOf(sqlite, table)) await copied(table, await tx.insertAll(table, rows));
      const there = sqlite.prepare(`SELECT count(*) FROM ${name}`).pluck().get();
      const here = await rowsIn(tx, table);
      if (there !== here) throw new SetupError(`The backup has ${there} rows in ${name}, but Postgres took ${here}.`);
      counts.set(name, here);
    }
    return counts;
  } finally {
    sqlite.close();
  }
}

function* batchesOf(sqlite: Sqlite.Database, table: SQLiteTable): Iterable<Record<string, unknown>[]> {
  const columns = Object.entries(getTableColumns(table));
  const names = columns.map(([, column]) => `"${toSnakeCase(column.name)}"`);
  const all = sqlite.prepare<[], unknown[]>(`SELECT ${names} FROM ${getTableName(table)} ORDER BY rowid`).raw();
  let [batch, characters] = [[] as Record<string, unknown>[], 0];
  for (const values of all.iterate()) {
    const fields = columns.map(([field, column], at) => [
      field,
      values[at] === null ? null : column.mapFromDriverValue(values[at]),
    ]);
    characters += values.join().length;
    if (batch.push(Object.fromEntries(fields)) < BATCH.rows && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  yield batch;
}
