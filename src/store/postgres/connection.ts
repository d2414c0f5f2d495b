import pg from "pg";
import { SECOND } from "../../core/clock.ts";
import { codeOf, messageOf, SetupError } from "../../core/errors.ts";

export const SCHEMA = "samovar";

const { INT8, NUMERIC } = pg.types.builtins;

const configOf = (url: string): pg.ClientConfig => ({
  connectionString: url,
  fallback_application_name: "samovar",
  connectionTimeoutMillis: 10 * SECOND,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10 * SECOND,
});

/** As in SQLite, times, counts and sums come back as numbers. */
export const types: pg.CustomTypesConfig = {
  getTypeParser: (oid: number) => (oid === INT8 || oid === NUMERIC ? Number : pg.types.getTypeParser(oid)),
};

/** Compiling a query would take far longer than any of ours runs. */
export const SETTINGS = `SET search_path = ${SCHEMA}; SET jit = off`;

/** An error of the connection or the server, such as a shutdown or a full disk, and not of the query. */
export const isFault = (error: unknown): boolean =>
  !(error instanceof pg.DatabaseError) || /^(080|53|57P|58|25P03|25006)/.test(error.code ?? "");

/** The database and its server, with no password. */
export function nameOf(url: string): string {
  const { pathname, host, searchParams } = new URL(url);
  return `${pathname.slice(1)} on ${searchParams.get("host") ?? host}`;
}

/** Postgres is not there, or not ready. Trying again may help. */
export class Unreachable extends SetupError {}

const FIXES: Record<string, string> = {
  "28P01": "Correct the user and password in DATABASE_URL",
  "28000": "Correct the user in DATABASE_URL, or let it in through pg_hba.conf",
  "3D000": "Create the database, or correct its name in DATABASE_URL",
  "42501": "Make the user in DATABASE_URL the owner of the database",
  "53300": "Raise its max_connections",
  "25006": "Point DATABASE_URL at the primary, and not at a replica",
};

export function refusalOf(url: string, error: unknown): SetupError {
  if (error instanceof SetupError) return error;
  const code = codeOf(error) ?? "";
  const said = `The Postgres database ${nameOf(url)} cannot be used (${messageOf(error) || code}).`;
  if (/^(ECONNRE|ENOENT|57P)/.test(code) || /Connection terminated/.test(said))
    return new Unreachable(`${said} Start Postgres, or correct DATABASE_URL.`);
  return new SetupError(`${said} ${FIXES[code] ?? "Check DATABASE_URL, and the log of Postgres"}.`);
}

/** One connection. Whatever is wrong is a `SetupError`. */
export async function connect(url: string): Promise<pg.Client> {
  let client: pg.Client | undefined;
  try {
    // A server that has vanished answers nothing, not even with an error.
    client = new pg.Client({ ...configOf(url), types, query_timeout: 120 * SECOND });
    // The next query fails too, and reports it.
    client.on("error", () => {});
    await client.connect();
    const { rows } = await client.query(
      "SELECT current_setting('server_version_num')::integer / 10000 AS major, current_setting('server_encoding') AS encoding",
    );
    const [{ major, encoding }] = rows;
    if (major < 14) throw new SetupError(`DATABASE_URL names a Postgres ${major}. Samovar needs 14 or later.`);
    if (encoding !== "UTF8")
      throw new SetupError(`The database ${nameOf(url)} is in ${encoding}. Create one with ENCODING 'UTF8'.`);
    await client.query(SETTINGS);
    return client;
  } catch (error) {
    void client?.end();
    throw refusalOf(url, error);
  }
}

export function poolOf(url: string, config: pg.PoolConfig): pg.Pool {
  // Waiting for a free connection counts towards this time too.
  const pool = new pg.Pool({ ...configOf(url), connectionTimeoutMillis: 60 * SECOND, ...config });
  // A connection that breaks is dropped, and whoever was using it hears through their query.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}
