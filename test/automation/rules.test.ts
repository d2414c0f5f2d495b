import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { crew, NOTE } from "../support/crew.ts";
import { acquaintedTeam, finding } from "../support/memory.ts";
import { call, probe, resultsIn, script } from "../support/scripts.ts";
import { tempFolder } from "../support/store.ts";
import { asking, scriptTable } from "../support/table.ts";

function homeWith(rules) {
  const home = tempFolder();
  mkdirSync(join(home, "rules"));
  for (const [name, text] of Object.entries(rules)) writeFileSync(join(home, "rules", `${name}.md`), text);
  return home;
}
const rule = (fields, body = "") => `---\n${fields.replaceAll("; ", "\n")}\n---\n${body}`;

it("lets an admin add, switch and remove a rule from chat, which then fires once for a message", async () => {
  const team = await acquaintedTeam();
  const adding = "/rules add outage on: message; keyword: outage, 故障; do: notify; to: Lin; text: Look at this; now.";
  expect(await team.inGroup(team.max, adding)).toContain("Only an admin");
  expect(await team.inGroup(team.ira, "/rules add loose on: message; do: block")).toContain("goes only with on: tool");
  await team.inGroup(team.ira, adding);
  const said = await team.send(team.max, team.group, "We have an OUTAGE");
  await team.settle();
  await team.platform.redeliver(said);
  await team.stop();
  await team.start();
  await team.say(team.max, team.group, "no outages today");
  await team.click(team.ira, (await team.say(team.ira, team.group, "/rules"))[0], "Turn off outage");
  await team.say(team.max, team.group, "another outage");
  expect(team.platform.posts(team.lin).map(({ text }) => text)).toEqual([
    "Look at this; now.\n\nMax, Launch: We have an OUTAGE",
  ]);
  expect(await team.inGroup(team.ira, "/rules remove outage")).not.toContain("outage:");
});

it.each([
  ["on: message; do: run; skill: do", "needs a match"],
  ["on: message; keyword: outage; do: notify; to: Olga", "“Olga” names no one person or group"],
  ["on: message; chat: Suport; do: notify", "no group called “suport”"],
  ["on: message; keyword: refund; do: context", "needs a text"],
])("refuses a rule that would never do what was meant: %s", async (typed, why) => {
  const team = await acquaintedTeam();
  expect(await team.inGroup(team.ira, `/rules add odd ${typed}`)).toContain(why);
});

it("puts a rule in force that is added under the name of one that was off", async () => {
  const team = await acquaintedTeam();
  const adding = "/rules add outage on: message; keyword: outage; do: notify; text: Look.";
  for (const line of [adding, "/rules off outage"]) await team.inGroup(team.ira, line);
  expect(await team.inGroup(team.ira, adding)).toContain("in force, in place of");
  expect(await team.inGroup(team.max, "an outage")).toBe("Look.");
});

it("keeps a group's rules when the group gets a new id", async () => {
  const team = await acquaintedTeam();
  const old = await team.enable(team.platform.group("Old", [team.ira, team.max]), "open");
  await team.ask(team.ira, old, "/rules add outage on: message; keyword: outage; do: notify; text: Look.");
  const moved = await team.platform.upgrade(old);
  await team.settle();
  expect(await team.ask(team.max, moved, "an outage")).toBe("Look.");
  expect(await team.ask(team.ira, moved, "/rules")).toContain("outage: message");
});

it("runs no skill with the rights of someone who has since been blocked", async () => {
  const team = await acquaintedTeam(undefined, {
    home: homeWith({ react: rule("on: fact; keyword: Postgres; do: run; skill: do", "Comment on it.") }),
  });
  await team.say(team.max, team.group, "We chose Postgres for billing");
  await team.inPrivate(team.ira, "/admin block Max");
  finding(team.model, { quote: "We chose Postgres for billing" });
  team.model.on(asking("criticism"), { json: { unsupported: [] } });
  expect(await team.postsAfter(team.group, () => team.pass(2 * DAY))).toEqual([]);
  expect(team.query("select rule from firings")).toEqual([{ rule: "react" }]);
});

it("notifies nobody who may not hear what matched", async () => {
  const team = await acquaintedTeam(undefined, {
    home: homeWith({ leak: rule("on: fact; pattern: lay.?offs; do: notify; to: Launch") }),
  });
  expect(await team.postsAfter(team.group, () => team.inPrivate(team.ira, "/remember layoffs come in May"))).toEqual(
    [],
  );
  const sales = await team.newGroup("Sales", [team.ira], "open");
  expect(
    await team.postsAfter(team.group, () => team.say(team.ira, sales, "/remember no lay-offs this year")),
  ).toHaveLength(1);
});

it("adds context, blocks a call and asks for approval", async () => {
  const home = homeWith({
    refunds: rule("on: message; keyword: refund; do: context", "Refunds take 14 days."),
    secrets: rule('on: tool; path: "*.env"; do: block', "Leave settings alone."),
    orders: rule("on: tool; pattern: ^order .*gold; do: ask", "Gold is dear."),
    loose: rule("on: message; do: notify"),
  });
  const team = await acquaintedTeam(undefined, { home, extras: { tools: [probe("order")] } });
  expect(team.logLines.join()).toContain("A rule needs a match");
  await team.inGroup(team.max, "@bot can I get a refund?");
  expect(team.model.lastPrompt).toContain("Refunds take 14 days.");
  script(team.model, "write", call("write_file", { path: "./app/.env", text: "x" }));
  await team.say(team.max, team.max, "write it");
  expect([resultsIn(team.model)[0], team.model.lastPrompt.includes("14 days")]).toEqual([
    "Failed. Blocked: Leave settings alone.",
    false,
  ]);
  script(team.model, "buy", call("order", { what: "gold" }));
  expect(await team.inPrivate(team.max, "buy it")).toContain("I ask because Gold is dear.");
});

it("ends a chain of rules that would go on for ever", async () => {
  const team = await acquaintedTeam(undefined, {
    home: homeWith({ echo: rule("on: run; keyword: do; do: run; skill: do", "Once more.") }),
  });
  expect(await team.say(team.max, team.group, "/do something")).toHaveLength(4);
  expect(team.logLines.join()).toContain("the chain is too long");
});

it("fires for what was stored just before a stop, and matches a hard pattern at once", async () => {
  const team = await acquaintedTeam(undefined, {
    home: homeWith({
      notes: rule("on: note; chat: Launch; do: notify; to: Ira"),
      slow: rule("on: message; pattern: ^(a+)+$; do: notify"),
    }),
  });
  expect(await team.say(team.max, team.group, `${"a".repeat(3000)}!`)).toEqual([]);
  await team.send(team.max, team.group, "/note launch: 3 March");
  await expect.poll(() => team.query("select id from happenings")).toHaveLength(1);
  await team.stop();
  await team.start();
  expect((await team.postsAfter(team.ira, () => team.pass(0))).map(({ text }) => text)).toEqual([
    expect.stringContaining("launch: 3 March"),
  ]);
});

it("ships rules that keep an adopted result's findings, and a workspace's overview", async () => {
  const team = await acquaintedTeam();
  team.model.on(() => true, crew(NOTE));
  scriptTable(team.model);
  finding(team.model, { quote: "Backups become a file copy" });
  await team.click(team.max, (await team.say(team.max, team.group, "/roundtable Postgres or SQLite?"))[0], "Adopt");
  expect(team.query("select text, confidence from facts where kind = 'finding'")).toEqual([
    { text: "Backups become a file copy", confidence: "medium" },
  ]);

  await team.click(team.max, (await team.say(team.max, team.group, "/sprint a note"))[0], "Approve");
  const [folder] = readdirSync(join(team.home, "workspaces"));
  expect(readFileSync(join(team.home, "workspaces", folder, "OVERVIEW.md"), "utf8")).toContain(
    "- note.md (21 bytes): We launch on 3 March.",
  );
});

describe("an operator's hook", () => {
  const hooked = (hooks, tools = []) =>
    acquaintedTeam(undefined, { yaml: JSON.stringify({ hooks }), extras: { tools } });

  it("gets JSON at a session's start and stop, once each, and adds what it prints to the prompt", async () => {
    const team = await hooked([
      { on: "session-start", command: 'cat >> seen; echo >> seen; echo "On call: Olga $OPENAI_API_KEY"' },
      { on: "Session Stop", command: "cat >> seen" },
    ]);
    await team.inPrivate(team.ira, "who is on call?");
    await team.inPrivate(team.ira, "and who is, again?");
    expect(team.model.lastPrompt).toContain("- On call: Olga\n");
    await team.inPrivate(team.ira, "/new");
    const seen = readFileSync(join(team.home, "seen"), "utf8")
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(seen).toMatchObject([
      { on: "session-start", person: team.ira.id },
      { on: "session-stop", session: seen[0].session },
    ]);
  });

  it.each([
    [{ on: "before-tool", command: "grep -q gold && echo no gold >&2 && exit 2; exit 0" }, "Blocked: no gold.", 0],
    [{ on: "before-tool", command: "sleep 30", timeout: 0.1 }, "Blocked: a hook timed out.", 0],
    [{ on: "after-tool", command: "grep -q Fine && exit 2; exit 0" }, "withheld", 1],
    [{ on: "before-tool", command: "exit 2", tools: ["run"] }, "Fine.", 1],
  ])("decides a tool call: %j", async (hook, result, runs) => {
    const order = probe("order");
    const team = await hooked([hook], [order]);
    script(team.model, "buy", call("order", { what: "gold" }));
    await team.say(team.ira, team.ira, "buy it");
    expect([resultsIn(team.model)[0], order.runs.length]).toEqual([expect.stringContaining(result), runs]);
  });

  it("is not waited for once it has exited, whatever it left running", async () => {
    const team = await hooked([{ on: "session-start", command: "sleep 15 & echo On call: Olga", timeout: 60 }]);
    const began = Date.now();
    await team.inPrivate(team.ira, "who is on call?");
    expect([team.model.lastPrompt.includes("On call: Olga"), Date.now() - began < 10_000]).toEqual([true, true]);
  });

  it("blocks a session with exit 2", async () => {
    const team = await hooked([{ on: "session-start", command: "echo closed for the holidays >&2; exit 2" }]);
    expect(await team.inPrivate(team.ira, "hello?")).toContain("closed for the holidays");
    expect(team.model.requests).toEqual([]);
  });
});
