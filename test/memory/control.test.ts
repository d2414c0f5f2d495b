import { describe, expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { acquaintedTeam, bytesOf, finding } from "../support/memory.ts";
import { call, script } from "../support/scripts.ts";
import { gate, PLATFORMS } from "../support/team.ts";

describe("/share", () => {
  it("lifts one item to a group or the team, for its author or an admin only", async () => {
    const team = await acquaintedTeam();
    const board = await team.newGroup("Board", [team.ira, team.max, team.lin], "private");
    const [ref] = (await team.ask(team.max, board, "/remember the offsite is in Lisbon")).match(/#\w{5}/);
    await team.ask(team.max, board, "/remember the offsite will announce layoffs");
    expect(await team.ask(team.lin, board, `/share ${ref} to team`)).toContain("Only its author");
    expect(await team.inGroup(team.lin, "/search offsite")).toContain("nothing");
    expect(await team.ask(team.max, board, `/share ${ref} to team`)).toContain("Shared with the team");
    expect(await team.inGroup(team.lin, "/search offsite")).toMatch(/^• “the offsite is in Lisbon” — Max, [\d-]+$/);

    await team.inPrivate(team.max, "/me allergy: peanuts");
    const [card] = await team.say(team.max, team.max, "/share peanuts");
    await team.click(team.max, card, "Board");
    await team.say(team.max, board, "@bot lunch ideas?");
    expect(team.model.lastPrompt).toContain("peanuts");
    await team.inGroup(team.max, "@bot lunch ideas?");
    expect(team.model.lastPrompt).not.toContain("peanuts");
  });
});

describe.each(Object.entries(PLATFORMS))("/forget on %s", (_, platform) => {
  it("takes an item and all that came of it out of the database file", async () => {
    const team = await acquaintedTeam(platform);
    team.model.on(
      ({ schema }) => schema === "session_log",
      ({ last }) => ({
        json: {
          summary: last.includes("zanzibar") ? "zanzibar came up" : "Only lunch came up",
          decisions: [],
          openQuestions: [],
          nextSteps: [],
        },
      }),
    );
    team.model.on(({ schema, prompt }) => !schema && prompt.includes("zanzibar"), "So it is zanzibar.");
    finding(team.model, { quote: "the merger is with zanzibar" });
    await team.inPrivate(team.ira, "what is for lunch?");
    await team.inPrivate(team.ira, "between us, the merger is with zanzibar");
    await team.inPrivate(team.ira, "/new");
    expect(await team.inPrivate(team.ira, "/log")).toContain("zanzibar");
    const [ref] = (await team.inPrivate(team.ira, "/memory")).match(/#\w{5}/);
    await team.inPrivate(team.ira, `/share ${ref} to team`);
    await team.say(team.max, team.group, "@bot who is the merger with?");
    expect(bytesOf(team.home)).toContain("zanzibar");

    expect(await team.inPrivate(team.ira, `/forget ${ref}`)).toMatch(
      /is forgotten.*Backups, exports and the chat platform keep/,
    );
    expect(team.dump()).not.toContain("zanzibar");
    expect(bytesOf(team.home)).not.toContain("zanzibar");
    expect(await team.inPrivate(team.ira, "/log")).toContain("Only lunch came up");
  });

  it("forgets everything of a person's once they confirm, and nothing of anyone else's", async () => {
    const team = await acquaintedTeam(platform);
    await team.say(team.max, team.group, "I keep a quokka at home");
    await team.say(team.lin, team.group, "I keep a gerbil at home");
    for (const text of [
      "/me pet: quokka",
      "/always mention my quokka",
      "/note pets: one quokka",
      "/remember the quokka eats figs",
      "name my quokka?",
    ])
      await team.inPrivate(team.max, text);
    const [card] = await team.say(team.max, team.group, "/forget everything");
    expect((await team.click(team.ira, card, "Forget everything")).buttons).toHaveLength(2);
    expect((await team.click(team.max, card, "Forget everything")).text).toContain("Everything of yours is forgotten");
    expect(bytesOf(team.home)).not.toContain("quokka");
    expect(await team.inGroup(team.lin, "/search keep at home")).toContain("gerbil");
  });
});

it("stops work that is still holding the forgotten words", async () => {
  const team = await acquaintedTeam();
  const said = await team.send(team.max, team.group, "the merger is with zanzibar");
  const held = gate();
  team.model.on("merger?", { chunks: [held.passed, "With zanzibar."] });
  await team.send(team.lin, team.lin, "who is the merger with, for the merger?");
  await expect.poll(() => team.model.lastPrompt).toContain("zanzibar");
  await team.say(team.max, team.group, "/forget", { replyTo: said });
  held.open();
  await team.settle();
  expect(bytesOf(team.home)).not.toContain("zanzibar");
});

it("leaves the click to a person when forgetting is asked for in plain words", async () => {
  const team = await acquaintedTeam();
  const said = await team.send(team.max, team.group, "the merger is with zanzibar");
  script(team.model, "forget that", call("command", { line: "forget" }));
  const [card] = await team.say(team.max, team.group, "@bot please forget that", { replyTo: said });
  expect(team.dump()).toContain("zanzibar");
  await team.click(team.max, card, "Forget 1");
  expect(bytesOf(team.home)).not.toContain("zanzibar");
});

it("deletes a chat's talk after the time that an admin has set, and keeps its facts", async () => {
  const team = await acquaintedTeam();
  await team.say(team.max, team.group, "an aardvark got into the office", { time: team.clock.now() - 40 * DAY });
  await team.say(team.max, team.group, "a badger got into the office");
  await team.inGroup(team.max, "/remember the office door sticks");
  expect(await team.inGroup(team.max, "/retention 30")).toContain("Only an admin");
  const [card] = await team.say(team.ira, team.group, "/retention 1 Month");
  expect(card.text).toContain("deletes 1 older message");
  await team.click(team.ira, card, "Delete them");
  expect(bytesOf(team.home)).not.toContain("aardvark");
  expect(team.dump()).toContain("badger");
  await team.pass(31 * DAY);
  expect(team.dump()).not.toContain("badger");
  expect(await team.inGroup(team.max, "/search office")).toContain("door sticks");
});

it("asks before it takes a bare forget in a Slack thread for the thread's root", async () => {
  const team = await acquaintedTeam(PLATFORMS.Slack);
  const thread = await team.platform.openThread(team.lin, team.group, "the quarterly numbers");
  const [card] = await team.say(team.ira, team.group, "@bot forget", { thread });
  expect([card.buttons, team.dump().includes("quarterly")]).toEqual([["Forget 1"], true]);
});
