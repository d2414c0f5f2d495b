import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/core/clock.ts";
import { call, probe, script } from "../support/scripts.ts";
import { asked, cardsFor, install, lastAnswerPrompt } from "../support/skills.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

const LESSON = "Keep a summary under fifty words.";
const writes = (team, lesson, merges = []) =>
  team.model.on(({ schema }) => schema === "lesson", { json: { lesson, merges } });
const sorts = (team, kind, severe = false) =>
  team.model.on(({ schema }) => schema === "mistake", { json: { kind, severe } });

async function learning(platform = undefined, options = {}) {
  const team = await startTeam(platform, options);
  await install(team, "summary", "Sum it up.");
  writes(team, LESSON);
  sorts(team, "length");
  const run = async (person = team.max, room = team.group) => (await team.say(person, room, "/summary the week"))[0];
  async function fail(person = team.max, room = team.group) {
    await team.say(person, room, "Too long, I cannot read that", { replyTo: await run(person, room) });
  }
  async function learn(person = team.max, room = team.group, decider = team.ira) {
    for (const _ of [1, 2, 3]) await fail(person, room);
    await team.click(decider, (await cardsFor(team, decider, "Approve"))[0], "Approve");
  }
  const applies = async (lesson, person = team.max, room = team.group) => {
    await run(person, room);
    return lastAnswerPrompt(team).includes(lesson);
  };
  return { team, run, fail, learn, applies };
}

it.each(Object.entries(PLATFORMS))(
  "learns from three like failures, verifies the lesson and rolls it back, on %s",
  async (_, platform) => {
    const { team, run, fail, applies } = await learning(platform);
    const { ira, max } = team;
    await fail();
    await fail(team.lin);
    sorts(team, "tone");
    await fail();
    expect(asked(team, "lesson")).toEqual([]);

    sorts(team, "length");
    await fail();
    expect(asked(team, "lesson")[0].prompt.match(/Too long/g)).toHaveLength(3);
    expect(await cardsFor(team, max, "Approve")).toEqual([]);
    const [proposal] = await cardsFor(team, ira, "Approve");
    expect(proposal.text).toContain("summary went wrong in the same way 3 times");
    expect(await applies(LESSON)).toBe(false);

    await team.click(ira, proposal, "Approve");
    expect(await applies(LESSON)).toBe(true);
    await team.say(max, team.group, "@bot an ordinary question?");
    expect(lastAnswerPrompt(team)).not.toContain(LESSON);
    for (const _ of [2, 3, 4]) await run();
    expect(await team.inGroup(max, "/lessons")).toContain("on trial, 4 of 5 clean runs");
    await run();
    expect(await team.inGroup(max, "/lessons")).toContain("(verified)");

    await fail();
    const [relapse] = await cardsFor(team, ira, "Roll back");
    expect(relapse.buttons).toEqual(["Strengthen", "Roll back", "Keep"]);
    await team.click(ira, relapse, "Roll back");
    expect(await applies(LESSON)).toBe(false);
  },
);

describe("who hears a lesson", () => {
  it("keeps one from a private chat out of every group, and lets that person decide on it", async () => {
    const { team, fail, learn, applies } = await learning();
    const { ira, max } = team;
    await team.inGroup(max, "@bot hello");
    await fail();
    await fail();
    await learn(max, max, max);
    expect(await cardsFor(team, ira, "Approve")).toEqual([]);
    expect(await applies(LESSON, max, max)).toBe(true);

    const before = team.model.requests.length;
    expect(await applies(LESSON)).toBe(false);
    expect(await applies(LESSON, ira, ira)).toBe(false);
    expect(await team.inGroup(max, "/lessons")).toContain("no lessons");
    // The group's own two failures were not used up, and its third is written up from them alone.
    writes(team, "The group's lesson.");
    await fail();
    expect(
      asked(team, "lesson")
        .at(-1)
        .prompt.match(/Too long/g),
    ).toHaveLength(3);
    expect(
      team.model.requests
        .slice(before)
        .map(({ prompt }) => prompt)
        .join(),
    ).not.toContain(LESSON);
  });

  it("shares one among open groups, and not with a guest group", async () => {
    const { team, learn, applies } = await learning();
    await learn();
    expect(await applies(LESSON, team.ira, await team.newGroup("Ops", [team.ira], "open"))).toBe(true);
    expect(await applies(LESSON, team.ira, await team.newGroup("Client", [team.ira], "guest"))).toBe(false);
  });

  it("lets only an admin decide on a group's", async () => {
    const { team, fail, applies } = await learning();
    for (const _ of [1, 2, 3]) await fail();
    const [list] = await team.say(team.max, team.group, "/lessons");
    await team.click(team.max, list, "Approve 1");
    expect(await applies(LESSON)).toBe(false);
    await team.click(team.ira, list, "Approve 1");
    expect(await applies(LESSON)).toBe(true);
    expect(await cardsFor(team, team.ira, "Approve")).toEqual([]);
  });

  it("forgets one together with what it was drawn from", async () => {
    const { team, learn } = await learning();
    await learn();
    const [card] = await team.say(team.max, team.max, "/forget me");
    await team.click(team.max, card, card.buttons[0]);
    expect(team.dump()).not.toMatch(/fifty words|cannot read that/);
  });

  it.each([
    ["max", "Be brief."],
    ["lin", undefined],
  ])("brings back what a lesson of %s's had replaced, unless that is forgotten too", async (who, left) => {
    const { team, run, fail } = await learning();
    for (const [person, kind, lesson, merges] of [
      [team.lin, "length", "Be brief.", []],
      [team.max, "tone", "Be brief and kind.", [1]],
      [team.ira, "format", "Be brief, kind and tidy.", [1]],
    ]) {
      sorts(team, kind, true);
      writes(team, lesson, merges);
      await team.say(person, team.group, "/new");
      await fail(person);
      await team.click(team.ira, (await cardsFor(team, team.ira, "Approve"))[0], "Approve");
    }
    expect(team.query("select id from lessons where status = 'merged'")).toHaveLength(2);

    const [card] = await team.say(team[who], team[who], "/forget me");
    await team.click(team[who], card, card.buttons[0]);
    expect(team.query("select text, status from lessons")).toEqual(left ? [{ text: left, status: "trial" }] : []);
    expect(team.dump()).not.toMatch(/and kind|and tidy/);
    await run(team.ira);
    expect(lastAnswerPrompt(team).match(/Be brief.*/)?.[0]).toBe(left);
  });
});

describe("what counts as a failure", () => {
  const failures = (team) => team.query("select skill, by, kind from failures");

  it.each(Object.entries(PLATFORMS))(
    "a thumbs-down on an answer, until it is taken back, on %s",
    async (_, platform) => {
      const { team, run } = await learning(platform);
      const react = (...args) => team.postsAfter(team.group, () => team.platform.react(team.lin, ...args));
      const answer = await run();
      await react(answer, "👍");
      await react((await team.say(team.max, team.group, "/help"))[0], "👎");
      expect(failures(team)).toEqual([]);
      expect(await react(answer, "👎")).toEqual([]);
      expect(failures(team)).toEqual([{ skill: "summary", by: "thumbs", kind: "thumbs-down" }]);
      await react(answer, "👎", { takeBack: true });
      expect(failures(team)).toEqual([]);
    },
  );

  it("one run, however many people turn their thumbs down on it", async () => {
    const { team, run } = await learning();
    const answer = await run();
    for (const person of [team.ira, team.max, team.lin]) await team.platform.react(person, answer, "👎");
    await team.settle();
    expect(failures(team)).toHaveLength(3);
    expect(asked(team, "lesson")).toEqual([]);
  });

  it("a rejected approval, with its reason", async () => {
    const { team } = await learning(undefined, { extras: { tools: [probe("deploy", { risk: "dangerous" })] } });
    script(team.model, "ship", call("deploy"), "Then not.");
    for (const _ of [1, 2, 3])
      await team.say(team.ira, team.group, "/reject never on Fridays", {
        replyTo: (await team.say(team.ira, team.group, "@bot ship it"))[0],
      });
    expect(failures(team)).toEqual(Array(3).fill({ skill: "chat", by: "approval", kind: "approval of deploy" }));
    expect(asked(team, "lesson")[0].prompt).toContain("never on Fridays");
    await team.click(team.ira, (await cardsFor(team, team.ira, "Approve"))[0], "Approve");
    await team.inGroup(team.max, "@bot anything new?");
    expect(team.model.lastPrompt).toContain(LESSON);
  });

  it("a correction, but not news that sounds like one, and a question costs no second call", async () => {
    const { team, run } = await learning();
    await team.say(team.max, team.group, "And next week?", { replyTo: await run() });
    expect(asked(team, "mistake")).toEqual([]);
    sorts(team, "none");
    await team.say(team.max, team.group, "No, we moved it since", { replyTo: await run() });
    expect(asked(team, "mistake")).toHaveLength(1);
    expect(failures(team)).toEqual([]);
  });

  it("one severe failure, which is enough for a proposal", async () => {
    const { team, run } = await learning();
    sorts(team, "wrong facts", true);
    expect(await team.inPrivate(team.ira, "/wrong")).toContain("cannot tell which answer");
    await run();
    expect(await team.inGroup(team.max, "/wrong you invented a customer")).toContain("Noted");
    expect((await cardsFor(team, team.ira, "Approve"))[0].text).toContain("one severe mistake");
  });

  it("not as a relapse, where the run was older than the lesson", async () => {
    const { team, run, learn } = await learning();
    const old = await run();
    team.clock.jump(HOUR);
    await learn();
    await team.say(team.max, team.group, "Too long", { replyTo: old });
    expect(await cardsFor(team, team.ira, "Roll back")).toEqual([]);
  });
});

it("undoes a relapse when the last thumbs-down behind it is taken back", async () => {
  const { team, run } = await learning();
  const { ira, max, lin, group } = team;
  const react = (who, post, how = {}) => team.postsAfter(group, () => team.platform.react(who, post, "👎", how));
  for (const _ of [1, 2, 3]) await react(max, await run());
  await team.click(ira, (await cardsFor(team, ira, "Approve"))[0], "Approve");
  const answer = await run();
  for (const person of [max, lin]) await react(person, answer);

  await react(max, answer, { takeBack: true });
  expect(await team.inGroup(max, "/lessons")).toContain("the mistake has come back");
  await react(lin, answer, { takeBack: true });
  expect(await team.inGroup(max, "/lessons")).toContain("on trial");
  expect(await cardsFor(team, ira, "Strengthen")).toEqual([]);
});

it("takes a run off the count of clean ones when a complaint follows it", async () => {
  const { team, run, fail, learn } = await learning();
  await learn();
  await run();
  sorts(team, "tone");
  await fail();
  expect(await team.inGroup(team.max, "/lessons")).toContain("1 of 5 clean runs");
});

it("strengthens a lesson that did not hold, and brings the old one back with a rollback", async () => {
  const { team, fail, learn, applies } = await learning();
  const { ira } = team;
  await learn();
  await fail();
  writes(team, "Three sentences at most.");
  const [relapse] = await cardsFor(team, ira, "Strengthen");
  const [proposal] = await team.postsAfter(ira, () => team.click(ira, relapse, "Strengthen"));
  expect(proposal.text).toMatch(/Three sentences[\s\S]*takes the place of[\s\S]*fifty words/);
  await team.click(ira, proposal, "Approve");
  expect([await applies("Three sentences"), await applies(LESSON)]).toEqual([true, false]);

  await team.click(ira, (await team.say(ira, team.group, "/lessons summary"))[0], "Roll back 1");
  expect([await applies("Three sentences"), await applies(LESSON)]).toEqual([false, true]);
});

it("merges the eighth lesson into one of the seven, whatever the model says", async () => {
  const { team, run, fail } = await learning();
  const kinds = [
    "wrong facts",
    "something missing",
    "length",
    "format",
    "tone",
    "language",
    "ignored instruction",
    "other",
  ];
  for (const [index, kind] of kinds.entries()) {
    sorts(team, kind, true);
    writes(team, `Lesson number ${index}.`);
    await fail();
    await team.click(team.ira, (await cardsFor(team, team.ira, "Approve"))[0], "Approve");
  }
  await run();
  expect(lastAnswerPrompt(team).match(/Lesson number/g)).toHaveLength(7);
  expect(lastAnswerPrompt(team)).toContain("Lesson number 7");
  expect(team.query("select id from lessons where status = 'merged'")).toHaveLength(1);
});

it("puts a digest's lesson into the next digest's prompt", async () => {
  const { team } = await learning();
  sorts(team, "length", true);
  await team.say(team.lin, team.group, "we ship on 3 March");
  await team.say(team.max, team.group, "/digest");
  await team.say(team.max, team.group, "/wrong far too long");
  await team.click(team.ira, (await cardsFor(team, team.ira, "Approve"))[0], "Approve");
  await team.say(team.max, team.group, "/digest");
  expect(asked(team, "digest").map(({ prompt }) => prompt.includes(LESSON))).toEqual([false, true]);
});

it("keeps a failure's words no longer than its chat keeps talk", async () => {
  const { team, fail } = await learning();
  await team.say(team.ira, team.group, "/retention 1");
  await fail();
  expect(team.dump()).toContain("cannot read that");
  for (const days of [3, 1]) await team.pass(days * DAY);
  expect(team.dump()).not.toContain("cannot read that");
});

it("forgets the reason for a rejection with whoever gave it, who need not be the asker", async () => {
  const { team } = await learning(undefined, { extras: { tools: [probe("deploy", { risk: "dangerous" })] } });
  script(team.model, "ship", call("deploy"), "Then not.");
  const [asking] = await team.say(team.max, team.group, "@bot ship it");
  await team.say(team.ira, team.group, "/reject never on Fridays", { replyTo: asking });
  expect(team.query("select text from failures")[0].text).toContain("never on Fridays");
  const [card] = await team.say(team.ira, team.ira, "/forget me");
  await team.click(team.ira, card, card.buttons[0]);
  expect(team.dump()).not.toContain("never on Fridays");
});

it("does not count runs in private for a group's lesson, where the group would see them", async () => {
  const { team, learn, applies } = await learning();
  await learn();
  expect(await applies(LESSON, team.max, team.max)).toBe(true);
  expect(await team.inGroup(team.lin, "/lessons")).toContain("0 of 5 clean runs");
});

it("lists one skill's lessons by any of its names, and keeps to that skill after a click", async () => {
  const { team, learn } = await learning();
  await learn();
  await install(team, "release-notes", "Write them.", { metadata: "inputs: The version" });
  sorts(team, "tone", true);
  writes(team, "Be polite.");
  for (const text of ["/release_notes", "2.0", "/wrong rude"]) await team.say(team.max, team.group, text);
  const [list] = await team.say(team.ira, team.group, "/lessons release_notes");
  const { text } = await team.click(team.ira, list, "Approve 1");
  expect(text).toContain("release-notes: Be polite. (on trial");
  expect(text).not.toContain(LESSON);
});
