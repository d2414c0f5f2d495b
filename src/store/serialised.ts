import type Sqlite from "better-sqlite3";
import { is, Param, Placeholder } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { RemoteCallback } from "drizzle-orm/sqlite-proxy";
import { args, type Db, queriesThrough } from "./db.ts";
import { Outages, type Outlasting } from "./outages.ts";

const MOST_CACHED_STATEMENTS = 500;
/** How much must fit on the disk for an outage to be over. */
const ROOM = 1024 * 1024;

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

/** Drizzle works this out anew for every value of every row. */
function readerOf(param: unknown): (row: Record<string, unknown>) => unknown {
  if (!is(param, Param) || !is(param.value, Placeholder)) return () => param;
  const { name } = param.value;
  return (row) => param.encoder.mapToDriverValue(row[name]);
}

/** One connection serves everyone, so a transaction keeps it to itself, and other queries wait their turn. */
export function serialised(sqlite: Sqlite.Database): Store {
  const outages = new Outages(sqlite.name, () => inTurn(async () => tryWriting(sqlite)));
  const statements = new Map<string, Sqlite.Statement>();
  const statement = (text: string): Sqlite.Statement => {
    if (statements.size > MOST_CACHED_STATEMENTS) statements.clear();
    // SQLite compiles a statement anew each time that a bare `limit ?` is bound.
    const compiled = statements.get(text) ?? sqlite.prepare(text.replaceAll("limit ?", "limit +?"));
    statements.set(text, compiled);
    return compiled;
  };
  const execute: RemoteCallback = async (text, params, method) => {
    const query = statement(text);
    const rows = (): unknown[] => {
      if (method === "run") return [query.run(params)];
      return method === "get" ? (query.raw().get(params) as unknown[]) : query.raw().all(params);
    };
    return { rows: query.readonly ? rows() : outages.write(rows) };
  };

  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  };

  let committed: (() => void)[] = [];
  const tx: Db = Object.assign(queriesThrough(execute), {
    kind: "sqlite" as const,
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
      return outages.write(() => rows.filter((row) => insert.run(readers.map((read) => read(row))).changes > 0));
    },
    scrub: () => Promise.reject(new Error("A transaction cannot scrub: what it deleted is not yet committed.")),
    outage: () => outages.current,
  });

  async function transaction<T>(work: (tx: Db) => Promise<T>, synced: boolean): Promise<T> {
    committed = [];
    if (synced) sqlite.exec("PRAGMA synchronous = FULL");
    try {
      outages.write(() => statement("BEGIN IMMEDIATE").run());
      const result = await work(tx);
      outages.write(() => statement("COMMIT").run());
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
      kind: "sqlite" as const,
      atomically: <T>(work: (tx: Db) => Promise<T>, options?: { synced: boolean }) =>
        inTurn(() => transaction(work, options?.synced ?? false)),
      afterCommit: (action: () => void) => action(),
      insertAll: ((table, rows) => db.atomically((within) => within.insertAll(table, rows))) as Db["insertAll"],
      scrub: () => inTurn(async () => outages.write(() => emptyLog(sqlite))),
      outage: () => outages.current,
    },
  );
  return {
    db,
    outlastOutages: (outlasting) => outages.outlast(outlasting),
    close() {
      outages.close();
      return inTurn(async () => void sqlite.close());
    },
  };
}
