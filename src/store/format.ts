import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { messageOf, SetupError } from "../core/errors.ts";
import { SHIPPED } from "../core/package.ts";
import { isFault, unwritable } from "./outages.ts";

const migrations = (): string[] =>
  readMigrationFiles({ migrationsFolder: join(SHIPPED, "drizzle") }).map(({ sql }) => sql.join("\n"));

/** The format's version is the number of migrations applied. */
export const formatOf = (sqlite: Sqlite.Database): number => Number(sqlite.pragma("user_version", { simple: true }));

export const newestFormat = (): number => migrations().length;

export const unreadable = (file: string, error: unknown): SetupError =>
  new SetupError(
    `The database ${file} is corrupt or unreadable (${messageOf(error)}). Restore it from a backup with samovar restore, or move it away to start afresh.`,
  );

export function checkStructure(sqlite: Sqlite.Database, how: "quick_check" | "integrity_check"): void {
  const verdict = String(sqlite.pragma(`${how}(1)`, { simple: true }));
  if (verdict !== "ok") throw new Error(`the database is damaged: ${verdict.split("\n").at(-1)}`);
}

/**
 * How a database stands to this release, found without writing to it. A newer or damaged one is a `SetupError`.
 * Looking for damage reads the whole file, which `hurried` leaves out.
 */
export function inspect(file: string, { hurried = false } = {}): "empty" | "older" | "current" {
  if (!existsSync(file)) return "empty";
  // SQLite would only say that it cannot open the file, as if that were damaged.
  accessSync(file, constants.R_OK | constants.W_OK);
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(file, { readonly: true });
    const [format, newest] = [formatOf(sqlite), newestFormat()];
    if (format > newest)
      throw new SetupError(`The database ${file} was written by a newer Samovar. Upgrade to that release or later.`);
    if (!hurried) checkStructure(sqlite, "quick_check");
    return format === newest ? "current" : format === 0 ? "empty" : "older";
  } catch (error) {
    if (error instanceof SetupError) throw error;
    // Even a reader needs room, for the index of the write-ahead log.
    if (isFault(error) && /FULL|SHM|BUSY/.test(error.code)) throw unwritable(file, error);
    throw unreadable(file, error);
  } finally {
    sqlite?.close();
  }
}

/** All of the pending migrations, or none. */
export function migrate(sqlite: Sqlite.Database): void {
  const all = migrations();
  sqlite
    .transaction(() => {
      for (const migration of all.slice(formatOf(sqlite))) sqlite.exec(migration);
      sqlite.pragma(`user_version = ${all.length}`);
    })
    .immediate();
}
