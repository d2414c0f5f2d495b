import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { messageOf, SetupError } from "../core/errors.ts";
import { SHIPPED } from "../core/package.ts";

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
  const file = join(home, "samovar.db");
  if (!existsSync(file)) return undefined;
  const newest = readMigrationFiles({ migrationsFolder: join(SHIPPED, "drizzle") }).length;
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(file, { readonly: true });
    const verdict = forDamage ? String(sqlite.pragma("quick_check(1)", { simple: true })) : "ok";
    if (verdict !== "ok") throw new Error(verdict.split("\n").at(-1));
    const format = Number(sqlite.pragma("user_version", { simple: true }));
    if (format === 0 || format > newest) return { format: format ? "newer" : "older", owners: [], groups: [] };
    return {
      format: format < newest ? "older" : "current",
      owners: sqlite.prepare<[], string>("SELECT name FROM people WHERE role = 'owner'").pluck().all(),
      groups: sqlite
        .prepare<[], Examined["groups"][0]>("SELECT id, title FROM chats WHERE type = 'group' AND status = 'enabled'")
        .all(),
    };
  } catch (error) {
    throw new SetupError(
      `The database ${file} is corrupt or unreadable (${messageOf(error)}). Load a backup with \`samovar restore FILE\`, or move it away to start afresh.`,
    );
  } finally {
    sqlite?.close();
  }
}

/** The id of the process that has claimed a data folder, if one has. The id alone may be that of a dead process. */
export function holderOf(home: string): string | undefined {
  const file = join(home, "samovar.lock");
  if (!existsSync(file)) return undefined;
  const lock = new Sqlite(file, { readonly: true, timeout: 0 });
  try {
    lock.pragma("schema_version");
    return undefined;
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY")) throw error;
    return readFileSync(join(home, "samovar.pid"), "utf8").trim();
  } finally {
    lock.close();
  }
}
