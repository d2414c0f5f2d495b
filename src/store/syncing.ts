import { type FileHandle, open } from "node:fs/promises";
import Sqlite from "better-sqlite3";
import { messageOf } from "../core/errors.ts";
import type { Outages } from "./outages.ts";

/**
 * Makes what has been committed survive a power cut, by syncing the write-ahead log. That is all that
 * `synchronous = FULL` adds to a commit, but it would hold up every chat while the disk works.
 */
export function syncerOf(sqlite: Sqlite.Database, outages: Outages): { sync(): Promise<void>; close(): Promise<void> } {
  // SQLite follows a symbolic link, and keeps the log beside the file itself.
  const file = sqlite.prepare("SELECT file FROM pragma_database_list WHERE name = 'main'").pluck().get();
  // The log lasts as long as the connection. SQLite keeps no lock on it that closing this handle would drop.
  let log: Promise<FileHandle> | undefined;
  return {
    async sync() {
      if (sqlite.memory) return;
      log ??= open(`${file}-wal`, "r+").catch((error) => {
        log = undefined;
        throw error;
      });
      await (await log).datasync().catch((error) =>
        // The same fault as if SQLite itself had been syncing.
        outages.write(() => {
          throw new Sqlite.SqliteError(messageOf(error), "SQLITE_IOERR_FSYNC");
        }),
      );
    },
    close: async () => (await log)?.close(),
  };
}
