import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { RemoteCallback } from "drizzle-orm/sqlite-proxy";
import pg from "pg";
import { MINUTE } from "../../core/clock.ts";
import type { SetupError } from "../../core/errors.ts";
import type { Db, Outage } from "../db.ts";
import { queriesThrough } from "../driver.ts";
import type { Peers } from "../peers.ts";
import { insertAll } from "./bulk.ts";
import { isFault, poolOf, SCHEMA, SETTINGS, types } from "./connection.ts";
import { type Translated, translate, valuesFor } from "./dialect.ts";
import { ALIVE, BEGIN, SERVING } from "./locks.ts";
import { peersOf } from "./peers.ts";
import { Session } from "./session.ts";

const READERS = 4;
/** Each is parsed once on each connection. Later ones are parsed whenever they run. */
const MOST_PREPARED = 500;

export interface PostgresStore {
  db: Db;
  peers: Peers;
  /** Lends the connection on which `db`'s transactions run. Use it only inside one. */
  withWriter<T>(work: (writer: pg.Client) => Promise<T>): Promise<T>;
  /** Resolves if this process loses its lock. It can then write nothing more, and must end. */
  lost: Promise<SetupError>;
  /** Joins the workers, or keeps them all out. False if whoever is there already stands in the way. */
  serve(how: "together" | "alone"): Promise<boolean>;
  /** Marks as lost the model calls whose process has died. They stay charged in full. */
  writeOffCalls(): Promise<void>;
  close(): Promise<void>;
}

type Send = (query: pg.QueryArrayConfig) => Promise<unknown[][]>;

/** Opens the database, and sets it up or upgrades it if need be. */
export async function openPostgres(url: string): Promise<PostgresStore> {
  const session = await Session.open(url);
  const pool = poolOf(url, {
    max: READERS,
    types,
    query_timeout: 10 * MINUTE,
    onConnect: (client) => client.query(SETTINGS),
  });

  const statements = new Map<string, Translated & { name?: string }>();
  const through =
    (send: Send): RemoteCallback =>
    async (query, params, method) => {
      const statement = statements.get(query) ?? translate(query);
      if (!statements.has(query) && statements.size < MOST_PREPARED)
        statements.set(query, Object.assign(statement, { name: `query ${statements.size}` }));
      const rows = await send({ ...statement, values: valuesFor(statement, params), rowMode: "array" });
      return { rows: method === "get" ? (rows[0] as unknown[]) : rows };
    };

  /** A step that failed for want of Postgres would be recorded as failed, where it should only run again. */
  const read: Send = async (query) => {
    for (let tries = 1; ; tries++) {
      if (session.over) throw session.over;
      try {
        return (await pool.query(query)).rows;
      } catch (error) {
        if (!isFault(error)) throw error;
        if (tries > 1) throw session.lose(error);
      }
    }
  };
  const send = (text: string, values?: unknown[]) => session.send({ text, values, rowMode: "array" });
  const [reading, writing] = [through(read), through((query) => session.send(query))];
  const outage = (): Outage | undefined =>
    session.over && { message: session.over.message, over: new Promise(() => {}) };

  let committed: (() => void)[] = [];
  const tx: Db = Object.assign(queriesThrough(writing), {
    kind: "postgres" as const,
    atomically: <T>(work: (tx: Db) => Promise<T>) => work(tx),
    afterCommit: (action: () => void) => void committed.push(action),
    insertAll: <Row extends Record<string, unknown>>(table: SQLiteTable, rows: Row[]) => insertAll(send, table, rows),
    scrub: () => Promise.reject(new Error("A transaction cannot scrub: what it deleted is not yet committed.")),
    outage,
  });

  const atomically = <T>(work: (tx: Db) => Promise<T>): Promise<T> =>
    session.inTurn(async () => {
      committed = [];
      let result: T;
      try {
        await send(BEGIN);
        result = await work(tx);
        // After a failed query, whose error `work` may have caught, COMMIT alone would roll back and report nothing.
        await send("SELECT; COMMIT");
      } catch (error) {
        if (!session.over) await send("ROLLBACK");
        throw error;
      }
      for (const action of committed) action();
      return result;
    });

  const db: Db = Object.assign(
    queriesThrough((query, ...rest) =>
      query.startsWith("select") ? reading(query, ...rest) : atomically(() => writing(query, ...rest)),
    ),
    {
      kind: "postgres" as const,
      atomically,
      afterCommit: (action: () => void) => action(),
      insertAll: ((table, rows) => atomically((within) => within.insertAll(table, rows))) as Db["insertAll"],
      async scrub() {
        const { rows } = await pool.query(`SELECT tablename FROM pg_tables WHERE schemaname = '${SCHEMA}'`);
        await pool.query(`VACUUM (SKIP_LOCKED, TRUNCATE false) ${rows.map(({ tablename }) => `"${tablename}"`)}`);
      },
      outage,
    },
  );

  let closed: Promise<void> | undefined;
  return {
    db,
    peers: await peersOf(session, pool),
    withWriter: (work) =>
      work(session.client).catch((error) => {
        // Any other error is the borrower's own. A broken connection ends the session by itself.
        throw error instanceof pg.DatabaseError && isFault(error) ? session.lose(error) : error;
      }),
    lost: session.lost,
    serve: async (how) =>
      (await session.query(`SELECT pg_try_advisory_lock${how === "alone" ? "" : "_shared"}(${SERVING})`))[0]?.[0] ===
      true,
    async writeOffCalls() {
      const orphaned = `outcome = 'pending' AND worker NOT IN (${ALIVE})`;
      if ((await read({ text: `SELECT FROM model_calls WHERE ${orphaned}`, rowMode: "array" })).length > 0)
        await atomically(() => send(`UPDATE model_calls SET outcome = 'lost' WHERE ${orphaned}`));
    },
    close() {
      // The pool waits for its queries, which a server that has vanished never answers.
      closed ??= session.close().then(() => void pool.end());
      return closed;
    },
  };
}
