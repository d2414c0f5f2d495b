import { describe, expect, it } from "vitest";
import { DAY, MINUTE } from "../../src/core/clock.ts";
import { crew, SUM, SUM_TEST, task, write } from "../support/crew.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { hasSandbox } from "../support/sandbox.ts";
import { call, site } from "../support/scripts.ts";
import { asking } from "../support/table.ts";
import { PLATFORMS } from "../support/team.ts";

const file = (name, text) => ({ kind: "file", name, mime: "text/plain", data: Buffer.from(text) });

describe.runIf(hasSandbox)("/goal", () => {
  async function pursued(steps) {
    const team = await acquaintedTeam(PLATFORMS.Slack);
    team.model.on(() => true, crew({ tasks: [], work: { "Task: mend sum": steps } }));
    const files = [file("sum.mjs", SUM.wrong), file("sum.test.mjs", SUM_TEST)];
    const [card] = await team.say(
      team.max,
      team.group,
      "@bot /goal mend sum until the tests pass without changing the tests",
      { files },
    );
    expect(card.text).toMatch(/passes: node --test.*stay as they are: sum.test.mjs.*5 tries, or at [\d,]+ tokens/s);
    expect(team.model.requests).toEqual([]);
    return { team, result: await team.click(team.max, card, "Start") };
  }

  it("works until its check passes", async () => {
    const { team, result } = await pursued([write("sum.mjs", SUM.right)]);
    expect(result.text).toMatch(/^✓ Reached: mend sum\nTries: 1/);
    expect(team.platform.posts(team.group).at(-1).file).toEqual({ name: "sum.mjs", text: SUM.right });
  });

  it("takes no model's word for it, and gives up after five tries", async () => {
    expect((await pursued([])).result.text).toMatch(/^✗ Not reached: mend sum\nTries: 5/);
  });

  it("fails if the check passes only because the constraint was broken", async () => {
    expect((await pursued([write("sum.test.mjs", SUM_TEST.replace("5", "-1"))])).result.text).toMatch(
      /^✗ Not reached.*sum.test.mjs changed/s,
    );
  });
});

const MEASURE = { kind: "unmeasurable", command: "", tool: "", input: "", contains: "", proposal: "" };

it("refuses a condition that cannot be measured, and proposes one that can", async () => {
  const team = await acquaintedTeam();
  team.model.on(asking("measure"), { json: { ...MEASURE, proposal: "it is under 200 words" } });
  expect(await team.inGroup(team.max, "/goal polish the note until it sings")).toMatch(
    /cannot check “it sings”.*until it is under 200 words/,
  );
});

it("can take a tool's result for a goal's check", async () => {
  const web = await site({ "/status": "All green." });
  const team = await acquaintedTeam(undefined, { yaml: web.yaml });
  team.model.on(asking("measure"), {
    json: {
      ...MEASURE,
      kind: "tool",
      tool: "read_page",
      input: JSON.stringify({ url: `${web.url}/status` }),
      contains: "all green",
    },
  });
  const [card] = await team.say(team.max, team.group, "/goal wait until the status page is green");
  expect((await team.click(team.max, card, "Start")).text).toContain("✓ Reached");
});

it("loops over a page, reports only changes, and expires", async () => {
  const pages = { "/status": "All green." };
  const web = await site(pages);
  const team = await acquaintedTeam(undefined, { yaml: web.yaml });
  team.model.on(
    ({ prompt }) => prompt.includes("You are Watcher"),
    ({ last }) =>
      /All green|Database down/.exec(last.includes("Look into") ? "" : last)?.[0] ?? {
        toolCalls: [call("read_page", { url: `${web.url}/status` })],
      },
  );
  const [card] = await team.say(team.max, team.group, `/loop 30m for 2h check ${web.url}/status`);
  expect(card.text).toMatch(/Every 30m for 2h, up to 4 times.*[\d,]+ tokens/s);
  const reports = async (act) => (await team.postsAfter(team.group, act)).map(({ text }) => text);
  expect(await reports(() => team.click(team.max, card, "Start"))).toEqual(["All green"]);
  const calls = () => team.model.requests.filter(({ schema }) => !schema).length;
  expect([await reports(() => team.pass(30 * MINUTE)), calls()]).toEqual([[], 2]);
  pages["/status"] = "Database down.";
  expect(await reports(() => team.pass(30 * MINUTE))).toEqual(["Database down"]);
  pages["/status"] = "All green.";
  expect(await reports(() => team.pass(DAY))).toEqual([]);
  expect(team.now(card)).toMatchObject({ text: expect.stringContaining("Its time is up. Reports: 2."), buttons: [] });
});

it("makes no model call for a periodic check on an idle history (report 25)", async () => {
  const team = await acquaintedTeam();
  await team.click(team.max, (await team.say(team.max, team.group, "/loop 5m has anyone asked for help?"))[0], "Start");
  for (let round = 0; round < 4; round++) await team.pass(5 * MINUTE);
  expect(team.model.requests).toHaveLength(1);
  await team.say(team.lin, team.group, "I am stuck");
  await team.pass(5 * MINUTE);
  expect(team.model.lastPrompt).toContain("Lin: I am stuck");
  expect(await team.inGroup(team.max, "/loop 1m for 30d watch")).toContain("up to 7 days");
});

it.each([
  ["1m watch", "Every 1m for 200m,"],
  ["1d watch", "Every 1d for 7d,"],
  ["every hour for a day watch", "Every 1h for 1d,"],
  ["30m watch for 2h", "Loop: watch\nEvery 30m for 2h,"],
  ["30m for 3 new orders, watch", "Loop: for 3 new orders, watch\nEvery 30m for 8h,"],
  ["每2个小时 持续1天 看看", "Every 2h for 1d,"],
])("reads /loop %s", async (typed, terms) => {
  const team = await acquaintedTeam();
  expect(await team.inGroup(team.max, `/loop ${typed}`)).toContain(terms);
});

it("reports a change even if the report says that something else has not changed", async () => {
  const team = await acquaintedTeam();
  const reports = [
    "All is up.",
    "No change in the API, but the database is down.",
    "NO CHANGE. It is still down.",
    "No change.",
  ];
  team.model.on(
    ({ prompt }) => prompt.includes("You are Watcher"),
    () => reports.shift(),
  );
  await team.click(team.max, (await team.say(team.max, team.group, "/loop 5m is all up?"))[0], "Start");
  const told = [];
  for (let round = 0; round < 3; round++) {
    await team.say(team.lin, team.group, `news ${round}`);
    told.push(...(await team.postsAfter(team.group, () => team.pass(5 * MINUTE))));
  }
  expect(told.map(({ text }) => text)).toEqual(["No change in the API, but the database is down."]);
});

it.each([
  ["mend it until the tests pass without changing the tests", "sum.test.mjs"],
  ["mend it without changing the tests until the tests pass", "sum.test.mjs"],
  ["mend it until the tests pass without touching data.js", "data.js"],
])("guards only the files that are meant by /goal %s", async (typed, guarded) => {
  const team = await acquaintedTeam(PLATFORMS.Slack);
  const files = ["a.js", "data.js", "latest.js", "inspect.js", "sum.test.mjs"].map((name) => file(name, "1"));
  expect(await team.inGroup(team.max, `@bot /goal ${typed}`, { files })).toContain(`stay as they are: ${guarded})`);
});

it.each([
  "/goal mend sum until the tests pass",
  "/loop every 10 minutes for 1 hour check the status page",
  "/sprint compare the vendors",
])("promises no web search for %s unless a service is set up", async (command) => {
  const team = await acquaintedTeam();
  team.model.on(
    () => true,
    crew({
      contract: { team: "research" },
      tasks: [task("Compare", ["vendors.md"], { specialist: "researcher" })],
      work: {},
    }),
  );
  const tools = /Tools: .*/.exec(await team.inGroup(team.max, command))?.[0];
  expect(tools).toContain("read_page");
  expect(tools).not.toContain("web_search");
});
