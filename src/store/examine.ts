import { existsSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { checkStructure, formatOf, newestFormat, unreadable } from "./format.ts";
import { databaseIn } from "./sqlite.ts";

export interface Examined {
  /** Beside the format that this release writes. */
  format: "older" | "current" | "newer";
  owners: string[];
  /** The enabled ones. */
  groups: { id: string; title: string }[];
  /** How many are running, on Postgres. */
  workers?: number;
}

/** Reads a data folder's database, if it has one, and changes nothing. Looking for damage reads the whole file. */
export function examine(home: string, { forDamage = false } = {}): Examined | undefined {
  const file = databaseIn(home);
  if (!existsSync(file)) return undefined;
  const newest = newestFormat();
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(file, { readonly: true });
    if (forDamage) checkStructure(sqlite, "quick_check");
    const format = formatOf(sqlite);
    if (format === 0 || format > newest) return { format: format ? "newer" : "older", owners: [], groups: [] };
    return {
      format: format < newest ? "older" : "current",
      owners: sqlite.prepare<[], string>("SELECT name FROM people WHERE role = 'owner'").pluck().all(),
      groups: sqlite
        .prepare<[], Examined["groups"][0]>("SELECT id, title FROM chats WHERE type = 'group' AND status = 'enabled'")
        .all(),
    };
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    sqlite?.close();
  }
}
