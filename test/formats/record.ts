// `npm run record-format` lets a team use the bot, stops it in mid-work, and stores the database under the number of
// its format, for SQLite and for Postgres. A format that has a file is skipped: delete the file to record it again,
// which is never done once it has been released.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, it, onTestFinished, vi } from "vitest";
import { HOUR } from "../../src/core/clock.ts";
import { newestFormat } from "../../src/store/format.ts";
import { crew, NOTE } from "../support/crew.ts";
import { rowCounts } from "../support/data.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { pgDump, psql, rowCountsAt } from "../support/postgres.ts";
import { call, script } from "../support/scripts.ts";
import { tempPostgres } from "../support/store.ts";
import { asking, scriptTable } from "../support/table.ts";
import { gate } from "../support/team.ts";

/** In the past, so that the ids which later releases make sort after those in the file. */
const MONDAY = "2025-06-02T09:00:00Z";

async function remember(team) {
  const { ira, max, lin, group, model } = team;
  await team.say(max, group, "We launch on 12 March.");
  await team.say(max, group, "/remember decision: the [[venue]] is the boathouse");
  await team.say(lin, group, "/note catering: dumplings for forty");
  await team.say(lin, lin, "/remember my locker code is 4417");
  await team.say(lin, lin, "/me role: designer");
  await team.say(ira, group, "/always answer briefly");
  await team.say(max, group, "/postmortem problem: the demo crashed; root cause: a full disk");
  await team.say(max, group, "/forget", { replyTo: await team.send(max, group, "the vault word is quokka") });
  model.on("which venue?", ({ prompt }) => `The boathouse. ${prompt.match(/\[#\w{5}]/g).join(" ")}`);
  await team.say(ira, group, "@bot which venue?");

  const nextSteps = [{ text: "Book the boathouse", owner: "Lin", due: "2025-06-02" }];
  model.on(asking("session_log"), { json: { summary: "The launch.", decisions: [], openQuestions: [], nextSteps } });
  await team.say(max, group, "/new");
  await team.say(max, max, "We must never deploy on Fridays.");
  for (let part = 1; part <= 12; part++)
    await team.say(max, max, `Part ${part}. ${"So the plan goes on. ".repeat(150)}`);
}

async function work(team) {
  const { ira, max, group, model } = team;
  scriptTable(model);
  await team.click(max, (await team.say(max, group, "/roundtable Postgres or SQLite?")).at(-1), "Adopt");
  await team.click(max, (await team.say(max, group, "/sprint a launch note")).at(-1), "Approve");

  model.on(asking("mistake"), { json: { kind: "length", severe: false } });
  model.on(asking("lesson"), { json: { lesson: "Keep notes under fifty words.", merges: [] } });
  for (const _ of [1, 2, 3]) {
    await team.say(ira, group, "/meeting-notes we agreed on dumplings");
    await team.say(ira, group, "/wrong far too long");
  }
}

async function administer(team) {
  const { ira, max, group, platform } = team;
  await platform.upgrade(await team.enable(platform.group("Sales", [ira, max]), "private"));
  await team.say(ira, ira, "/budget person 900k");
  await team.say(ira, group, "/rules add tell on: message; keyword: outage; do: notify; to: Launch");
  await team.say(max, group, "there was an outage");
  await team.say(max, group, "/schedule weekdays at 17 digest");
  await team.pass(2 * HOUR);
}

/** Returns the button that would approve. */
async function leaveUnfinished(team) {
  const { ira, max, lin, group, model, platform } = team;
  await team.say(lin, lin, "/remind in 2 hours water the ficus");
  script(model, "announce", call("post", { chat: group.id, text: "Cake at four" }));
  const card = (await team.say(ira, ira, "announce the cake")).at(-1);
  const keys = platform.calls.flatMap(({ payload }) => payload.reply_markup?.inline_keyboard?.flat() ?? []);
  const { callback_data: data } = keys.findLast(({ text }) => text === "Approve");
  await team.click(max, (await team.say(max, group, "/roundtable Tea or coffee?")).at(-1), "Another round");

  platform.fail("send", max, { retryAfter: 3600 });
  await team.send(max, max, "/note catering");
  model.on("when do we launch?", () => gate().passed);
  await team.send(lin, group, "@bot when do we launch?");
  await expect.poll(() => model.lastPrompt).toContain("when do we launch?");
  await team.send(lin, group, "/note dress: anything warm");
  await platform.acknowledged();
  return { post: Number(card.id), data };
}

/** The journal names the folders of skills. A fixture should not tell where it was recorded. */
const ELSEWHERE = "/opt/samovar";

function relocate(database) {
  const sqlite = new Sqlite(database);
  for (const [table, column] of [
    ["steps", "output"],
    ["runs", "input"],
  ])
    sqlite.prepare(`update ${table} set ${column} = replace(${column}, ?, ?)`).run(process.cwd(), ELSEWHERE);
  sqlite.exec("vacuum").close();
}

/** Returns the stopped team, and what the tests need to take up its story. */
async function liveThrough(options) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(MONDAY), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const team = await acquaintedTeam(undefined, { ...options, env: { SAMOVAR_MODEL_EMBEDDING: "fake-embedder" } });
  team.model.on(({ schema }) => !schema || ["contract", "plan", "review"].includes(schema), crew(NOTE));
  for (const part of [remember, work, administer]) await part(team);
  const approve = await leaveUnfinished(team);
  await team.stop();
  return { team, story: { time: team.clock.now(), approve } };
}

const file = (name) => new URL(name, import.meta.url);

function keep(name, ending, content, story, rows) {
  for (const path of [process.cwd(), join(tmpdir(), "samovar")]) expect(content.includes(path), path).toBe(false);
  writeFileSync(file(`${name}.${ending}.gz`), gzipSync(content, { level: 9 }));
  writeFileSync(file(`${name}.json`), `${JSON.stringify({ ...story, rows }, null, 2)}\n`);
  console.log(`Recorded ${name}. Empty tables: ${Object.keys(rows).filter((table) => rows[table] === 0)}`);
}

it("records SQLite's present format", async ({ skip }) => {
  const name = String(newestFormat());
  if (existsSync(file(`${name}.db.gz`))) skip();
  const { team, story } = await liveThrough({ onSqlite: true });
  const database = join(team.home, "samovar.db");
  relocate(database);
  const rows = rowCounts(team.home);
  keep(name, "db", readFileSync(database), story, rows);
});

it("records Postgres's present format", async ({ skip }) => {
  const database = tempPostgres();
  const name = `postgres-${psql(database, "select version from format").trim()}`;
  if (existsSync(file(`${name}.sql.gz`))) skip();
  const { story } = await liveThrough({ database });
  keep(name, "sql", pgDump(database).replaceAll(process.cwd(), ELSEWHERE), story, rowCountsAt(database));
});
