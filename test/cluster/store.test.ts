import { eq, getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { getTableConfig } from "drizzle-orm/sqlite-core";
import { expect, it, onTestFinished } from "vitest";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { tombstones } from "../../src/store/schema/knowledge.ts";
import { members, values } from "../../src/store/schema/people.ts";
import { TABLES } from "../../src/store/tables.ts";
import { readValue, writeValue } from "../../src/store/values.ts";
import { psql, rowsAt } from "../support/postgres.ts";
import { tempPostgres } from "../support/store.ts";

async function open(url = tempPostgres()) {
  const store = await openPostgres(url);
  onTestFinished(store.close);
  return store;
}

it("has every column and index of the schema, once three workers have set it up at the same moment", async () => {
  const url = tempPostgres("");
  await Promise.all([open(url), open(url), open(url)]);
  const typeOf = (column) =>
    column.dataType === "boolean" ? "boolean" : column.getSQLType() === "integer" ? "bigint" : "text C";
  const columns = rowsAt(
    url,
    `select concat_ws(' ', table_name, column_name, data_type, collation_name, is_nullable, (column_default is not null)::text) as line
      from information_schema.columns where table_schema = 'samovar' and column_name <> 'worker'
      and table_name not in ('format', 'search_words', 'workspace_files')`,
  );
  const indexes = rowsAt(url, "select indexdef from pg_indexes where schemaname = 'samovar'").map(({ indexdef }) =>
    indexdef.replaceAll('"', "").replace(/^CREATE (UNIQUE )?INDEX \w+ ON (?:samovar\.)?(\w+) USING btree/, "$1$2"),
  );
  const wanted = { columns: [], indexes: [] };
  for (const { name, columns, indexes, primaryKeys } of TABLES.map(getTableConfig)) {
    const index = (on, unique) =>
      wanted.indexes.push(`${unique ? "UNIQUE " : ""}${name} (${on.map((one) => toSnakeCase(one.name)).join(", ")})`);
    for (const column of columns) {
      const traits = [typeOf(column), column.notNull ? "NO" : "YES", column.default !== undefined];
      wanted.columns.push([name, toSnakeCase(column.name), ...traits].join(" "));
      if (column.primary || column.isUnique) index([column], true);
    }
    for (const key of primaryKeys) index(key.columns, true);
    for (const { config } of indexes) index(config.columns, config.unique);
  }
  expect(columns.map(({ line }) => line).sort()).toEqual(wanted.columns.sort());
  expect(wanted.indexes.filter((index) => !indexes.includes(index))).toEqual([]);
  expect(TABLES.map(getTableName)).toContain("messages");
});

it("loses none of sixty increments made at once by three workers", async () => {
  const url = tempPostgres();
  const stores = [await open(url), await open(url), await open(url)];
  const increment = (_, n) =>
    stores[n % 3].db.atomically(async (tx) => writeValue(tx, "n", String(Number((await readValue(tx, "n")) ?? 0) + 1)));
  await Promise.all(Array.from({ length: 60 }, increment));
  expect(await readValue(stores[0].db, "n")).toBe("60");
});

it("takes the text and numbers that SQLite takes", async () => {
  const { db } = await open();
  await writeValue(db, "a\0?", "half \ud83d of ? and '$1'");
  expect(await readValue(db, "a\0?")).toBe("half \ufffd of ? and '$1'");
  const row = { chat: "\0\ud83d", present: true };
  await db.insertAll(members, [{ ...row, person: "bulk", checkedAt: 1.6 }]);
  await db.insert(members).values({ ...row, person: "single", checkedAt: Number.POSITIVE_INFINITY });
  expect(await db.select().from(members).orderBy(members.person)).toEqual([
    { person: "bulk", chat: "\ufffd\ufffd", present: true, checkedAt: 2 },
    { person: "single", chat: "\ufffd\ufffd", present: true, checkedAt: Number.MAX_SAFE_INTEGER },
  ]);
});

it("says which of many rows were new", async () => {
  const { db } = await open();
  const [old, fresh] = ["1", "2"].map((post) => ({ chat: "a", post }));
  await db.insertAll(tombstones, [old]);
  expect(await db.insertAll(tombstones, [old, fresh, { ...fresh }])).toEqual([fresh]);
});

it("does not report as committed a transaction that has swallowed an error", async () => {
  const { db } = await open();
  const swallowing = db.atomically(async (tx) => {
    await writeValue(tx, "n", "1");
    await tx
      .insert(values)
      .values({ name: "n", value: "2" })
      .catch(() => {});
  });
  await expect(swallowing).rejects.toThrow("aborted");
  expect(await db.select().from(values).where(eq(values.name, "n"))).toEqual([]);
});

it("gives a duty to one worker, and lets one that has lost its lock write nothing more", async () => {
  const url = tempPostgres();
  const [first, second] = [await open(url), await open(url)];
  const remains = [];
  const adopt = () => second.peers.ifDead(first.peers.self, async () => void remains.push("adopted"));
  expect([await first.peers.claim("mail"), await second.peers.claim("mail")]).toEqual([true, false]);
  await adopt();
  expect(remains).toEqual([]);

  psql(url, `select pg_terminate_backend(${await first.withWriter(async ({ processID }) => processID)}, 5000)`);
  await expect(writeValue(first.db, "n", "1")).rejects.toThrow();
  expect((await first.lost).message).toContain("so this process stops");
  await expect(writeValue(first.db, "n", "1")).rejects.toThrow();
  await adopt();
  expect([remains, await second.peers.claim("mail"), await readValue(second.db, "n")]).toEqual([
    ["adopted"],
    true,
    undefined,
  ]);
});

it("goes on reading when only a reading connection breaks", async () => {
  const url = tempPostgres();
  const { db, withWriter } = await open(url);
  const writer = await withWriter(async (client) => client);
  await writeValue(db, "n", "1");
  await readValue(db, "n");
  const others = `datname = current_database() and pid not in (pg_backend_pid(), ${writer.processID}) and usename = 'bot'`;
  expect(psql(url, `select pg_terminate_backend(pid, 5000) from pg_stat_activity where ${others}`)).toBe("t\n");
  expect([await readValue(db, "n"), db.outage()]).toEqual(["1", undefined]);
});

it("refuses a newer database, and upgrades none under a running worker", async () => {
  const url = tempPostgres();
  await open(url);
  psql(url, "update format set version = 999");
  await expect(open(url)).rejects.toThrow("written by a newer Samovar");
  psql(url, "update format set version = 1");
  await expect(open(url)).rejects.toThrow("Stop every worker");
});
