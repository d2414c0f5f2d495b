import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fakeModel } from "./fakes/model.ts";
import { acquaintedTeam, bytesOf } from "./support/memory.ts";
import { site } from "./support/scripts.ts";
import { tempFolder } from "./support/store.ts";
import { asking, reasonsOf, scriptTable, seatOf } from "./support/table.ts";
import { gate, PLATFORMS } from "./support/team.ts";

const ASKED = "/roundtable Postgres or SQLite?";
const opens = asking("opening");
const requestsOf = (team, name) => team.model.requests.filter(asking(name));

async function table(changes = {}, platform = PLATFORMS.Telegram, options = {}) {
  const team = await acquaintedTeam(platform, options);
  scriptTable(team.model, changes);
  return team;
}
const hold = async (team, text = ASKED) => (await team.say(team.max, team.group, text))[0];

describe.each(Object.entries(PLATFORMS))("a roundtable on %s", (_, platform) => {
  it("gives one short card with the tally and the dissent, and the full record at a tap", async () => {
    const team = await table({}, platform);
    const [card, ...others] = await team.say(team.max, team.group, "@bot roundtable Postgres or SQLite?");
    expect(others).toEqual([]);
    expect(card.text).toMatch(
      /Recommendation: SQLite\nIt is simpler.*3 · SQLite: Architect, Operator, Product\n1 · Postgres: Sceptic.*Dissent \(Sceptic\): Nobody has measured.*A second server.*Load-test.*10 model calls/s,
    );
    expect(card.text.length).toBeLessThan(600);
    const posts = await team.postsAfter(team.group, () => team.click(team.lin, card, "Full record"));
    for (const name of ["Architect", "Operator", "Product", "Sceptic"])
      expect(posts.at(-1).file.text).toContain(reasonsOf(name));
  });

  it("asks all four at once, and shows a Stop button that only the asker or an admin may press", async () => {
    const team = await table({}, platform);
    team.model.on(opens, { chunks: [gate().passed] });
    await team.send(team.max, team.group, ASKED);
    const card = await team.seen(team.group, (post) => post.buttons.includes("Stop"));
    await expect.poll(() => requestsOf(team, "opening").length).toBe(4);
    await team.platform.click(team.lin, card, "Stop");
    await expect.poll(() => team.platform.notices(team.lin)).toEqual([expect.stringContaining("Only whoever asked")]);
    expect(await team.click(team.max, card, "Stop")).toMatchObject({
      text: "Stopped before it was finished.",
      buttons: [],
    });
    await expect.poll(() => requestsOf(team, "opening").every((request) => request.aborted)).toBe(true);
  });

  it("asks one question about a vague topic, and goes on from the answer", async () => {
    const team = await table({ frame: () => ({ clarity: "vague", ask: "What about the database?" }) }, platform);
    const card = await hold(team, "@bot roundtable the database");
    expect(card.text).toContain("What about the database?");
    await team.say(team.max, team.group, "which one to use", { replyTo: card });
    expect(requestsOf(team, "frame").map(({ last }) => last.includes("which one to use"))).toEqual([false, true]);
    expect(team.now(card).text).toContain("Recommendation");
  });
});

it("keeps from each opening the asker, their preference and every other persona's words", async () => {
  const web = await site({ "/load": "We peak at 40 writes a second." });
  const team = await table({ frame: () => ({ facts: ["There are two servers"] }) }, undefined, { yaml: web.yaml });
  await team.inGroup(team.ira, "/always keep data in the EU");
  await team.inGroup(team.lin, "/remember the service database holds forty gigabytes");
  await team.say(team.max, team.group, "I adore Postgres as the service database");
  await hold(team, `/roundtable I would hate SQLite. Postgres or SQLite? ${web.url}/load`);
  const prompts = requestsOf(team, "opening").map(({ prompt }) => prompt);
  expect(prompts).toHaveLength(4);
  for (const prompt of prompts) {
    expect(prompt).toMatch(/in the EU.*40 writes a second.*two servers.*forty gigabytes/s);
    expect(prompt).not.toMatch(
      /Max|adore|hate|moving parts leave|Backups become|Shipping this week|Nobody has measured/,
    );
  }
  for (const { last } of requestsOf(team, "challenge")) expect(last).not.toMatch(/Architect|Operator|Product|Sceptic/);
});

it("takes the topic from the talk when none is given", async () => {
  const team = await table();
  await team.say(team.lin, team.group, "We keep going back and forth on the database");
  expect((await hold(team, "/roundtable")).text).toContain("Recommendation");
  expect(requestsOf(team, "frame")[0].last).toContain("back and forth");
});

it("asks once more for bare agreement and for a near-copy, still blind", async () => {
  const team = await table({
    opening: (request) =>
      seatOf(request) === "Product"
        ? { reasons: "I agree." }
        : seatOf(request) === "Operator" && !request.last.includes("first answer")
          ? { reasons: reasonsOf("Architect") }
          : {},
  });
  expect((await hold(team)).text).toContain("Added little of their own: Product\n");
  const again = requestsOf(team, "opening").slice(4);
  expect(again.map(seatOf).sort()).toEqual(["Operator", "Product"]);
  expect(again.filter(({ prompt }) => prompt.includes(reasonsOf("Architect")))).toEqual([]);
});

it("counts a change of mind only if it names an argument for the new option", async () => {
  const numberOf = ({ last }, option) => Number(new RegExp(`(\\d)\\. For ${option}`).exec(last)[1]);
  const team = await table({
    challenge: (request) =>
      ({
        Architect: {
          option: "Postgres",
          convincedBy: seatOf(request) === "Architect" && numberOf(request, "Postgres"),
          confidence: "high",
        },
        Operator: { option: "Postgres" },
        Product: { option: "Postgres", convincedBy: numberOf(request, "SQLite") },
      })[seatOf(request)],
  });
  expect((await hold(team)).text).toContain("2 · Postgres: Architect, Sceptic\n2 · SQLite: Operator, Product");
});

it("holds a pre-mortem when the openings agree", async () => {
  const team = await table({ opening: () => ({ option: "SQLite" }) });
  expect((await hold(team)).text).toMatch(/How it could fail \(\w+\): The disk filled up/);
  expect([requestsOf(team, "premortem").length, requestsOf(team, "challenge").length]).toEqual([4, 0]);
});

it("recommends nothing when the table is evenly split, and still lets people adopt", async () => {
  const team = await table();
  const card = await hold(team, "/roundtable with The Skeptic and finance: Postgres or SQLite?");
  expect(card.text).toMatch(/evenly split.*Postgres: Sceptic.*SQLite: Finance/s);
  expect((await team.click(team.max, card, "Adopt")).buttons).toEqual(["Postgres", "SQLite", "Back"]);
  expect((await hold(team, "/roundtable with finance, wizard: now?")).text).toContain("no persona called “wizard”");
});

it("says so when confidence has broken a tie", async () => {
  const surer = (request) => ({ confidence: seatOf(request) === "Sceptic" ? "high" : "low" });
  const team = await table({ opening: surer, challenge: surer });
  const card = await hold(team, "/roundtable with sceptic, finance: Postgres or SQLite?");
  expect(card.text).toMatch(/Recommendation: Postgres.*The votes are equal/s);
  expect((await hold(team)).text).not.toContain("The votes are equal");
});

it("goes on without a persona whose answer is unusable, and says so", async () => {
  const team = await table();
  team.model.on((request) => opens(request) && seatOf(request) === "Product", "I like turtles");
  expect((await hold(team, "@bot 圆桌：Postgres or SQLite?")).text).toContain("Absent: Product");
});

it("repeats no finished call on Retry", async () => {
  const team = await table();
  team.model.on(asking("summary"), { status: 400 }, { times: 1 });
  expect((await team.click(team.max, await hold(team), "Retry")).text).toContain("Dissent");
  expect(requestsOf(team, "opening")).toHaveLength(4);
});

it("records an adopted option as a decision, which the audit reopens when a condition is met", async () => {
  const team = await table();
  const card = await hold(team);
  expect((await team.click(team.lin, card, "Adopt")).buttons).toContain("Adopt");
  expect((await team.click(team.max, card, "Adopt")).buttons).toEqual(["Start a sprint", "Full record"]);
  expect(await team.inGroup(team.lin, "/decisions")).toMatch(
    /Decided: SQLite” — Max.*Dissent: Sceptic: Nobody has measured/s,
  );
  expect(await team.inPrivate(team.max, "/inbox")).toContain("Load-test the writes");
  expect(await team.inGroup(team.lin, "/audit")).toContain("No fact here is due");

  await team.inGroup(team.lin, "/remember we added a second server today");
  team.model.on(asking("conditions"), { json: { fact: 1, condition: "A second server" } });
  expect(await team.inGroup(team.lin, "/audit")).toMatch(/Decided: SQLite.*Reopened.*we added a second server/s);
  expect(team.model.lastPrompt).toContain("Over 500 writes a second");
  expect((await team.say(team.max, team.max, "/inbox"))[0].text).toContain("Reopened");
});

it("makes the majority the dissent when another option is adopted", async () => {
  const team = await table();
  await team.click(team.max, await team.click(team.max, await hold(team), "Other option"), "Postgres");
  expect(await team.inGroup(team.lin, "/decisions")).toMatch(/Decided: Postgres.*Dissent: Architect/s);
});

it("votes again for new evidence, and not for pushback", async () => {
  const team = await table();
  const card = await hold(team);
  team.model.on(asking("weighing"), ({ last }) => ({
    json: last.includes("900")
      ? { kind: "evidence", facts: ["Peak load is 900 writes a second"] }
      : { kind: "pushback", facts: [] },
  }));
  await team.click(team.max, card, "Another round");
  expect((await team.say(team.max, team.group, "You are wrong, I insist on Postgres")).at(-1).text).toContain(
    "the vote stands",
  );
  expect(requestsOf(team, "opening")).toHaveLength(4);

  await team.click(team.lin, card, "Another round");
  expect((await team.say(team.lin, team.group, "I measured 900 writes a second at peak")).at(-1).text).toContain(
    "Recommendation",
  );
  expect(requestsOf(team, "opening").at(-1).last).toContain("Peak load is 900");
  expect(team.now(card).buttons).toEqual(["Full record"]);
  expect(team.query("select distinct asker from works")).toEqual([{ asker: team.max.id }]);
});

it("forgets a result, and its record, along with a message that it drew on", async () => {
  const team = await table({ frame: () => ({ facts: ["The client is zanzibar"] }) });
  const said = await team.send(team.lin, team.group, "The client is zanzibar");
  await team.click(team.max, await team.click(team.max, await hold(team), "Full record"), "Adopt");
  const [warning] = await team.say(team.lin, team.group, "/forget that", { replyTo: said });
  expect(warning.text).toMatch(/would go too.*Decided: SQLite/s);
  await team.click(team.lin, warning, "Forget");
  expect(bytesOf(team.home)).not.toContain("zanzibar");
});

it("lets an admin add a persona, which can then be asked alone or seated", async () => {
  const team = await table();
  const adding = "/personas add Lawyer: You think in liabilities.";
  expect(await team.inGroup(team.max, adding)).toContain("Only an admin");
  await team.inGroup(team.ira, adding);
  expect((await team.inGroup(team.max, "/personas")).match(/^• /gm)).toHaveLength(7);
  expect(await team.inGroup(team.max, "/ask lawyer may we scrape it?")).toBe("Lawyer\n\nOK.");
  expect(team.model.lastPrompt).toContain("You think in liabilities.");
  expect((await hold(team, "/roundtable with lawyer, user: Postgres or SQLite?")).text).toContain(
    "Lawyer, User advocate",
  );
});

it("sends a persona that names its own provider there", async () => {
  const [other, home] = [await fakeModel({ key: "" }), tempFolder()];
  scriptTable(other);
  mkdirSync(join(home, "personas"));
  writeFileSync(join(home, "personas/sceptic.md"), "---\nprovider: local\nmodel: tiny\n---\nYou doubt.");
  const team = await table({}, undefined, {
    home,
    yaml: `providers:\n  local: {baseUrl: "${other.env.OPENAI_BASE_URL}"}\n`,
  });
  expect((await hold(team)).text).toContain("Postgres: Sceptic");
  expect(other.requests.map(({ body, schema }) => `${body.model} ${schema}`)).toEqual([
    "tiny opening",
    "tiny challenge",
  ]);
  await other.close();
});

it("is only proposed by the model, and started by a person", async () => {
  const team = await table();
  const proposal = { name: "propose_skill", arguments: { skill: "roundtable", input: "Postgres or SQLite?" } };
  team.model.on("torn", { toolCalls: [proposal] }, { times: 1 });
  const card = await hold(team, "@bot we are torn about the database");
  expect([card.buttons, team.model.requests.length]).toEqual([["Start", "Just answer"], 1]);
  const [result] = await team.postsAfter(team.group, () => team.click(team.max, card, "Start"));
  expect(result.text).toContain("Recommendation: SQLite");
});

it("records each step's input, output, reason, tokens and time under the event", async () => {
  const team = await table();
  await hold(team);
  const [{ id }] = team.query("select id from events where reason = 'skill'");
  const [step] = team.query("select * from steps where event = ? and name = 'open 1'", id);
  expect(step).toMatchObject({
    input: expect.stringContaining("You are Architect"),
    output: expect.stringContaining(reasonsOf("Architect")),
    reason: "Architect opens blind",
  });
  expect([step.tokens > 0, step.ended_at >= step.started_at]).toEqual([true, true]);
  const finished = team.logLines.map((line) => JSON.parse(line)).find((line) => line.workflow === "roundtable");
  expect(finished).toMatchObject({ event: id, session: expect.any(String), run: step.run });
});
