import { type Column, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";

/**
 * The database, or a transaction on it. Whoever is handed a transaction must use it for every query, since the
 * database itself waits until that transaction ends, and must not touch the network meanwhile.
 */
export interface Db extends Pick<SqliteRemoteDatabase, "select" | "selectDistinct" | "insert" | "update" | "delete"> {
  /** Queries are built the same way for both. On Postgres, other workers may be using it too. */
  readonly kind: "sqlite" | "postgres";
  /**
   * Runs `work` in a transaction, or in this one if it is one already. Every commit survives a kill. A `synced`
   * one resolves only when it would survive a power cut too.
   */
  atomically<T>(work: (tx: Db) => Promise<T>, options?: { synced: boolean }): Promise<T>;
  /**
   * Inserts rows that all have the same fields, and returns those that collided with no other. For thousands of rows it
   * is quicker than a prepared insert.
   */
  insertAll<Table extends SQLiteTable, Row extends Table["$inferInsert"]>(table: Table, rows: Row[]): Promise<Row[]>;
  /** Calls `action` once what was written so far is committed, and never if it is rolled back. */
  afterCommit(action: () => void): void;
  /**
   * Leaves no copy in SQLite's files of what has been deleted, and has Postgres vacuum. Call it outside any transaction.
   * It throws if another process is in the middle of reading SQLite, and may then be tried again.
   */
  scrub(): Promise<void>;
  /** Set while nothing can be written, as on a full disk. Writes and transactions then throw; reading goes on. */
  outage(): Outage | undefined;
}

export interface Outage {
  /** Names the cause and the fix. */
  message: string;
  over: Promise<void>;
}

/** Tries again once an outage is over: for the record of something that has happened outside, or for waiting on work. */
export async function despiteOutage<T>(db: Db, write: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      const outage = db.outage();
      if (!outage) throw error;
      await outage.over;
    }
  }
}

/** Builds a query once. Building costs more than running, so the queries on every message's way use this. */
export function prepared<Query>(build: (db: Db) => { prepare(): Query }): (db: Db) => Query {
  const built = new WeakMap<Db, Query>();
  return (db) => {
    const query = built.get(db) ?? build(db).prepare();
    built.set(db, query);
    return query;
  };
}

/** A value that a prepared query is given when it runs. */
export const arg = sql.placeholder;

/** `{ name: arg("name"), … }`, for the values of a prepared insert. */
export const args = <Name extends string>(...names: Name[]): Record<Name, Placeholder> =>
  Object.fromEntries(names.map((name): [string, Placeholder] => [name, arg(name)])) as Record<Name, Placeholder>;

/** The same for a prepared update. */
export const changes = <Name extends string>(
  table: Record<NoInfer<Name>, Column>,
  ...names: Name[]
): Record<Name, SQL> =>
  Object.fromEntries(names.map((name) => [name, sql`${sql.param(arg(name), table[name])}`])) as Record<Name, SQL>;
