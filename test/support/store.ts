import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openSqlite } from "../../src/store/sqlite.ts";
import { newDatabase, psql } from "./postgres.ts";

/** `npm run test:cluster` sets this to a server that it has started. */
const SERVER = process.env.SAMOVAR_TEST_POSTGRES;
export const ON_POSTGRES = SERVER !== undefined;

/** A folder that is removed when the test ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "samovar-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A real, empty database that is closed when the test ends. */
export function tempDb(home = tempFolder()) {
  const store = openSqlite(join(home, "samovar.db"));
  onTestFinished(store.close);
  return store.db;
}

/** The address of a Postgres database that is dropped when the test ends. By default it has the tables, and no rows. */
export function tempPostgres(options = "TEMPLATE ready") {
  const url = newDatabase(SERVER, options);
  onTestFinished(() => void psql(SERVER, `DROP DATABASE ${new URL(url).pathname.slice(1)} WITH (FORCE)`));
  return url;
}

/** Like `tempDb`, but on Postgres in `npm run test:cluster`. */
export async function eitherDb(home?: string) {
  if (!ON_POSTGRES) return tempDb(home);
  const store = await (await import("../../src/store/postgres/store.ts")).openPostgres(tempPostgres());
  onTestFinished(store.close);
  return store.db;
}
