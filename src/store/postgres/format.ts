import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { SetupError } from "../../core/errors.ts";
import { SHIPPED } from "../../core/package.ts";
import type { Examined } from "../examine.ts";
import { connect, nameOf, refusalOf, SCHEMA } from "./connection.ts";
import { ALIVE, BEGIN, SERVERS } from "./locks.ts";

const FOLDER = join(SHIPPED, "drizzle", "postgres");
const migrations = (): string[] =>
  readdirSync(FOLDER)
    .filter((name) => name.endsWith(".sql"))
    .sort();

/** The number of migrations applied. */
async function formatOf(client: pg.Client): Promise<number> {
  const made = await client.query(`SELECT FROM pg_tables WHERE schemaname = '${SCHEMA}' AND tablename = 'format'`);
  return made.rowCount ? (await client.query("SELECT version FROM format")).rows[0].version : 0;
}

/** All of the pending migrations, or none. A failure leaves the transaction open, to end with the connection. */
export async function migrate(client: pg.Client, url: string): Promise<void> {
  const all = migrations();
  await client.query(BEGIN);
  const format = await formatOf(client);
  if (format > all.length)
    throw new SetupError(
      `The database ${nameOf(url)} was written by a newer Samovar. Upgrade to that release or later.`,
    );
  if (format < all.length && (await client.query(ALIVE)).rowCount)
    throw new SetupError(`An older Samovar is using ${nameOf(url)}. Stop every worker, and then start this release.`);
  if (format === 0) {
    await client.query(`CREATE SCHEMA IF NOT EXISTS ${SCHEMA};
      CREATE TABLE format (version integer NOT NULL); INSERT INTO format VALUES (0)`);
  }
  for (const name of all.slice(format))
    await client.query(`${readFileSync(join(FOLDER, name), "utf8")}; UPDATE format SET version = version + 1`);
  await client.query("COMMIT");
}

/** Reads the database, if Samovar has set it up, and changes nothing. */
export async function examinePostgres(url: string): Promise<Examined | undefined> {
  const client = await connect(url);
  const rows = async (query: string) => (await client.query(query)).rows;
  try {
    const format = await formatOf(client);
    const newest = migrations().length;
    if (format === 0) return undefined;
    if (format > newest) return { format: "newer", owners: [], groups: [] };
    return {
      format: format < newest ? "older" : "current",
      owners: (await rows("SELECT name FROM people WHERE role = 'owner'")).map(({ name }) => name),
      groups: await rows("SELECT id, title FROM chats WHERE type = 'group' AND status = 'enabled'"),
      workers: (await rows(`${ALIVE} AND pid IN (${SERVERS})`)).length,
    };
  } catch (error) {
    throw refusalOf(url, error);
  } finally {
    await client.end();
  }
}
