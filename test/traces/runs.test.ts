import { expect, it } from "vitest";
import { installation } from "../support/process.ts";
import { call, script } from "../support/scripts.ts";
import { startTeam } from "../support/team.ts";

async function operator(options = {}) {
  const team = await startTeam(undefined, options);
  const site = installation({ SAMOVAR_HOME: team.home, SAMOVAR_TIMEZONE: "UTC", ...team.model.env });
  return { team, samovar: (...args) => site.run(args) };
}

it("goes from the list to a trace, a replay and a case, beside the running bot", async () => {
  const { team, samovar } = await operator();
  team.model.on("chairs", "We have nine.");
  await team.inPrivate(team.ira, "how many \u001b[2Jchairs?");
  script(team.model, "tables", call("search", { query: "oak tables" }), "Two.");
  await team.inGroup(team.max, "@bot how many tables?");

  const listed = (await samovar("runs", "--name", "Turn")).stdout.trim().split("\n");
  expect(listed).toEqual([
    expect.stringMatching(/^ID +STARTED +NAME +STATUS +TOOK +TOKENS +COST/),
    expect.stringMatching(/turn +done .*how many tables\?$/),
    expect.stringMatching(/turn +done .*chairs\?$/),
  ]);
  expect(listed.join()).not.toContain("\u001b");
  const [tables, chairs] = listed.slice(1).map((row) => row.split(" ")[0]);
  expect((await samovar("runs", ` ${tables.toUpperCase()} `)).stdout).toMatch(
    /reason +woken by mention.*think .*\d tokens, fake-model.*prompt +\[system].*→ search .*oak tables.*result +Two\./s,
  );

  expect(await samovar("replay", chairs)).toMatchObject({ code: 0, stdout: expect.stringContaining("No divergence") });
  expect(await samovar("eval", "add", chairs, "--contains", "nine")).toMatchObject({ code: 0 });
  team.model.on("chairs", "We have none.");
  const { code, stdout } = await samovar("eval", "--json");
  expect([code, JSON.parse(stdout).variants]).toMatchObject([1, [{ passRate: 0 }]]);
});

it("filters by status and chat, and says what is wrong with an id", async () => {
  const { team, samovar } = await operator();
  team.model.on("doomed", { status: 400 });
  await team.say(team.max, team.group, "@bot is this doomed?");
  await team.say(team.ira, team.ira, "is this doomed too?");
  await team.say(team.max, team.group, "@bot is this fine?");
  const { stdout } = await samovar("runs", "--status", "FAILED", "--chat", "launch", "--json");
  expect(JSON.parse(stdout)).toMatchObject([{ about: "is this doomed?", trouble: { kind: "modelRefused" } }]);
  expect(await samovar("replay", "nonesuch")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No run has the id "nonesuch"'),
  });
});
