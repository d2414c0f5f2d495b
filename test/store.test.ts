import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { getTableName } from "drizzle-orm";
import { expect, it } from "vitest";
import { BY_CHAT, BY_SCOPE } from "../src/people/moving.ts";
import { openSqlite } from "../src/store/sqlite.ts";
import { readValue, writeValue } from "../src/store/values.ts";
import { eitherDb, tempFolder } from "./support/store.ts";
import { query } from "./support/team.ts";

it("loses none of fifty increments made at once", async () => {
  const db = await eitherDb();
  const increment = () =>
    db.atomically(async (tx) => writeValue(tx, "n", String(Number((await readValue(tx, "n")) ?? 0) + 1)));
  await Promise.all(Array.from({ length: 50 }, increment));
  expect(await readValue(db, "n")).toBe("50");
});

it("shows nobody a transaction that is then rolled back", async () => {
  const db = await eitherDb();
  const committed = [];
  const failing = db.atomically(async (tx) => {
    await writeValue(tx, "n", "1");
    tx.afterCommit(() => committed.push("n"));
    throw new Error("undo");
  });
  const read = readValue(db, "n");
  await expect(failing).rejects.toThrow("undo");
  expect([await read, committed]).toEqual([undefined, []]);
});

it("refuses a database from a newer release, and leaves it as it is", async () => {
  const file = join(tempFolder(), "samovar.db");
  await openSqlite(file).close();
  new Sqlite(file).exec("pragma user_version = 999").close();
  const before = readFileSync(file);
  expect(() => openSqlite(file)).toThrow("written by a newer Samovar");
  expect(readFileSync(file).equals(before)).toBe(true);
});

it("moves every table that files rows under a chat", async () => {
  const home = tempFolder();
  await openSqlite(join(home, "samovar.db")).close();
  const having = (column) =>
    query(
      home,
      "select t.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table' and c.name = ?",
      column,
    )
      .map(({ name }) => name)
      .sort();
  // The old chat's posts are dropped, since the new chat cannot edit them.
  expect([...BY_CHAT.map(getTableName), "posts"].sort()).toEqual(having("chat"));
  expect(BY_SCOPE.map(getTableName).sort()).toEqual(having("scope"));
});
