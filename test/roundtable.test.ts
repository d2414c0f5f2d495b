import { describe, expect, it } from "vitest";
import { gate, PLATFORMS, startTeam } from "./support/team.ts";

const opens = ({ schema }) => schema === "opening";
const seatOf = ({ prompt }) => /You are (\w+),/.exec(prompt)[1];
const position = (name) => ({
  stance: name === "Sceptic" ? "Postgres." : "SQLite.",
  reasons: `Reasons of ${name}.`,
  risk: "Growth.",
});

async function table(platform = PLATFORMS.Telegram) {
  const team = await startTeam(platform);
  team.model.on(opens, (request) => ({ json: position(seatOf(request)) }));
  team.model.on(({ schema }) => schema === "summary", {
    json: { summary: "SQLite.", dissent: "Sceptic fears scale." },
  });
  return team;
}

describe.each(Object.entries(PLATFORMS))("a roundtable on %s", (_, platform) => {
  it("gives four blind positions and a summary that keeps the dissent, in one card", async () => {
    const team = await table(platform);
    await team.say(team.lin, team.group, "We have two servers");
    expect(await team.inGroup(team.max, "@bot roundtable Postgres or SQLite?")).toMatch(
      /Architect: SQLite.*Operator: SQLite.*Product: SQLite.*Sceptic: Postgres.*Summary: SQLite.*Dissent: Sceptic fears/s,
    );
    const openings = team.model.requests.filter(opens);
    expect(openings.map(({ prompt }) => [prompt.includes("two servers"), prompt.includes("Reasons of")])).toEqual(
      Array(4).fill([true, false]),
    );
    expect(team.model.requests).toHaveLength(5);
  });

  it("asks all four at once, and shows a Stop button that only the asker or an admin may press", async () => {
    const team = await table(platform);
    team.model.on(opens, { chunks: [gate().passed] });
    await team.send(team.max, team.group, "/roundtable Postgres or SQLite?");
    const card = await team.seen(team.group, (post) => post.buttons.includes("Stop"));
    await expect.poll(() => team.model.requests.length).toBe(4);
    await team.platform.click(team.lin, card, "Stop");
    await expect.poll(() => team.platform.notices(team.lin)).toEqual([expect.stringContaining("Only whoever asked")]);
    expect(await team.click(team.max, card, "Stop")).toMatchObject({
      text: "Stopped before it was finished.",
      buttons: [],
    });
    await expect.poll(() => team.model.requests.every((request) => request.aborted)).toBe(true);
  });
});

it("goes on without a persona whose answer is unusable, and says so", async () => {
  const team = await table();
  team.model.on((request) => opens(request) && seatOf(request) === "Product", "I like turtles");
  expect(await team.inGroup(team.max, "@bot 圆桌：Postgres or SQLite?")).toMatch(/Product is absent.*Summary/s);
});

it("repeats no finished call on Retry", async () => {
  const team = await table();
  team.model.on(({ schema }) => schema === "summary", { status: 400 }, { times: 1 });
  const [card] = await team.say(team.max, team.group, "/roundtable Postgres or SQLite?");
  expect((await team.click(team.max, card, "Retry")).text).toContain("Dissent");
  expect(team.model.requests.filter(opens)).toHaveLength(4);
});

it("is only proposed by the model, and started by a person", async () => {
  const team = await table();
  const proposal = { name: "propose_skill", arguments: { skill: "roundtable", input: "Postgres or SQLite?" } };
  team.model.on("torn", { toolCalls: [proposal] }, { times: 1 });
  const [card] = await team.say(team.max, team.group, "@bot we are torn about the database");
  expect([card.buttons, team.model.requests.length]).toEqual([["Start", "Just answer"], 1]);
  const [result] = await team.postsAfter(team.group, () => team.click(team.max, card, "Start"));
  expect(result.text).toContain("Roundtable: Postgres or SQLite?");
});

it("records each step's input, output, reason, tokens and time under the event", async () => {
  const team = await table();
  await team.inGroup(team.max, "/roundtable Postgres or SQLite?");
  const [{ id }] = team.query("select id from events where reason = 'skill'");
  const [step] = team.query("select * from steps where event = ? and name = 'open 1'", id);
  expect(step).toMatchObject({
    input: expect.stringContaining("You are Architect"),
    output: expect.stringContaining("Reasons of Architect"),
    reason: "Architect opens blind",
  });
  expect([step.tokens > 0, step.ended_at >= step.started_at]).toEqual([true, true]);
  const finished = team.logLines.map((line) => JSON.parse(line)).find((line) => line.workflow === "roundtable");
  expect(finished).toMatchObject({ event: id, session: expect.any(String), run: step.run });
});
