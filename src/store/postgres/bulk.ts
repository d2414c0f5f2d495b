import { getTableColumns } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { getTableConfig, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { storable } from "./dialect.ts";

type Send = (text: string, values: unknown[]) => Promise<unknown[][]>;

/** Inserts rows in one statement, and returns those that collided with no other. */
export async function insertAll<Row extends Record<string, unknown>>(
  send: Send,
  table: SQLiteTable,
  rows: Row[],
): Promise<Row[]> {
  if (!rows[0]) return [];
  const { name, primaryKeys } = getTableConfig(table);
  const given = Object.keys(rows[0]);
  const columns = Object.entries(getTableColumns(table))
    .filter(([field]) => given.includes(field))
    .map(([field, column]) => ({ field, column, name: toSnakeCase(column.name) }));
  const keys = columns.filter(
    ({ column }) => column.primary || primaryKeys[0]?.columns.some((key) => key.name === column.name),
  );
  const records = rows.map((row) =>
    Object.fromEntries(
      columns.map(({ field, column, name }) => [name, storable(column.mapToDriverValue(row[field] ?? null))]),
    ),
  );
  const namesOf = (some: typeof columns): string => some.map(({ name }) => `"${name}"`).join(", ");
  const added = await send(
    `INSERT INTO ${name} (${namesOf(columns)}) SELECT ${namesOf(columns)} FROM json_populate_recordset(null::${name}, $1)
      ON CONFLICT DO NOTHING RETURNING ${namesOf(keys)}`,
    [JSON.stringify(records)],
  );
  const fresh = new Set(added.map((key) => JSON.stringify(key)));
  return rows.filter((_, at) => fresh.delete(JSON.stringify(keys.map(({ name }) => records[at]?.[name]))));
}
