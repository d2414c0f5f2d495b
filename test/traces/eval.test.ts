import { expect, it } from "vitest";
import { addCase } from "../../src/cli/eval/add.ts";
import { holds } from "../../src/cli/eval/assertions.ts";
import { listCases, removeCases } from "../../src/cli/eval/cases.ts";
import { evaluate } from "../../src/cli/eval/evaluate.ts";
import { DAY, HOUR } from "../../src/core/clock.ts";
import { acquaintedTeam, bytesOf } from "../support/memory.ts";
import { install } from "../support/skills.ts";
import { asking } from "../support/table.ts";
import { lastRun, operate } from "../support/traces.ts";

const keep = (team, wanted = {}) => operate(team, (beside) => addCase(beside, lastRun(team), wanted));
const run = (team, options = {}) => operate(team, (beside) => evaluate(beside, [], { repeat: 1, ...options }));
const list = async (team) => (await operate(team, (beside) => listCases(beside, {}))).text;

async function withLaunchAsked(options = {}) {
  const team = await acquaintedTeam(undefined, options);
  const said = await team.send(team.max, team.group, "We launch on 12 March, at the boathouse.");
  team.model.on("when do we launch?", "On 12 March.");
  await team.inGroup(team.lin, "@bot when do we launch?");
  return Object.assign(team, { said });
}

it.each([
  ["contains", "it’s  12 MARCH", true],
  ["contains", "13 March", false],
  ["lacks", "march", false],
  ["lacks", "April", true],
  ["matches", "\\d+\\smarch", true],
  ["matches", "/march/", false],
  ["calls", "Search", true],
  ["calls", "post", false],
])("decides %s %j as %s", (kind, value, expected) => {
  expect(holds({ kind, value }, { text: "It's 12\nMarch.", tools: ["search"] })).toBe(expected);
});

it("compares two models on pass rate, cost and latency", async () => {
  const yaml = "prices:\n  big: {input: 100, output: 100}\n  small: {input: 10, output: 10}\n";
  const team = await withLaunchAsked({ yaml });
  await keep(team, { name: "launch date", contains: ["12 March"], lacks: ["April"] });
  team.model.on(({ body }) => body.model === "small", "Some time in April.");

  const { ok, text } = await run(team, { model: ["big", "small"], repeat: 2 });
  const dollars = (model) =>
    team.query("select sum(micros) / 1e6 as sum from model_calls where model = ?", model)[0].sum.toFixed(2);
  expect(ok).toBe(false);
  expect(text).toMatch(/FAIL +launch date \[small].*\n +Not true: contains "12 March"/);
  expect(text).toMatch(/big +small\nlaunch date +2\/2 +0\/2\n\nPass rate +100% +0%\n.*Median latency +\d/s);
  expect(text).toMatch(new RegExp(`Cost +\\$${dollars("big")}\\d* +\\$0\\.0`));
});

it("compares two versions of a skill", async () => {
  const team = await acquaintedTeam();
  for (const text of ["Write three lines.", "Write one word."]) await install(team, "haiku", text);
  team.model.on(({ prompt }) => prompt.includes("three lines"), "Rain falls\non the roof\nall night");
  await team.say(team.max, team.group, "/haiku rain");
  expect((await keep(team, { matches: ["\\n.+\\n"] })).text).toContain("the recorded run fails this");
  expect((await run(team, { skill: ["haiku@1", "Haiku"] })).text).toMatch(/haiku@1 +haiku\n.*Pass rate +100% +0%/s);
  const asked = team.model.requests.length;
  await expect(run(team, { skill: ["haiku", "haiku@9"] })).rejects.toThrow("haiku has no version 9");
  expect(team.model.requests).toHaveLength(asked);
});

it("has a judge hold the answer to the recorded one, and passes nothing without a verdict", async () => {
  const team = await withLaunchAsked();
  await keep(team);
  team.model.on(asking("verdict"), ({ last }) => ({ json: { reason: "The dates.", met: !last.includes("April") } }));
  expect((await run(team)).ok).toBe(true);
  team.model.on(({ schema }) => !schema, "In April.");
  expect((await run(team)).text).toContain("Not true: agrees with the recorded answer. The dates.");
  team.model.on(asking("verdict"), { status: 400 });
  expect(await run(team)).toEqual({ ok: false, text: expect.stringContaining("The judge gave no verdict") });
});

it("keeps a case after its trace has expired, and not after its words are forgotten", async () => {
  const team = await withLaunchAsked({ env: { SAMOVAR_TRACE_DAYS: "1" } });
  await keep(team, { contains: ["12 March"] });
  await team.pass(HOUR);
  await team.pass(3 * DAY);
  expect(team.query("select id from runs where name = 'turn'")).toEqual([]);
  expect((await run(team)).ok).toBe(true);
  await team.say(team.max, team.group, "/forget", { replyTo: team.said });
  expect(await list(team)).toContain("no cases");
  expect(bytesOf(team.home)).not.toContain("boathouse");
});

it("refuses a second case of one name, and removes nothing if one name is unknown", async () => {
  const team = await withLaunchAsked();
  await keep(team, { name: "Launch date" });
  await expect(keep(team, { name: "launch  DATE" })).rejects.toThrow("already");
  await expect(keep(team, { matches: ["("] })).rejects.toThrow("--matches takes a regular expression");
  const remove = (...names) => operate(team, (beside) => removeCases(beside, names));
  await expect(remove("launch date", "other")).rejects.toThrow('No case is called "other"');
  expect(await list(team)).toContain("Launch date");
  await remove("launch", "date");
  expect(await list(team)).toContain("no cases");
});
