import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/core/clock.ts";
import { backUp, restore } from "../../src/store/backup.ts";
import { acquaintedTeam, finding } from "../support/memory.ts";
import { installation } from "../support/process.ts";
import { tempFolder } from "../support/store.ts";
import { asking } from "../support/table.ts";

async function hours(team, count) {
  for (let hour = 0; hour < count; hour++) await team.pass(HOUR);
}

it("makes no model call and says nothing in an idle week, and keeps seven backups", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/remember the office plant is a ficus");
  await team.inGroup(team.max, "/schedule weekdays at 9 digest");
  await team.inGroup(team.max, "@bot we are off for a week. Any last words?");
  for (let day = 0; day < 4; day++) await team.pass(DAY);
  const [requests, posts] = [team.model.requests.length, team.platform.posts(team.group).length];
  for (let part = 0; part < 28; part++) await team.pass(6 * HOUR);
  expect([team.model.requests.length, team.platform.posts(team.group).length]).toEqual([requests, posts]);
  expect(readdirSync(join(team.home, "backups"))).toHaveLength(7);
  expect(
    team.query("select distinct name from runs where name in ('digest', 'audit', 'retain') and status = 'done'"),
  ).toHaveLength(3);
});

it("distils each chat at night, merges what open groups share, and drops what its critic rejects", async () => {
  const team = await acquaintedTeam();
  const sales = await team.newGroup("Sales", [team.ira, team.lin], "open");
  await team.say(team.max, team.group, "We chose Postgres for billing");
  await team.say(team.max, team.group, "Imagine we moved the office to Mars");
  await team.say(team.lin, sales, "We chose Postgres for billing");
  finding(team.model, { quote: "We chose Postgres for billing" }, { quote: "we moved the office to Mars" });
  team.model.on(asking("criticism"), { json: { unsupported: [2] } });
  await team.pass(2 * DAY);
  expect(team.query("select text from facts")).toEqual([{ text: "We chose Postgres for billing" }]);
  expect(team.model.requests.filter(asking("facts"))).toHaveLength(2);
  expect(team.model.requests.find(asking("criticism")).last).toContain("Max: Imagine we moved");
});

it("gives a person one message a day, in their daytime, and nudges for a next step once", async () => {
  const team = await acquaintedTeam();
  await team.inPrivate(team.lin, "/me timezone Asia/Shanghai");
  const due = new Date(team.clock.now()).toISOString().slice(0, 10);
  const nextSteps = ["Book the venue", "Order the cake"].map((text) => ({ text, owner: "Lin", due }));
  team.model.on(asking("session_log"), { json: { summary: "", decisions: [], openQuestions: [], nextSteps } });
  await team.inGroup(team.max, "@bot who does what?");
  await team.inGroup(team.max, "/new");
  const told = [];
  for (let hour = 0; hour < 50; hour++) {
    const posts = await team.postsAfter(team.lin, () => hours(team, 1));
    told.push(...posts.map(({ text }) => ({ text, hour: (new Date(team.clock.now()).getUTCHours() + 8) % 24 })));
  }
  expect(told).toEqual([
    {
      text: expect.stringMatching(new RegExp(`Due ${due}: Book the venue.*Order the cake`, "s")),
      hour: expect.toSatisfy((hour) => hour >= 9 && hour < 18),
    },
  ]);
});

it("backs up beside a running bot, and restores only a sound backup", async () => {
  const team = await acquaintedTeam();
  await team.inPrivate(team.ira, "/remember the office plant is a ficus");
  await team.inPrivate(team.ira, "/personas add Lawyer: You think in liabilities.");
  const elsewhere = installation();
  const [file, broken] = [join(elsewhere.folder, "copy.db"), join(elsewhere.folder, "broken.db")];
  expect(await elsewhere.run(["backup", file], { SAMOVAR_HOME: team.home })).toMatchObject({ code: 0 });
  expect((await elsewhere.run(["restore", file], { SAMOVAR_HOME: team.home })).stderr).toContain("already running");

  writeFileSync(broken, readFileSync(file).fill(7, 8192, 60_000));
  expect(await elsewhere.run(["restore", broken])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing was changed"),
  });
  expect(existsSync(join(elsewhere.home, "samovar.db"))).toBe(false);
  expect(await elsewhere.run(["restore", file])).toMatchObject({ code: 0 });
  expect(elsewhere.query("select text from facts")).toEqual([{ text: "the office plant is a ficus" }]);
  expect(readFileSync(join(elsewhere.home, "personas/lawyer.md"), "utf8")).toContain("liabilities");
});

describe("a backup", () => {
  async function backedUp() {
    const team = await acquaintedTeam();
    await team.inPrivate(team.ira, "/remember the office plant is a ficus");
    await team.stop();
    const file = join(tempFolder(), "copy.db");
    await backUp(team.home, file);
    return { home: team.home, file };
  }

  it("is refused if one letter of it has changed", async () => {
    const { home, file } = await backedUp();
    writeFileSync(file, readFileSync(file, "latin1").replace("is a ficus", "is a focus"), "latin1");
    await expect(restore(file, home, 0)).rejects.toThrow("it has changed since it was written");
  });

  it("is named when a newer release wrote it", async () => {
    const { home, file } = await backedUp();
    new Sqlite(file).exec("PRAGMA user_version = 9999").close();
    await expect(restore(file, home, 0)).rejects.toThrow(`${file} was written by a newer Samovar`);
  });

  it("that is read-only becomes a database that can be written", async () => {
    const { home, file } = await backedUp();
    chmodSync(file, 0o444);
    await restore(file, home, 0);
    expect(statSync(join(home, "samovar.db")).mode & 0o777).toBe(0o600);
  });

  it("is not made of a damaged database", async () => {
    const { home, file } = await backedUp();
    const database = join(home, "samovar.db");
    const sqlite = new Sqlite(database);
    const { rootpage } = sqlite.prepare("select rootpage from sqlite_master where name = 'facts'").get();
    sqlite.close();
    writeFileSync(database, readFileSync(database).fill(7, (rootpage - 1) * 4096, rootpage * 4096));
    await expect(backUp(home, `${file}2`)).rejects.toThrow(/damaged|malformed/);
    expect(existsSync(`${file}2`)).toBe(false);
  });
});
