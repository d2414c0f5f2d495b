import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SetupError } from "../core/errors.ts";
import { PRIVATE } from "../core/files.ts";

/**
 * Claims a data folder for this process, and returns the way to release it. The claim is the operating system's
 * lock on an empty SQLite file, so it ends with the process however that dies, and is never stale. `fix` is what
 * to say if another process has it.
 */
export function lockFolder(folder: string, fix: string): () => void {
  const lockFile = join(folder, "samovar.lock");
  const pidFile = join(folder, "samovar.pid");
  // Only if it is missing: closing a file drops every lock that the process has on it.
  if (!existsSync(lockFile)) writeFileSync(lockFile, "", { flag: "a", mode: PRIVATE.file });
  const lock = new Sqlite(lockFile, { timeout: 300 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    writeFileSync(pidFile, `${process.pid}\n`, { mode: PRIVATE.file });
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    const pid = readFileSync(pidFile, { encoding: "utf8", flag: "a+" }).trim();
    throw new SetupError(`Another Samovar (process ${pid}) is already running on ${folder}. ${fix}`);
  }
}

/** Whether any connection has a database open, as commands that take no lock do. A damaged one counts as unused. */
export function isInUse(database: string): boolean {
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(database, { fileMustExist: true, timeout: 300 });
    sqlite.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    return false;
  } catch (error) {
    return isBusy(error);
  } finally {
    sqlite?.close();
  }
}

const isBusy = (error: unknown): boolean => error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY";
