import { describe, expect, it } from "vitest";
import { visit } from "../support/dashboard.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { call, probe, script } from "../support/scripts.ts";
import { install, lastAnswerPrompt } from "../support/skills.ts";
import { reasonsOf, scriptTable } from "../support/table.ts";
import { startTeam } from "../support/team.ts";

const PRICED = { yaml: "prices:\n  fake-model: {input: 50, output: 50}\n" };
const pageFor = async (team, person, path) => (await visit(team, person)).open(path);

it("says on each empty page how to fill it, in the viewer's language", async () => {
  const team = await startTeam();
  const { open } = await visit(team, team.ira);
  const hints = {
    overview: "Ask the bot",
    roundtables: "/roundtable",
    decisions: "/remember",
    memory: "/note",
    approvals: "Nothing waits",
    schedules: "/schedule",
    skills: "three times",
  };
  for (const [page, hint] of Object.entries(hints)) expect((await open(page)).text).toContain(hint);
  await team.inPrivate(team.ira, "/me language zh");
  expect((await open("approvals")).text).toContain("没有待你审批");
  expect((await open("constructor")).status).toBe(404);
});

describe("runs", () => {
  it("shows each step with its prompt, reason, tokens and cost", async () => {
    const team = await startTeam(undefined, { ...PRICED, extras: { tools: [probe("stock")] } });
    script(team.model, "chairs", call("stock", { what: "oak chairs" }), "We have nine.");
    await team.inGroup(team.max, "@bot how many chairs?");
    const { text } = await (await pageFor(team, team.ira, "runs")).follow("how many chairs?");
    const [{ tokens, micros }] = team.query(
      "select input_tokens + output_tokens as tokens, micros from model_calls order by id",
    );
    expect(text).toContain(
      `fake-model ${tokens.toLocaleString("en")} tokens, $${(micros / 1e6).toFixed(2)} calls stock`,
    );
    expect(text).toMatch(
      /context .*routed to chat.* think .*Prompt system Your name is .*oak chairs .*Fine\..*We have nine/,
    );
  });

  it("shows an admin what a private chat cost and that it failed, and none of its words", async () => {
    const team = await acquaintedTeam();
    team.model.on("job hunting", { status: 400, message: "no job hunting" });
    await team.say(team.max, team.max, "I am job hunting");
    const [{ event }] = team.query("select event from runs where status = 'failed'");
    const [ira, max, lin] = [await visit(team, team.ira), await visit(team, team.max), await visit(team, team.lin)];

    expect((await ira.open("runs?show=failed")).text).toMatch(/failed: modelRefused .* Max/);
    expect((await ira.open(`runs?event=${event}`)).text).toMatch(/only its steps and costs.* think/);
    expect((await ira.crawl(40)).map(({ source }) => source).join()).not.toContain("hunting");
    expect((await max.open(`runs?event=${event}`)).text).toContain("Max: I am job hunting");
    expect((await lin.open(`runs?event=${event}`)).status).toBe(404);
  });

  it("withholds from a guest a group's earlier prompts, which drew on the team", async () => {
    const team = await acquaintedTeam();
    const pat = team.platform.person("Pat");
    const clients = await team.newGroup("Clients", [team.ira, pat], "private");
    await team.inGroup(team.max, "/remember the margin is eleven percent");
    await team.say(pat, clients, "@bot what is the margin?");
    const { open } = await visit(team, pat);
    const { url, text } = await (await open("runs")).follow("what is the margin?");
    expect(text).toContain("eleven");
    await team.say(team.ira, clients, "/admin kind guest");
    expect((await open(url)).source).not.toContain("eleven");
  });
});

it("charts everyone's spending for an admin, and for others their own", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "@bot one?");
  await team.inGroup(team.lin, "@bot two, at some length?");
  const spent = (where) =>
    team.query(`select sum(input_tokens + output_tokens) as n from model_calls ${where}`)[0].n.toLocaleString("en");
  const todays = ({ document }) => [...document.querySelector(".chart").querySelectorAll("title")].at(-1).textContent;
  const [all, own] = [await pageFor(team, team.ira, "overview"), await pageFor(team, team.max, "overview")];
  expect(todays(all)).toContain(`: ${spent("")} tokens`);
  expect(todays(own)).toContain(`: ${spent(`where person = '${team.max.id}'`)} tokens`);
  expect([all.text.includes("Lin"), own.text.includes("Lin")]).toEqual([true, false]);
  expect((await pageFor(team, team.max, "health")).status).toBe(404);
});

it("sets a roundtable's positions side by side, and lists its decision with the dissent", async () => {
  const team = await startTeam();
  scriptTable(team.model);
  const card = (await team.say(team.ira, team.group, "/roundtable Postgres or SQLite?")).at(-1);
  await team.click(team.ira, card, "Adopt");
  const { open } = await visit(team, team.ira);
  const table = await (await open("roundtables")).follow("Which database");
  expect(
    [...table.document.querySelectorAll(".columns .badge")].map(({ textContent }) => textContent.trim()).sort(),
  ).toEqual(["Postgres", "SQLite", "SQLite", "SQLite"]);
  expect(table.text).toContain("adopted: SQLite");
  expect((await open("decisions")).text).toContain(`Dissent Sceptic: ${reasonsOf("Sceptic")}`);
});

it("links a roundtable's full record to its page, once there is a public address", async () => {
  const team = await startTeam();
  await team.stop();
  await team.start({ SAMOVAR_PUBLIC_URL: team.url });
  scriptTable(team.model);
  await team.click(
    team.max,
    (await team.say(team.max, team.group, "/roundtable Postgres or SQLite?")).at(-1),
    "Full record",
  );
  const [{ content }] = team.query("select content from replies where key like 'record %'");
  const [url] = /http:[^>]+/.exec(content);
  expect((await fetch(url)).status).toBe(401);
  expect((await pageFor(team, team.max, url)).text).toContain(reasonsOf("Sceptic"));
});

describe("memory", () => {
  it("finds a fact with its source, and lets only its speaker or an admin correct it", async () => {
    const team = await acquaintedTeam();
    await team.inGroup(team.max, "/remember the [[launch]] is on 3 March");
    const factFor = async (person) => (await pageFor(team, person, "memory?q=launch")).follow("3 March");
    expect((await factFor(team.lin)).buttons).toEqual([]);
    const fact = await factFor(team.max);
    expect(fact.text).toMatch(/Source “.*3 March” — Max, .*Launch/);

    const asking = await fact.press("Correct", "the [[launch]] is on 17 March");
    expect(asking.text).toContain("It will be heard in: Launch");
    const corrected = await asking.press("Correct");
    expect(corrected.document.querySelector(".graph").textContent).toMatch(/replaces[\s\S]*the \[\[launch/);
    expect(await team.inGroup(team.lin, "/about launch")).toMatch(/17 March[\s\S]*3 March.*superseded/);
  });

  it("edits a group's note where it is, and erases it", async () => {
    const team = await acquaintedTeam();
    await team.inGroup(team.max, "/note launch: waits for [[billing]]");
    const graph = await pageFor(team, team.max, "memory");
    expect([...graph.document.querySelectorAll(".graph a title")].map(({ textContent }) => textContent.trim())).toEqual(
      ["launch", "billing"],
    );
    const edited = await (await graph.follow("launch")).press("Save", "waits for legal\r\nand the aardvark");
    expect(await team.inGroup(team.lin, "/note launch")).toContain("waits for legal\nand the aardvark");
    await edited.press("Erase for good");
    expect(team.dump()).not.toContain("aardvark");
  });

  it("keeps whatever people write as text", async () => {
    const team = await startTeam();
    const hostile = `"'></textarea></title><script>x</script><img src=x> [a](javascript:x)`;
    team.model.on("script", hostile);
    for (const line of [
      `/remember [[<i id=z>]] ${hostile}`,
      `/note <i id=z>: ${hostile}`,
      `@bot ${hostile}`,
      `/remind in 2 days ${hostile}`,
    ])
      await team.say(team.ira, team.group, line);
    const pages = await (await visit(team, team.ira)).crawl(50, [`memory?q=${encodeURIComponent(hostile)}`]);
    expect(pages.filter(({ source }) => source.includes("&lt;script&gt;")).length).toBeGreaterThan(5);
    for (const { document, headers } of pages) {
      expect([...document.querySelectorAll("script, img, #z, [href^=javascript]")]).toEqual([]);
      expect(headers.get("content-security-policy")).toMatch(
        /^default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'/,
      );
    }
  });
});

it("approves a call once, for whoever may, and closes its card in the chat", async () => {
  const order = probe("order", { risk: "write", idempotent: false });
  const team = await acquaintedTeam(undefined, { extras: { tools: [order] } });
  script(team.model, "chairs", call("order", { what: "chairs" }));
  const [card] = await team.say(team.max, team.group, "@bot get us chairs");
  expect((await pageFor(team, team.lin, "approvals")).buttons).toEqual([]);
  const page = await pageFor(team, team.max, "approvals");
  expect((await page.press("Approve")).text).toMatch(/Decided .*Approved by Max/);
  await page.press("Approve");
  expect([order.runs, team.now(card).buttons]).toEqual([[{ what: "chairs" }], []]);
});

it("lets an admin pause a group's schedule, which a member can only see", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/schedule daily at 9:00 tell us a proverb");
  expect(await pageFor(team, team.lin, "schedules")).toMatchObject({
    text: expect.stringContaining("proverb"),
    buttons: [],
  });
  await (await pageFor(team, team.ira, "schedules")).press("Pause");
  expect(await team.inGroup(team.max, "/schedules")).toContain("paused");
});

it("shows a skill's versions and lessons, and acts on both", async () => {
  const team = await startTeam();
  for (const text of ["First text.", "Second text."]) await install(team, "haiku", text);
  team.model.on(({ schema }) => schema === "mistake", { json: { kind: "length", severe: true } });
  team.model.on(({ schema }) => schema === "lesson", { json: { lesson: "Count the syllables.", merges: [] } });
  for (const line of ["/haiku rain", "/wrong too long"]) await team.say(team.max, team.group, line);
  const skill = await (await pageFor(team, team.ira, "skills")).follow("haiku");
  expect(skill.text).toMatch(/1 use.*-First text. \+Second text\./);
  await (await skill.press("Approve")).press("Go back");
  await team.say(team.max, team.group, "/haiku snow");
  for (const text of ["First text.", "Count the syllables."]) expect(lastAnswerPrompt(team)).toContain(text);
});
