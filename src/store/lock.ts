import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf, SetupError } from "../core/errors.ts";
import { PRIVATE } from "../core/files.ts";

const lockIn = (folder: string): string => join(folder, "samovar.lock");
const pidIn = (folder: string): string => join(folder, "samovar.pid");

/**
 * Claims a data folder for this process, and returns the way to release it. The claim is the operating system's
 * lock on an empty SQLite file, so it ends with the process however that dies, and is never stale. `fix` is what
 * to say if another process has it.
 */
export function lockFolder(folder: string, fix: string): () => void {
  const lockFile = lockIn(folder);
  // Only if it is missing: closing a file drops every lock that the process has on it.
  if (!existsSync(lockFile)) writeFileSync(lockFile, "", { flag: "a", mode: PRIVATE.file });
  const lock = new Sqlite(lockFile, { timeout: 300 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    writeFileSync(pidIn(folder), `${process.pid}\n`, { mode: PRIVATE.file });
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    const pid = readFileSync(pidIn(folder), { encoding: "utf8", flag: "a+" }).trim();
    throw new SetupError(`Another Samovar (process ${pid}) is already running on ${folder}. ${fix}`);
  }
}

/** The id of the process that has claimed a data folder, if one has. The id alone may be that of a dead process. */
export function holderOf(home: string): string | undefined {
  const file = lockIn(home);
  if (!existsSync(file)) return undefined;
  const lock = new Sqlite(file, { readonly: true, timeout: 0 });
  try {
    lock.pragma("schema_version");
    return undefined;
  } catch (error) {
    if (!isBusy(error)) throw error;
    return readFileSync(pidIn(home), "utf8").trim();
  } finally {
    lock.close();
  }
}

/** Asks after its process, since trying its lock could keep it from starting. */
export function botRunsIn(home: string): boolean {
  try {
    const pid = Number(readFileSync(pidIn(home), "utf8"));
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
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
