import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { describe, expect, it, onTestFinished } from "vitest";
import { openBeside, openFolder } from "../../src/cli/folder.ts";
import { systemClock } from "../../src/core/clock.ts";
import { lockFolder } from "../../src/store/lock.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { restore } from "../support/data.ts";
import { testLog } from "../support/log.ts";
import { installation } from "../support/process.ts";
import { tempFolder } from "../support/store.ts";
import { query, startTeam } from "../support/team.ts";

const MIGRATIONS = readMigrationFiles({ migrationsFolder: "drizzle" }).map(({ sql }) => sql.join("\n"));
const formatIn = (home) => query(home, "pragma user_version")[0].user_version;
const modeOf = (...path) => (statSync(join(...path)).mode & 0o777).toString(8);

describe("a database that is one migration behind", () => {
  function behind(home = tempFolder(), more = "") {
    mkdirSync(home, { recursive: true });
    const sqlite = new Sqlite(join(home, "samovar.db"));
    sqlite.exec(`begin; ${MIGRATIONS.slice(0, -1).join("\n")}; pragma user_version = ${MIGRATIONS.length - 1}; commit`);
    sqlite.exec(`insert into named_values values ('plant', 'ficus'); ${more}`).close();
    return home;
  }
  const open = (home) => openFolder(home, systemClock, testLog().log);

  it("is backed up as it was, once, and that backup can be restored", async () => {
    const home = behind();
    for (const _ of [1, 2]) await (await startTeam(undefined, { home, kind: null })).stop();
    const [backup, ...others] = readdirSync(join(home, "backups")).map((name) => join(home, "backups", name));
    expect([formatIn(home), others]).toEqual([MIGRATIONS.length, []]);
    expect(readFileSync(backup).readInt32BE(60)).toBe(MIGRATIONS.length - 1);

    const elsewhere = tempFolder();
    await restore(backup, elsewhere);
    expect(query(elsewhere, "select * from named_values")).toEqual([{ name: "plant", value: "ficus" }]);
  });

  it("is not upgraded without a backup", async () => {
    const home = behind();
    writeFileSync(join(home, "backups"), "in the way");
    await expect(open(home)).rejects.toThrow("could not be backed up first");
    expect(() => openSqlite(join(home, "samovar.db"))).toThrow("older release's format");
    expect(formatIn(home)).toBe(MIGRATIONS.length - 1);
  });

  it("stays as it was if the migration fails, and leaves no pile of backups", async () => {
    const home = behind(tempFolder(), MIGRATIONS.at(-1));
    await expect(open(home)).rejects.toThrow("still works with the release that wrote it");
    expect([formatIn(home), readdirSync(join(home, "backups"))]).toEqual([MIGRATIONS.length - 1, []]);
  });

  it("is upgraded by a command only when no bot is running on it", async () => {
    const site = installation();
    const unlock = lockFolder(behind(site.home), "");
    onTestFinished(unlock);
    await expect(openBeside(site)).rejects.toThrow("restart it with this release");
    expect(formatIn(site.home)).toBe(MIGRATIONS.length - 1);
    unlock();
    expect(await site.run(["search", "ficus"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("before-upgrade"),
    });
    expect(formatIn(site.home)).toBe(MIGRATIONS.length);
  });
});

it("refuses a newer database to the bot and to commands, and changes no byte of it", async () => {
  const home = tempFolder();
  const file = join(home, "samovar.db");
  await openSqlite(file).close();
  new Sqlite(file).exec(`pragma user_version = ${MIGRATIONS.length + 1}`).close();
  const before = readFileSync(file);
  await expect(openFolder(home, systemClock, testLog().log)).rejects.toThrow("written by a newer Samovar");
  await expect(openBeside({ home })).rejects.toThrow("written by a newer Samovar");
  expect(readFileSync(file).equals(before)).toBe(true);
});

describe("other users", () => {
  it("can read nothing that the bot writes", async () => {
    const team = await startTeam();
    await team.inPrivate(team.ira, "/personas add Lawyer: You think in liabilities.");
    await team.say(team.ira, team.ira, "/forget", { replyTo: await team.send(team.ira, team.ira, "a secret") });
    await team.pass(48 * 3_600_000);
    const paths = readdirSync(team.home, { recursive: true });
    expect(paths).toEqual(
      expect.arrayContaining(["samovar.db-wal", "forgotten.jsonl", "backups", "personas/lawyer.md"]),
    );
    expect(paths.filter((path) => !modeOf(team.home, path).endsWith("00"))).toEqual([]);
  });

  it("are shut out of a data folder and a .env that were open", async () => {
    const site = installation();
    mkdirSync(site.home);
    const files = [join(site.folder, ".env"), join(site.home, "samovar.yaml"), join(site.home, "samovar.db")];
    for (const file of files) writeFileSync(file, "");
    for (const path of [site.home, ...files]) chmodSync(path, path === site.home ? 0o755 : 0o644);
    expect(await site.run("chat")).toMatchObject({ code: 0 });
    expect([site.home, ...files].map((path) => modeOf(path))).toEqual(["700", "600", "600", "600"]);
  });

  it("keep a folder that holds other things too, with a warning", async () => {
    const home = tempFolder();
    writeFileSync(join(home, "theirs.txt"), "");
    for (const path of [home, join(home, "theirs.txt")]) chmodSync(path, 0o755);
    const team = await startTeam(undefined, { home, kind: null });
    expect([modeOf(home), modeOf(home, "theirs.txt"), modeOf(home, "samovar.db")]).toEqual(["755", "755", "600"]);
    expect(team.logLines.join()).toContain(`Other users can get at ${home}`);
  });
});
