import { describe, expect, it } from "vitest";
import { replayRun } from "../../src/cli/replay/command.ts";
import { DAY } from "../../src/core/clock.ts";
import { crew, NOTE } from "../support/crew.ts";
import { acquaintedTeam, finding } from "../support/memory.ts";
import { call, script, site } from "../support/scripts.ts";
import { install, skillText, writeFiles } from "../support/skills.ts";
import { scriptTable } from "../support/table.ts";
import { lastRun, operate } from "../support/traces.ts";

const replayed = (team, id, options = {}) => operate(team, (beside) => replayRun(beside, id, options));
const saying = (line) => (team) => team.say(team.ira, team.group, line);
const pressing = (line, label) => async (team) => team.click(team.ira, (await saying(line)(team)).at(-1), label);

/** Each ends with a run that asked a model. */
const STORIES = {
  "an answer": saying("@bot when is the launch?"),
  "a roundtable": saying("/roundtable Postgres or SQLite?"),
  "one persona": saying("/ask sceptic is the launch too early?"),
  "a sprint": pressing("/sprint a launch note", "Approve"),
  "a digest": saying("/digest"),
  "a skill with a critic": saying("/meeting-notes we agreed on dumplings"),
  "a postmortem": saying("/postmortem the demo crashed"),
  distilling: saying("/distil"),
  async "a session's log"(team) {
    await saying("@bot when is the launch?")(team);
    await saying("/new")(team);
  },
  async "a lesson"(team) {
    await saying("@bot when is the launch?")(team);
    await saying("/wrong far too long")(team);
  },
  async "an approval"(team) {
    script(team.model, "announce", call("post", { chat: team.group.id, text: "Cake at four" }));
    await team.click(team.ira, (await team.say(team.ira, team.ira, "announce the cake")).at(-1), "Approve");
  },
};

it.each(Object.entries(STORIES))("replays %s as it was, whatever has been said since", async (_, story) => {
  const team = await acquaintedTeam();
  team.model.on(({ schema }) => !schema || ["contract", "plan", "review"].includes(schema), crew(NOTE));
  scriptTable(team.model);
  finding(team.model, { quote: "The launch is on 12 March" });
  await team.say(team.max, team.group, "The launch is on 12 March, and we agreed that the service needs a database.");
  await story(team);
  const runs = team.query("select distinct run from steps where tokens > 0 and run not like '%/%'");
  const children = team.query("select distinct parent as run from runs where parent not like '%/%'");
  expect(runs.length).toBeGreaterThan(0);
  await saying("/remember the launch database is Oracle, on 1 April")(team);
  await team.stop();
  team.clock.jump(3 * DAY);

  const [stored, asked] = [team.dump(), team.model.requests.length];
  for (const run of new Set([...runs, ...children].map(({ run }) => run)))
    expect((await replayed(team, run)).text).toMatch(
      /\nNo divergence in \d+ steps? and [1-9]\d* requests? to a model\.$/,
    );
  expect([team.dump() === stored, team.model.requests.length]).toEqual([true, asked]);
});

describe("a replay", () => {
  it("shows a changed persona as a diff of the request", async () => {
    const team = await acquaintedTeam();
    await team.inGroup(team.max, "@bot when is the launch?");
    writeFiles(team.home, {
      "personas/samovar.md": "---\nname: Samovar\ndescription: Itself.\n---\nYou speak in verse.\n",
    });
    const { ok, text } = await replayed(team, lastRun(team));
    expect(ok).toBe(false);
    expect(text).toMatch(
      /think: DIVERGES.*\n +-.*a colleague in a team's chat.*\n +\+.*You speak in verse.*1 divergence/s,
    );
  });

  it("shows where a skill now takes other steps", async () => {
    const team = await acquaintedTeam();
    await install(team, "haiku", "Write one.");
    await team.say(team.max, team.group, "/haiku rain");
    const metadata = "rubric: It has three lines";
    writeFiles(team.home, { "skills/haiku/SKILL.md": skillText("haiku", "Write one.", { metadata }) });
    expect((await replayed(team, lastRun(team))).text).toMatch(/Step \d is another.*\n +-\w+.*\n +\+\w+/);
  });

  it("fetches no page again, also when it asks the model again", async () => {
    const web = await site({ "/stock": "Nine chairs." });
    const team = await acquaintedTeam(undefined, { yaml: web.yaml });
    script(team.model, "chairs", call("read_page", { url: `${web.url}/stock` }), "We have nine.");
    await team.inGroup(team.max, `@bot how many chairs? See ${web.url}/stock`);
    script(team.model, "chairs", call("read_page", { url: `${web.url}/other` }), "About ten.");
    const [posts, visits] = [team.platform.posts(team.group).length, [...web.visits]];
    expect(visits).toContain("/stock");

    const { ok, text } = await replayed(team, lastRun(team), { live: true, model: "other-model" });
    expect([ok, web.visits, team.platform.posts(team.group).length]).toEqual([true, visits, posts]);
    expect(text).toMatch(/Old answer:\s+We have nine\.\s+New answer:\s+About ten\./);
    expect(team.model.requests.at(-1)).toMatchObject({
      body: { model: "other-model" },
      prompt: expect.stringContaining("Nine chairs."),
    });
    expect(team.query("select person from model_calls where model = 'other-model'")).toEqual(
      Array(2).fill({ person: "terminal:you" }),
    );
  });

  it("stays within the day's budget when it is live", async () => {
    const team = await acquaintedTeam();
    await team.inGroup(team.max, "@bot when is the launch?");
    const live = operate(team, (beside) => replayRun(beside, lastRun(team), { live: true }), {
      SAMOVAR_DAILY_TOKENS: "100",
    });
    await expect(live).rejects.toThrow(/budget/);
    expect(team.model.requests).toHaveLength(1);
  });
});
