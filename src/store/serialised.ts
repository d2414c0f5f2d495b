import type Sqlite from "better-sqlite3";
import { getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { RemoteCallback } from "drizzle-orm/sqlite-proxy";
import { MIB } from "../core/bytes.ts";
import { Commits } from "./commits.ts";
import { args, type Db } from "./db.ts";
import { binderOf, queriesThrough } from "./driver.ts";
import { Outages, type Outlasting } from "./outages.ts";
import { statementsOf } from "./statements.ts";
import { syncerOf } from "./syncing.ts";

/** How much must fit on the disk for an outage to be over. */
const ROOM = MIB;

export interface Store {
  db: Db;
  /** From now on, a write that fails for a full disk or the like begins an outage. */
  outlastOutages(outlasting: Outlasting): void;
  close(): Promise<void>;
}

/** Changes nothing, but `secure_delete` writes out every page that it frees. */
function tryWriting(sqlite: Sqlite.Database): void {
  const patience = sqlite.pragma("busy_timeout", { simple: true });
  sqlite.pragma("busy_timeout = 0");
  try {
    sqlite.transaction(() => {
      sqlite.exec(`INSERT INTO named_values VALUES ('room', zeroblob(${ROOM}))`);
      sqlite.exec("DELETE FROM named_values WHERE name = 'room'");
    })();
  } finally {
    sqlite.pragma(`busy_timeout = ${patience}`);
  }
}

/** Deleted rows are overwritten in the new versions of their pages, but the write-ahead log still has the old ones. */
function emptyLog(sqlite: Sqlite.Database): void {
  const busy = sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true });
  if (busy) throw new Error("Another process is reading the database, so its log could not be emptied.");
}

/** One connection serves everyone, so a transaction keeps it to itself, and other queries wait their turn. */
export function serialised(sqlite: Sqlite.Database): Store {
  const statement = statementsOf(sqlite);
  const outages = new Outages(sqlite.name, () => commits.between(() => tryWriting(sqlite)));
  const commits: Commits = new Commits(sqlite, statement, outages);
  const syncer = syncerOf(sqlite, outages);

  function resultOf(...[text, params, method]: Parameters<RemoteCallback>): { rows: unknown[] } {
    const query = statement(text);
    if (method === "run") return { rows: [query.run(params)] };
    return { rows: method === "get" ? (query.get(params) as unknown[]) : query.all(params) };
  }
  const within: RemoteCallback = async (...query) =>
    statement(query[0]).readonly ? resultOf(...query) : outages.write(() => resultOf(...query));
  const alone: RemoteCallback = (...query) =>
    statement(query[0]).readonly
      ? commits.between(() => resultOf(...query))
      : commits.atomically(() => within(...query));

  const inserts = new Map<string, { text: string; bind: ReturnType<typeof binderOf> }>();
  function insertOf(table: SQLiteTable, fields: string[]) {
    const key = `${getTableName(table)} ${fields}`;
    const known = inserts.get(key);
    if (known) return known;
    const { sql: text, params } = tx
      .insert(table)
      .values(args(...fields))
      .onConflictDoNothing()
      .toSQL();
    const made = { text, bind: binderOf(params) };
    inserts.set(key, made);
    return made;
  }

  const tx: Db = Object.assign(queriesThrough(within), {
    kind: "sqlite" as const,
    atomically: <T>(work: (tx: Db) => Promise<T>) => work(tx),
    afterCommit: (action: () => void) => commits.afterCommit(action),
    async insertAll<Row extends Record<string, unknown>>(table: SQLiteTable, rows: Row[]) {
      if (!rows[0]) return [];
      const { text, bind } = insertOf(table, Object.keys(rows[0]));
      const insert = statement(text);
      return outages.write(() => rows.filter((row) => insert.run(bind(row)).changes > 0));
    },
    scrub: () => Promise.reject(new Error("A transaction cannot scrub: what it deleted is not yet committed.")),
    outage: () => outages.current,
  });

  const db: Db = Object.assign(queriesThrough(alone), {
    kind: "sqlite" as const,
    async atomically<T>(work: (tx: Db) => Promise<T>, options?: { synced: boolean }) {
      const result = await commits.atomically(async () => work(tx));
      if (options?.synced) await syncer.sync();
      return result;
    },
    afterCommit: (action: () => void) => action(),
    insertAll: ((table, rows) => db.atomically((within) => within.insertAll(table, rows))) as Db["insertAll"],
    scrub: () => commits.between(() => outages.write(() => emptyLog(sqlite))),
    outage: () => outages.current,
  });
  return {
    db,
    outlastOutages: (outlasting) => outages.outlast(outlasting),
    async close() {
      outages.close();
      await commits.idle();
      await syncer.close();
      sqlite.close();
    },
  };
}
