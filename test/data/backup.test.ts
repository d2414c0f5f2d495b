import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { backUp } from "../../src/store/backup.ts";
import { restore } from "../support/data.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { installation } from "../support/process.ts";
import { tempFolder } from "../support/store.ts";
import { gate, query } from "../support/team.ts";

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
    await expect(restore(file, home)).rejects.toThrow("it has changed since it was written");
  });

  it("is named when a newer release wrote it", async () => {
    const { home, file } = await backedUp();
    new Sqlite(file).exec("PRAGMA user_version = 9999").close();
    await expect(restore(file, home)).rejects.toThrow(`${file} was written by a newer Samovar`);
  });

  it("that is read-only becomes a database that can be written", async () => {
    const { home, file } = await backedUp();
    chmodSync(file, 0o444);
    await restore(file, home);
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

  it("is not restored under a command that has the database open", async () => {
    const { home, file } = await backedUp();
    const other = new Sqlite(join(home, "samovar.db"));
    onTestFinished(() => void other.close());
    other.prepare("select * from facts").all();
    await expect(restore(file, home)).rejects.toThrow("Let it end first");
    expect(readdirSync(home).filter((name) => name.includes("restor"))).toEqual([]);
  });
});

it("restores a backup taken under load to the same answers, and finishes what was under way", async () => {
  const team = await acquaintedTeam();
  const { ira, max, lin, group, model, platform } = team;
  await team.inGroup(max, "/remember decision: we launch on 12 March");
  await team.inGroup(lin, "/note venue: the boathouse");
  await team.inPrivate(lin, "/remember my locker code is 4417");
  const answers = async () => [
    await team.inGroup(max, "/decisions"),
    await team.inGroup(max, "/note venue"),
    await team.inPrivate(lin, "/about locker"),
    await team.inPrivate(max, "/about locker"),
  ];
  const before = await answers();
  expect(before.join()).toMatch(/12 March.*boathouse.*4417/s);

  // Enough pages that the copy takes many rounds, with the bot's writes between them.
  const filler = new Sqlite(join(team.home, "samovar.db"));
  filler.exec("insert into named_values values ('filler', zeroblob(8000000))").close();
  const slow = gate();
  model.on(/errand \d+$/, ({ last }) => slow.passed.then(() => `Did ${/errand \d+$/.exec(last)}`));
  const file = join(tempFolder(), "copy.db");
  let [sent, copied] = [0, false];
  async function load() {
    for (const person of [ira, max, lin]) await team.send(person, person, `errand ${++sent}`);
    await platform.acknowledged();
  }
  await load();
  const copying = backUp(team.home, file).finally(() => {
    copied = true;
  });
  slow.open();
  while (!copied) await load();
  await copying;
  await team.settle();
  await team.stop();
  await restore(file, team.home);
  const stored = (sql) => query(team.home, `select text from messages where text like ${sql}`).map(({ text }) => text);
  const asked = stored("'errand %'");
  expect(asked.length).toSatisfy((count) => count >= 3 && count < sent);
  expect(team.query("select id from runs where status = 'active'")).not.toEqual([]);

  await team.start();
  await team.settle();
  expect(stored("'Did errand %'").sort()).toEqual(asked.map((text) => `Did ${text}`).sort());
  expect(await answers()).toEqual(before);
  await team.ask(max, group, "@bot when do we launch?");
  expect(model.lastPrompt).toContain("we launch on 12 March");
});

it.runIf(existsSync("/proc/self"))("gives up at once on a folder that cannot be made", async () => {
  const site = installation();
  await site.run("chat");
  const endings = await Promise.all([
    site.run(["backup", "/proc/x/y.db"]),
    site.run(["export", "/proc/x/y"]),
    site.run("chat", { SAMOVAR_HOME: "/proc/x/y" }),
  ]);
  for (const ending of endings)
    expect(ending).toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*\/proc\/x.*\n$/) });
});
