import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { is, Param, Placeholder } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { drizzle, type RemoteCallback } from "drizzle-orm/sqlite-proxy";
import { messageOf, SetupError } from "../core/errors.ts";
import { args, type Db } from "./db.ts";

const MIGRATIONS = fileURLToPath(new URL("../../drizzle", import.meta.url));
const MOST_CACHED_STATEMENTS = 500;

export interface Store {
  db: Db;
  close(): Promise<void>;
}

/**
 * Opens or creates the database and brings it up to date. A damaged or newer one is refused untouched. Looking for
 * damage reads the whole file, which `hurried` leaves out. `bulk` spends memory on writing a great deal.
 */
export function openSqlite(file: string, { hurried = false, bulk = false } = {}): Store {
  const migrations = readMigrationFiles({ migrationsFolder: MIGRATIONS }).map((migration) => migration.sql.join("\n"));
  if (existsSync(file)) inspect(file, migrations.length, hurried);
  const sqlite = new Sqlite(file);
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = NORMAL");
  // Always on, because a page that was split or freed long before a /forget would keep its copy of the text.
  sqlite.pragma("secure_delete = ON");
  if (bulk) sqlite.exec("PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 20000");
  sqlite.transaction(() => {
    const pending = migrations.slice(formatOf(sqlite));
    for (const migration of pending) sqlite.exec(migration);
    if (pending.length > 0) sqlite.pragma(`user_version = ${migrations.length}`);
  })();
  return serialised(sqlite);
}

/** The format's version is the number of migrations applied. */
const formatOf = (sqlite: Sqlite.Database): number => Number(sqlite.pragma("user_version", { simple: true }));

function inspect(file: string, newestFormat: number, hurried: boolean): void {
  let sqlite: Sqlite.Database | undefined;
  let format: number;
  try {
    sqlite = new Sqlite(file, { readonly: true });
    const verdict = hurried ? "ok" : String(sqlite.pragma("quick_check(1)", { simple: true }));
    if (verdict !== "ok") throw new Error(verdict.split("\n").at(-1));
    format = formatOf(sqlite);
  } catch (error) {
    throw new SetupError(
      `The database ${file} is corrupt or unreadable (${messageOf(error)}). Restore it from a backup, or move it away to start afresh.`,
    );
  } finally {
    sqlite?.close();
  }
  if (format > newestFormat) {
    throw new SetupError(`The database ${file} was written by a newer Samovar. Upgrade to that release or later.`);
  }
}

/** Deleted rows are overwritten in the new versions of their pages, but the write-ahead log still has the old ones. */
function emptyLog(sqlite: Sqlite.Database): void {
  const busy = sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true });
  if (busy) throw new Error("Another process is reading the database, so its log could not be emptied.");
}

const queriesThrough = (execute: RemoteCallback) => drizzle(execute, undefined, { casing: "snake_case" });

/** Drizzle works this out anew for every value of every row. */
function readerOf(param: unknown): (row: Record<string, unknown>) => unknown {
  if (!is(param, Param) || !is(param.value, Placeholder)) return () => param;
  const { name } = param.value;
  return (row) => param.encoder.mapToDriverValue(row[name]);
}

/** One connection serves everyone, so a transaction keeps it to itself, and other queries wait their turn. */
function serialised(sqlite: Sqlite.Database): Store {
  const statements = new Map<string, Sqlite.Statement>();
  const statement = (text: string): Sqlite.Statement => {
    if (statements.size > MOST_CACHED_STATEMENTS) statements.clear();
    const compiled = statements.get(text) ?? sqlite.prepare(text);
    statements.set(text, compiled);
    return compiled;
  };
  const execute: RemoteCallback = async (text, params, method) => {
    if (method === "run") return { rows: [statement(text).run(params)] };
    const query = statement(text).raw();
    return { rows: method === "get" ? (query.get(params) as unknown[]) : query.all(params) };
  };

  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  };

  let committed: (() => void)[] = [];
  const tx: Db = Object.assign(queriesThrough(execute), {
    atomically: <T>(work: (tx: Db) => Promise<T>) => work(tx),
    afterCommit: (action: () => void) => void committed.push(action),
    async insertAll<Row extends Record<string, unknown>>(table: SQLiteTable, rows: Row[]) {
      if (!rows[0]) return [];
      const query = tx
        .insert(table)
        .values(args(...Object.keys(rows[0])))
        .onConflictDoNothing()
        .toSQL();
      const [insert, readers] = [statement(query.sql), query.params.map(readerOf)];
      return rows.filter((row) => insert.run(readers.map((read) => read(row))).changes > 0);
    },
    scrub: () => Promise.reject(new Error("A transaction cannot scrub: what it deleted is not yet committed.")),
  });

  async function transaction<T>(work: (tx: Db) => Promise<T>, synced: boolean): Promise<T> {
    committed = [];
    if (synced) sqlite.exec("PRAGMA synchronous = FULL");
    try {
      statement("BEGIN IMMEDIATE").run();
      const result = await work(tx);
      statement("COMMIT").run();
      for (const action of committed) action();
      return result;
    } finally {
      if (sqlite.inTransaction) statement("ROLLBACK").run();
      if (synced) sqlite.exec("PRAGMA synchronous = NORMAL");
    }
  }

  const db: Db = Object.assign(
    queriesThrough((...query) => inTurn(() => execute(...query))),
    {
      atomically: <T>(work: (tx: Db) => Promise<T>, options?: { synced: boolean }) =>
        inTurn(() => transaction(work, options?.synced ?? false)),
      afterCommit: (action: () => void) => action(),
      insertAll: ((table, rows) => db.atomically((within) => within.insertAll(table, rows))) as Db["insertAll"],
      scrub: () => inTurn(async () => emptyLog(sqlite)),
    },
  );
  return { db, close: () => inTurn(async () => void sqlite.close()) };
}
