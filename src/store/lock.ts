import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SetupError } from "../core/errors.ts";

/**
 * Claims a data folder for this process, and returns the way to release it. The claim is the operating system's
 * lock on an empty SQLite file, so it ends with the process however that dies, and is never stale.
 */
export function lockFolder(folder: string): () => void {
  const pidFile = join(folder, "samovar.pid");
  const lock = new Sqlite(join(folder, "samovar.lock"), { timeout: 300 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (!(error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY")) throw error;
    const pid = readFileSync(pidFile, { encoding: "utf8", flag: "a+" }).trim();
    throw new SetupError(
      `Another Samovar (process ${pid}) is already running on ${folder}. Stop it, or set SAMOVAR_HOME to another folder.`,
    );
  }
  writeFileSync(pidFile, `${process.pid}\n`);
  return () => lock.close();
}
