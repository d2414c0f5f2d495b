import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { graded } from "../../src/automation/health/grades.ts";
import { DAY, HOUR } from "../../src/core/clock.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { call, probe, script } from "../support/scripts.ts";
import { install } from "../support/skills.ts";
import { scriptTable } from "../support/table.ts";
import { startTeam } from "../support/team.ts";

const healthOf = (team) => team.inPrivate(team.ira, "/health");

it.each([
  ["quality", [0, 0], [0, 0], undefined],
  ["quality", [4, 100], [0, 0], "A"],
  ["quality", [9, 100], [8, 100], "A"],
  ["quality", [9, 100], [4, 100], "B"],
  ["quality", [2, 25], [0, 100], "A"],
  ["quality", [10, 100], [30, 100], "B"],
  ["quality", [12, 100], [1, 100], "C"],
  ["delivery", [10, 100], [10, 100], "C"],
  ["cost", [900, 1], [0, 0], undefined],
  ["cost", [9000, 10], [1000, 1], "A"],
  ["cost", [1300, 1], [1000, 1], "B"],
  ["cost", [2000, 1], [1000, 1], "C"],
])("grades %s at %j against %j as %s", (area, [part, whole], before, grade) => {
  expect(graded(area, { part, whole }, { part: before[0], whole: before[1] }).grade).toBe(grade);
});

describe("/health", () => {
  it("grades a week against the one before, says what to do, and counts memory", async () => {
    const team = await acquaintedTeam();
    const { max } = team;
    await team.inGroup(max, "/remember the launch is on 3 March");
    await team.inGroup(max, "@bot one?");
    await team.pass(2 * DAY);
    await team.pass(7 * DAY);
    await team.inGroup(max, "/remember maybe the venue holds two hundred");
    await team.inGroup(max, `@bot ${"two, and much more than that? ".repeat(400)}`);
    await team.inGroup(max, "/wrong");
    await team.inGroup(max, "@bot /nonesuch");

    const health = await healthOf(team);
    expect(health).toContain("C · Memory 1 of 2 facts are in doubt (50%). Last week: 0%.\n→ Run /audit");
    expect(health).toContain("C · Quality 1 of 1 requests drew a finding or a complaint (100%).");
    expect(health).toMatch(/Routing 1 of 5 requests/);
    expect(health).toMatch(/C · Schedules (\d+) of \1 firings were late/);
    expect(health).toMatch(/Facts 2 · Notes 0/);
    expect(await team.inPrivate(max, "/health")).toContain("Only an admin");
  });

  it("counts a failure as a reply that did not arrive", async () => {
    const team = await startTeam();
    team.model.on("three", { status: 400 });
    await team.say(team.max, team.group, "@bot three?");
    expect(await healthOf(team)).toMatch(/C · Delivery 1 of \d+ replies.*\n→ .*samovar doctor/);
  });

  it("names what is never used, never refused or never in the minority", async () => {
    const team = await startTeam(undefined, {
      extras: { tools: [probe("order", { risk: "write", idempotent: false })] },
    });
    const { ira } = team;
    expect(await healthOf(team)).toMatch(/Skills never used: .*roundtable.*\n.*Tools never used: .*search/);
    scriptTable(team.model);
    script(team.model, "chairs", [call("search", { query: "chairs" }), call("order")]);
    for (let times = 1; times <= 10; times++) {
      if (times === 10) expect(await healthOf(team)).not.toMatch(/Approved every time|Always on/);
      await team.click(ira, (await team.say(ira, ira, "get chairs"))[0], "Approve");
      if (times % 2 === 0) await team.say(ira, ira, "/roundtable Postgres or SQLite?");
    }
    const health = await healthOf(team);
    expect(health).toContain("Approved every time: order.");
    expect(health).toContain("Always on the winning side: architect, operator, product.");
    expect(health).not.toMatch(/never used: .*(roundtable|\bsearch)/);
  });

  it("warns of a pass rate that has fallen for two weeks, and tells the owner after three", async () => {
    const team = await startTeam();
    await install(team, "haiku", "Write one.", { metadata: "rubric: It has three lines" });
    const finding = { criterion: 1, problem: "Four lines.", severe: false };
    team.model.on(
      ({ schema }) => schema === "critique",
      ({ last }) => ({ json: { findings: last.includes("badly") ? [finding] : [] } }),
    );
    async function week(failing) {
      await team.pass(6 * DAY);
      for (let run = 0; run < 5; run++) {
        await team.say(team.max, team.group, "/new");
        await team.say(team.max, team.group, `/haiku ${run < 5 - failing ? "well" : "badly"}`);
      }
      await team.pass(DAY);
      return [await healthOf(team), team.query("select * from notices where about like '%critics'").length];
    }
    await week(0);
    expect(await week(1)).toEqual([expect.not.stringContaining("pass rate"), 0]);
    expect(await week(2)).toEqual([expect.stringContaining("fallen for 2 weeks: 100% → 80% → 60%"), 0]);
    expect(await week(3)).toEqual([expect.stringContaining("fallen for 3 weeks"), 1]);
  });
});

describe("for machines", () => {
  it("/healthz fails while schedules are overdue or the database takes no writes", async () => {
    const team = await startTeam();
    const probed = async () =>
      fetch(`${team.url}/healthz`).then(async (answer) => [answer.status, await answer.json()]);
    expect(await probed()).toEqual([200, { ok: true, database: true, schedules: true }]);
    team.clock.jump(2 * HOUR);
    expect(await probed()).toEqual([503, { ok: false, database: true, schedules: false }]);
    await team.pass(0);
    const sqlite = new Sqlite(join(team.home, "samovar.db"));
    sqlite.exec("create trigger refuse before update on named_values begin select raise(fail, 'full'); end").close();
    expect(await probed()).toEqual([503, { ok: false, database: false, schedules: true }]);
  });

  it("/metrics counts what happened, and names nobody", async () => {
    const team = await startTeam();
    await team.inGroup(team.max, "@bot one?");
    const [{ tokens }] = team.query("select input_tokens + output_tokens as tokens from model_calls");
    const metrics = await (await fetch(`${team.url}/metrics`)).text();
    expect(metrics).toContain(`\nsamovar_tokens_last_hour ${tokens}\n`);
    expect(metrics).toContain('\nsamovar_model_calls_last_hour{outcome="answered"} 1\n');
    expect(metrics).toMatch(/\nsamovar_turn_seconds\{quantile="0.5"} \d/);
    expect(metrics).not.toMatch(/telegram|Launch/);
  });

  it("/metrics needs its token once others can reach it", async () => {
    const team = await startTeam(undefined, { env: { SAMOVAR_PUBLIC_URL: "https://bot.example.com" } });
    const statusWith = async (token) =>
      (await fetch(`${team.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).status;
    expect(await statusWith("undefined")).toBe(401);
    await team.stop();
    await team.start({ SAMOVAR_METRICS_TOKEN: "scrape-secret" });
    expect([await statusWith("other"), await statusWith("scrape-secret")]).toEqual([401, 200]);
  });
});
