import { describe, expect, it } from "vitest";
import { DAY } from "../src/core/clock.ts";
import { startOfDay } from "../src/core/time.ts";
import { amountOf } from "../src/model/budget/amounts.ts";
import { call, probe } from "./support/scripts.ts";
import { TABLE } from "./support/table.ts";
import { gate, PLATFORMS, startTeam } from "./support/team.ts";

const start = (env = {}, more = {}) => startTeam(PLATFORMS.Telegram, { env, ...more });
const costing = (tokens) => ({ text: "OK.", usage: { prompt_tokens: tokens, completion_tokens: 0 } });
const spent = (team, what = "input_tokens + output_tokens") =>
  team.query(`select sum(${what}) n from model_calls`)[0].n;

describe("a model that asks for tools forever, from twenty chats at once", () => {
  it.each([
    ["tokens", { SAMOVAR_DAILY_TOKENS: "300k" }, undefined, 300_000],
    ["dollars", { SAMOVAR_DAILY_USD: "$2" }, "micros", 2e6],
  ])("never takes %s past the ceiling", async (_, ceiling, column, limit) => {
    const yaml = "prices: {fake-model: {input: 3, output: 15}}";
    const team = await start(
      { ...ceiling, SAMOVAR_MODEL_CONCURRENCY: "0" },
      { yaml, extras: { tools: [probe("look")] } },
    );
    // It bills the most that a provider could: a token for each byte of text, and the whole output cap.
    team.model.on(
      () => true,
      ({ body, prompt }) => ({
        toolCalls: [call("look", { what: `${team.model.requests.length}` })],
        usage: {
          prompt_tokens: Buffer.byteLength(prompt + JSON.stringify(body.tools)),
          completion_tokens: body.max_completion_tokens,
        },
      }),
    );
    const groups = [];
    for (let count = 0; count < 20; count++) groups.push(await team.newGroup(`Group ${count}`, [team.ira], "guest"));
    await Promise.all(
      groups.map((group) => team.send(team.platform.person(`Asker${group.name.slice(6)}`), group, "@bot go")),
    );
    await team.settle();
    expect(spent(team, column)).toBeLessThanOrEqual(limit);
    expect(spent(team, column)).toBeGreaterThan(limit * 0.9);
    for (const group of groups)
      expect(team.platform.posts(group).at(-1).text).toContain("could pass the budget for everything a day");
  });
});

it("waits for room that is only reserved, and does not refuse", async () => {
  const team = await start({ SAMOVAR_DAILY_TOKENS: "17000" });
  await team.say(team.max, team.group, "morning");
  await team.say(team.lin, team.group, "morning");
  const slow = gate();
  team.model.on("hello", { chunks: [slow.passed, "OK."] });
  for (const who of [team.ira, team.max, team.lin]) await team.send(who, who, "hello");
  await expect.poll(() => team.query("select * from steps where name = 'context'").length).toBe(3);
  await expect.poll(() => team.model.requests.length).toBe(2);
  await team.postsAfter(team.lin, slow.open);
  expect([team.ira, team.max, team.lin].map((who) => team.platform.posts(who).at(-1).text)).toEqual([
    "OK.",
    "OK.",
    "OK.",
  ]);
});

it("warns the owner once at 80%, then refuses by name until an owner raises it or the day ends", async () => {
  const team = await start({ SAMOVAR_TIMEZONE: "Asia/Shanghai" });
  await team.inPrivate(team.ira, "/budget person 100k");
  team.model.on("big", costing(81_000));
  team.model.on("more", costing(18_500));
  const [warning] = await team.postsAfter(team.ira, () => team.send(team.max, team.group, "@bot big"));
  expect([warning.text, warning.buttons]).toEqual([
    expect.stringMatching(/^Max: .*100,000 tokens.*80%/),
    ["Raise for today"],
  ]);
  expect(await team.postsAfter(team.ira, () => team.send(team.max, team.group, "@bot more"))).toEqual([]);

  const [refusal] = await team.say(team.max, team.group, "@bot hello");
  expect(refusal.text).toMatch(/one person a day \(100,000 tokens\).*resets at [\d-]{10} 00:00 \(Asia\/Shanghai\)/);
  expect(await team.inGroup(team.max, "/note")).toContain("no notes");
  expect(await team.inGroup(team.lin, "@bot hello")).toBe("OK.");
  await team.click(team.max, refusal, "Raise for today");
  expect(team.platform.notices(team.max)).toEqual(["Only an owner can do that."]);
  await team.click(team.ira, refusal, "Raise for today");
  expect((await team.click(team.max, refusal, "Retry")).text).toBe("OK.");

  team.clock.jump(DAY);
  expect(await team.inPrivate(team.max, "/budget")).toContain("one person a day: 100,000 tokens, $8.00 (0% spent)");
});

it("offers the raise in private only to an owner, and tells anyone else whom to ask", async () => {
  const team = await start({}, { extras: { tools: [probe("look")] } });
  const { ira, max, group, model } = team;
  await team.stop();
  await team.start({ SAMOVAR_OWNERS: `${ira.id},telegram:999` });
  await team.say(max, group, "morning");
  await team.inPrivate(ira, "/budget person 100k");
  model.on("big", { ...costing(99_900), toolCalls: [call("look")] });
  const refusalFor = async (person, text) => (await team.say(person, person, text)).at(-1);

  const asking = expect.stringMatching(/If you need more, ask Ira\.$/);
  expect(await refusalFor(max, "something big")).toMatchObject({ text: asking, buttons: ["Continue"] });
  expect(await refusalFor(max, "hello")).toMatchObject({ text: asking, buttons: ["Retry"] });
  await refusalFor(ira, "something big");
  expect((await refusalFor(ira, "hello")).buttons).toEqual(["Retry", "Raise for today"]);
});

it.each([
  ["run 1000", "one run"],
  ["here 1000", "one chat a day"],
  ["Max 0", "one person a day"],
])("refuses under /budget %s before any request", async (limit, name) => {
  const team = await start();
  await team.say(team.max, team.group, "morning");
  await team.inGroup(team.ira, `/budget ${limit}`);
  expect(await team.inGroup(team.max, "@bot hello")).toContain(name);
  expect(team.model.requests).toEqual([]);
  await team.inGroup(team.ira, `/budget ${limit.split(" ")[0]} default`);
  expect(await team.inGroup(team.max, "@bot hello")).toBe("OK.");
});

it("lets only an owner set a limit, and none above the operator's ceiling", async () => {
  const team = await start({ SAMOVAR_DAILY_TOKENS: "1,000,000" });
  expect(await team.inGroup(team.max, "/budget day 1k")).toBe("Only an owner can do that.");
  expect(await team.inGroup(team.ira, "/budget day 2m")).toContain("above SAMOVAR_DAILY_TOKENS");
  expect(await team.inGroup(team.ira, "/budget Day：50万 $3")).toContain("everything a day: 500,000 tokens, $3.00");
});

it("trims context near a limit, and then drops a tier for answers that code checks", async () => {
  const team = await start({ SAMOVAR_DAILY_TOKENS: "900k", SAMOVAR_MODEL_FAST: "quick", SAMOVAR_MODEL_STRONG: "wise" });
  const chatter = async () => {
    await team.inGroup(team.max, "/new");
    for (let count = 0; count < 30; count++) await team.send(team.lin, team.group, "more on the launch ".repeat(8));
    await team.inGroup(team.max, "@bot when?");
    return team.model.requests.at(-1);
  };
  const models = async () => {
    await team.inGroup(team.max, "/roundtable Tea or coffee?");
    return team.model.requests.slice(-2).map(({ body }) => body.model);
  };
  const roomy = await chatter();
  team.model.on("big", costing(730_000));
  await team.say(team.ira, team.ira, "big");
  expect((await chatter()).bytes).toBeLessThan(roomy.bytes - 1000);
  expect(await models()).toEqual(["fake-model", "wise"]);
  team.model.on("huge", costing(80_000));
  await team.say(team.ira, team.ira, "huge");
  expect(await models()).toEqual(["quick", "fake-model"]);
  expect((await chatter()).body.model).toBe("fake-model");
});

it("gives background work the fast tier and half the day at most", async () => {
  const team = await start({ SAMOVAR_DAILY_TOKENS: "100k", SAMOVAR_MODEL_FAST: "quick" });
  const [card] = await team.say(team.ira, team.group, "/settings");
  await team.click(team.ira, card, "Attentive");
  team.model.on("hmm", { ...costing(49_900), json: { verdict: "quiet" } });
  await team.say(team.max, team.group, "hmm one");
  await team.say(team.max, team.group, "hmm two");
  expect(team.model.requests.map(({ body }) => body.model)).toEqual(["quick"]);
  expect(await team.inGroup(team.max, "@bot hello")).toBe("OK.");
});

it("shows spending by skill and person, with the cache hit rate, to admins alone", async () => {
  const team = await start({}, { yaml: "prices: {Fake-Model: {input: 10, cached: 1, output: 0}}" });
  const usage = { prompt_tokens: 10_000, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 5000 } };
  team.model.on(
    () => true,
    (request) => ({ json: TABLE[request.schema]?.(request) ?? "Hello", usage }),
  );
  await team.inGroup(team.max, "/roundtable Tea or coffee?");
  await team.inGroup(team.lin, "@bot hello");
  expect(await team.inPrivate(team.ira, "/usage")).toMatch(
    /110,000 tokens, \$0\.6[01], in 11 model calls.*50%.*roundtable: 100,000.*chat: 10,000.*Max: 100,000.*Lin: 10,000/s,
  );
  expect(await team.inPrivate(team.lin, "/usage week")).toMatch(/^Your usage in the last 7 days\n10,000 tokens[^M]*$/);
});

it("prices a well-known model without being told, when dollars are being counted", async () => {
  const team = await start({ SAMOVAR_MODEL: "gpt-4o-mini", SAMOVAR_DAILY_USD: "5" });
  team.model.on("hello", costing(100_000));
  await team.inPrivate(team.ira, "hello");
  expect(spent(team, "micros")).toBe(15_000);
});

it.each([
  ["1,500,000", { tokens: 1_500_000 }],
  ["1.5M tokens and ＄２.50", { tokens: 1_500_000, micros: 2_500_000 }],
  ["20 usd, 500k", { tokens: 500_000, micros: 20e6 }],
  ["500 $3", { tokens: 500, micros: 3e6 }],
  ["1.500", undefined],
  ["$1,5", undefined],
  ["-5", undefined],
])("reads the amount %j", (typed, amount) => {
  expect(amountOf(typed)).toEqual(amount);
});

it("finds the start of a day that has no midnight", () => {
  const start = startOfDay(Date.parse("2026-09-06T20:00Z"), "America/Santiago");
  expect(new Date(start).toISOString()).toBe("2026-09-06T04:00:00.000Z");
});
