import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { getTableName } from "drizzle-orm";
import { expect, it, onTestFinished } from "vitest";
import { BY_CHAT, BY_SCOPE } from "../src/people/moving.ts";
import { migrate } from "../src/store/format.ts";
import { serialised } from "../src/store/serialised.ts";
import { openSqlite } from "../src/store/sqlite.ts";
import { readValue, writeValue } from "../src/store/values.ts";
import { testClock } from "./support/clock.ts";
import { testLog } from "./support/log.ts";
import { eitherDb, tempDb, tempFolder } from "./support/store.ts";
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

it("syncs a database that is a link to another disk", async () => {
  const [home, elsewhere] = [tempFolder(), join(tempFolder(), "moved.db")];
  await openSqlite(elsewhere).close();
  symlinkSync(elsewhere, join(home, "samovar.db"));
  const db = tempDb(home);
  await db.atomically((tx) => writeValue(tx, "n", "1"), { synced: true });
  expect(await readValue(db, "n")).toBe("1");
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

/** Enough at once that they share a commit. */
const crowdOf = (db, work) => Array.from({ length: 12 }, (_, n) => db.atomically((tx) => work(tx, n)));

it("lets each of many transactions at once succeed or fail alone", async () => {
  const db = await eitherDb();
  const committed = [];
  const outcomes = await Promise.allSettled(
    crowdOf(db, async (tx, n) => {
      await writeValue(tx, `n${n}`, "written");
      tx.afterCommit(() => committed.push(n));
      if (n % 4 === 1) throw new Error(`undo ${n}`);
      return n;
    }),
  );
  const kept = [0, 2, 3, 4, 6, 7, 8, 10, 11];
  expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual(
    outcomes.map((_, n) => (kept.includes(n) ? n : `undo ${n}`)),
  );
  expect(committed).toEqual(kept);
  for (let n = 0; n < 12; n++) expect(await readValue(db, `n${n}`)).toBe(kept.includes(n) ? "written" : undefined);
});

it("tells of no transaction before another process can see it, and finishes them before closing", async () => {
  const home = tempFolder();
  const { db, close } = openSqlite(join(home, "samovar.db"));
  const isStored = (n) => query(home, "select 1 from named_values where name = ?", `n${n}`).length === 1;
  const seen = [];
  const all = crowdOf(db, async (tx, n) => {
    await writeValue(tx, `n${n}`, "written");
    tx.afterCommit(() => seen.push(isStored(n)));
  }).map((done, n) => done.then(() => seen.push(isStored(n))));
  await Promise.all([close(), ...all]);
  expect(seen).toEqual(Array(24).fill(true));
});

it("keeps nothing of a shared commit that fills the disk, and writes again once there is room", async () => {
  const sqlite = new Sqlite(join(tempFolder(), "samovar.db"));
  sqlite.pragma("journal_mode = WAL");
  migrate(sqlite);
  sqlite.pragma(`max_page_count = ${sqlite.pragma("page_count", { simple: true }) + 20}`);
  const { db, outlastOutages, close } = serialised(sqlite);
  onTestFinished(close);
  const told = [];
  const work = { pause: () => told.push("pause"), resume: async () => told.push("resume") };
  outlastOutages({ clock: testClock(), log: testLog().log, work });

  const outcomes = await Promise.allSettled(
    crowdOf(db, async (tx, n) => {
      await writeValue(tx, `n${n}`, "x".repeat(n === 5 ? 1_000_000 : 1));
      tx.afterCommit(() => told.push(n));
    }),
  );
  expect(outcomes.map(({ reason }) => reason?.message)).toEqual(Array(12).fill(expect.stringContaining("Make room")));
  expect([await readValue(db, "n0"), told]).toEqual([undefined, ["pause"]]);

  sqlite.pragma("max_page_count = 1000000");
  await db.outage().over;
  await db.atomically((tx) => writeValue(tx, "n0", "again"), { synced: true });
  expect([await readValue(db, "n0"), told]).toEqual(["again", ["pause", "resume"]]);
});
