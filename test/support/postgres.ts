import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./port.ts";

const DEBIAN = "/usr/lib/postgresql";
export const PASSWORD = "p@ss of/the cluster";

/** Debian keeps the server's programs out of PATH. */
function program(name: string): string {
  const newest = existsSync(DEBIAN) ? Math.max(...readdirSync(DEBIAN).map(Number)) : undefined;
  return newest ? join(DEBIAN, String(newest), "bin", name) : name;
}

/** A Postgres of its own in a temporary folder, on loopback. As root it runs as the user postgres. */
export async function startPostgres(settings: Record<string, string> = {}) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "samovar-postgres-")), await freePort()];
  const idOf = (which) => Number(execFileSync("id", [which, "postgres"]));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (name, ...args) =>
    promisify(execFile)(program(name), ["-D", "data", ...args], {
      ...user,
      cwd: folder,
      env: { PATH: process.env.PATH },
    });

  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  // A locale that does not sort by bytes, as most servers have, shows up a column that lacks its collation.
  const locale = ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US"];
  await run("initdb", "-U", "admin", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-sync", ...locale).catch(
    (error) => {
      rmSync(folder, { recursive: true });
      throw new Error(`These tests need Postgres 15 or later, as from apt install postgresql. ${error.message}`);
    },
  );
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  writeFileSync(join(folder, "data", "postgresql.conf"), lines.join(""), { flag: "a" });

  const server = {
    url: `postgres://admin:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/postgres`,
    start: () => run("pg_ctl", "start", "-w", "-l", "log"),
    /** `immediate` is a crash. */
    stop: (mode: "fast" | "immediate" = "fast") => run("pg_ctl", "stop", "-w", "-m", mode),
    async close() {
      if (existsSync(join(folder, "data", "postmaster.pid"))) await server.stop("immediate");
      rmSync(folder, { recursive: true });
    },
  };
  await server.start();
  // The bot's user owns its database, and has no other right.
  psql(server.url, `CREATE ROLE bot LOGIN PASSWORD '${PASSWORD}'`);
  return server;
}

export const psql = (url: string, sql: string): string =>
  execFileSync(program("psql"), ["-XAtq", "-v", "ON_ERROR_STOP=1", url], {
    input: sql,
    encoding: "utf8",
    env: { PATH: process.env.PATH, PGOPTIONS: "-c search_path=samovar", PGCLIENTENCODING: "UTF8" },
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });

/** The address of a new database on a server. */
export function newDatabase(server: string, options = ""): string {
  const name = `bot_${randomUUID().slice(0, 8)}`;
  psql(server, `CREATE DATABASE ${name} OWNER bot ${options}`);
  return server.replace("admin", "bot").replace(/postgres$/, name);
}

/** As `query` on SQLite: at once, with `?` for a value, and a flag as 0 or 1. */
export function rowsAt(url: string, sql: string, ...params) {
  const literal = (value) => (typeof value === "number" ? value : `'${value.replaceAll("'", "''")}'`);
  const filled = sql.replaceAll("?", (mark) => (params.length > 0 ? literal(params.shift()) : mark));
  const rows = psql(url, `select coalesce(json_agg(found), '[]') from (${filled}) found`);
  return JSON.parse(rows, (_, value) => (typeof value === "boolean" ? Number(value) : value));
}

/** Every row of every table, DBOS's included. */
export const dumpAt = (url: string): string =>
  psql(
    url,
    `select format('table %I.%I', schemaname, tablename) from pg_tables where schemaname like 'samovar%' \\gexec`,
  );

/** Of Samovar's own tables. */
export const rowCountsAt = (url: string) =>
  Object.fromEntries(
    psql(
      url,
      `select format('select %L, count(*) from %1$I', tablename) from pg_tables
        where schemaname = 'samovar' and tablename <> 'format' order by tablename \\gexec`,
    )
      .trim()
      .split("\n")
      .map((line) => line.split("|"))
      .map(([table, rows]) => [table, Number(rows)]),
  );

/** A script for `psql`, without the lines that differ each time, or that Postgres 15 would not know. */
export const pgDump = (url: string, ...flags: string[]): string =>
  execFileSync(program("pg_dump"), ["--no-owner", "--no-privileges", ...flags, url], {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
    maxBuffer: 2 ** 28,
  }).replaceAll(/^(?:\\(?:un)?restrict |-- Dumped |SET transaction_timeout ).*\n/gm, "");
