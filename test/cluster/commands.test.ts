import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { HOUR } from "../../src/core/clock.ts";
import { backUp } from "../../src/store/backup.ts";
import { fakeModel } from "../fakes/model.ts";
import { rowCounts } from "../support/data.ts";
import { psql, rowsAt } from "../support/postgres.ts";
import { installation } from "../support/process.ts";
import { tempFolder, tempPostgres } from "../support/store.ts";
import { PLATFORMS, query, startTeam } from "../support/team.ts";
import { expectNoPassword, startWorkers } from "./support.ts";

function siteOn(url, env = {}) {
  const site = installation({ DATABASE_URL: url, SAMOVAR_LOG_LEVEL: "debug", ...env });
  onTestFinished(() => expectNoPassword(site.output()));
  return site;
}
const refusal = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

it("imports, chats, searches, shows, replays, evaluates and exports, with no SQLite file", async () => {
  const model = await fakeModel();
  onTestFinished(model.close);
  const site = siteOn(tempPostgres(""), model.env);
  const printed = async (command, input?) => {
    const { code, stdout, stderr } = await site.run(command, {}, input);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  expect(await site.run(["search", "launch"])).toMatchObject(refusal("stored nothing yet"));
  const line = { chat: "plans", id: "1", author: "Max", time: "2025-03-01T10:00:00Z", text: "We launch on 12 March" };
  writeFileSync(join(site.folder, "past.jsonl"), JSON.stringify(line));
  expect(await printed(["import", "past.jsonl"])).toContain("added 1 message");
  expect(await printed(["import", "past.jsonl"])).toContain("added nothing");

  model.on("launch", "In March.");
  expect(await printed("chat", "when do we launch?\n")).toContain("In March.");
  expect(model.lastPrompt).toContain(line.text);
  expect(await printed(["search", "launch"])).toContain(line.text);
  const [turn] = JSON.parse(await printed(["runs", "--name", "turn", "--json"]));
  expect(await printed(["runs", turn.id])).toContain("context");
  await printed(["replay", turn.id]);
  await printed(["eval", "add", turn.id, "--name", "date", "--contains", "March"]);
  expect(await printed(["eval"])).toContain("date");
  expect(await printed(["export", "vault"])).toContain("3 messages");
  expect(await site.run(["backup", "copy.db"])).toMatchObject(refusal("pg_dump"));
  expect(await site.run("dashboard")).toMatchObject(refusal("No bot with a dashboard is running"));
  expect(readdirSync(site.home).filter((name) => name.includes(".db"))).toEqual([]);
}, 120_000);

it("works beside workers, except in what needs the database to itself", async () => {
  const url = tempPostgres();
  await startWorkers(2, { url });
  const site = siteOn(url);
  expect((await site.run("doctor")).stdout).toContain("Postgres answers, and has 2 workers");
  expect((await site.run("dashboard")).stdout).toContain("/dashboard/sign-in?key=");
  expect(await site.run("chat")).toMatchObject(refusal("other workers cannot reach this terminal"));
});

it("names what is wrong with the address, the password or the database", async () => {
  const url = tempPostgres();
  const site = siteOn(url);
  const latin = tempPostgres("TEMPLATE template0 ENCODING 'LATIN1' LOCALE_PROVIDER libc");
  for (const [DATABASE_URL, cause] of [
    [url.replace("bot:", "bot:wrong"), "Correct the user and password"],
    [`${url}_gone`, "Create the database"],
    [url.replace(/\w+$/, "postgres"), "owner of the database"],
    [latin, "is in LATIN1"],
  ])
    expect(await site.run("chat", { DATABASE_URL })).toMatchObject(refusal(cause));
  const { code, stdout } = await site.run("doctor", { DATABASE_URL: `${url}_gone` });
  expect([code, stdout]).toEqual([1, expect.stringContaining("Create the database")]);
});

describe("restore", () => {
  async function backupOf(home) {
    const file = join(tempFolder(), "copy.db");
    await backUp(home, file);
    return file;
  }

  it("moves a team from SQLite, with all its rows, and it goes on as before", async () => {
    const team = await startTeam(PLATFORMS.Telegram, { onSqlite: true });
    const { ira, max, group, model } = team;
    await team.say(max, group, "The venue is the old lighthouse. 合同周四评审");
    await team.say(max, group, "/remember the caterer is Bruno");
    await team.inPrivate(ira, "/personas add Lawyer: Reads the small print.");
    await team.inGroup(max, "@bot hello");
    await team.pass(HOUR);
    const [file, counts] = [await backupOf(team.home), rowCounts(team.home)];
    await team.stop();

    const url = tempPostgres("");
    const site = siteOn(url);
    const { code, stdout, stderr } = await site.run(["restore", file]);
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout).toMatch(new RegExp(`messages +${counts.messages}\n`));
    for (const [table, rows] of Object.entries(counts))
      expect(rowsAt(url, `select count(*) from ${table}`), table).toEqual([{ count: rows }]);
    expect(existsSync(join(site.home, "personas", "lawyer.md"))).toBe(true);
    expect((await site.run(["search", "合同"])).stdout).toContain("合同周四评审");
    expect(await site.run(["restore", file])).toMatchObject(refusal("is not empty"));

    await team.start({ DATABASE_URL: url, SAMOVAR_HOME: site.home });
    await team.inPrivate(ira, "who is the caterer, and what is the venue?");
    expect(model.lastPrompt).toMatch(/Bruno/);
    expect(model.lastPrompt).toMatch(/old lighthouse/);
    expect(rowsAt(url, "select id from schedules where skill = 'backup'")).toEqual([]);
    expect(await site.run(["restore", file])).toMatchObject(refusal("Stop every worker"));
  });

  it("refuses a backup with unfinished runs, and names them", async () => {
    const home = tempFolder();
    writeFileSync(join(home, "samovar.db"), gunzipSync(readFileSync(new URL("../formats/4.db.gz", import.meta.url))));
    const url = tempPostgres("");
    const { code, stderr } = await siteOn(url).run(["restore", await backupOf(home)]);
    const unfinished = query(home, "select id from runs where status in ('active', 'waiting')");
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${unfinished.length} unfinished runs`)]);
    for (const { id } of unfinished) expect(stderr).toContain(id);
    expect(psql(url, "select count(*) from pg_tables where schemaname = 'samovar'")).toBe("0\n");
  });

  it("keeps nothing if a table's count differs", async () => {
    const team = await startTeam(PLATFORMS.Telegram, { onSqlite: true });
    const url = tempPostgres();
    psql(url, "create function drop_row() returns trigger language plpgsql as 'begin return null; end'");
    psql(url, "create trigger lossy before insert on people for each row execute function drop_row()");
    expect(await siteOn(url).run(["restore", await backupOf(team.home)])).toMatchObject(
      refusal("in people, but Postgres took 0"),
    );
    expect(rowsAt(url, "select id from events")).toEqual([]);
  });
});
