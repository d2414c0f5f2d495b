import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SetupError } from "../core/errors.ts";
import { PRIVATE } from "../core/files.ts";
import { inspect, migrate } from "./format.ts";
import { isFault, unwritable } from "./outages.ts";
import { type Store, serialised } from "./serialised.ts";

export type { Store };

export const databaseIn = (home: string): string => join(home, "samovar.db");

export interface Opening {
  /** Does not look for damage, which means reading the whole file. */
  hurried?: boolean;
  /** Spends memory on writing a great deal. */
  bulk?: boolean;
  /** Migrates an older database. Only for whoever holds the folder's lock, and has a backup. */
  upgrade?: boolean;
}

/** Opens or creates the database. One that is damaged, or in another release's format, is refused untouched. */
export function openSqlite(file: string, { hurried = false, bulk = false, upgrade = false }: Opening = {}): Store {
  const standing = inspect(file, { hurried });
  if (standing === "older" && !upgrade) {
    throw new SetupError(
      `The database ${file} is in an older release's format. Start the bot with this release, which backs it up and upgrades it.`,
    );
  }
  // SQLite gives its other files the mode of this one.
  if (!existsSync(file)) writeFileSync(file, "", { flag: "a", mode: PRIVATE.file });
  const sqlite = new Sqlite(file);
  try {
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = NORMAL");
    // Always on, because a page that was split or freed long before a /forget would keep its copy of the text.
    sqlite.pragma("secure_delete = ON");
    // A batch of messages changes some 200 pages, so by default every fifth would wait for a checkpoint.
    sqlite.pragma("wal_autocheckpoint = 4000");
    // Or what a savepoint must be able to undo would spill into the system's temporary folder, words and all.
    sqlite.pragma("temp_store = MEMORY");
    if (bulk) sqlite.exec("PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 20000");
    if (standing !== "current") migrate(sqlite);
    return serialised(sqlite);
  } catch (error) {
    sqlite.close();
    throw isFault(error) ? unwritable(file, error) : error;
  }
}

/** An empty database that leaves nothing behind. */
export function openInMemory(): Store {
  const sqlite = new Sqlite(":memory:");
  migrate(sqlite);
  return serialised(sqlite);
}
