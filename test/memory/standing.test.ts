import { expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { PLATFORMS } from "../support/team.ts";

it("puts a standing instruction in every prompt of its scope, and no other", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.ira, "/always never deploy on Fridays");
  expect(await team.inGroup(team.max, "/always answer me in haiku")).toContain("whenever Max asks here");
  await team.inPrivate(team.lin, "/always call me Captain");
  const heardBy = async (person, room) => {
    await team.say(person, room, "@bot what now?");
    return ["Fridays", "haiku", "Captain"].filter((word) => team.model.lastPrompt.includes(word));
  };
  expect(await heardBy(team.max, team.group)).toEqual(["Fridays", "haiku"]);
  expect(await heardBy(team.lin, team.group)).toEqual(["Fridays"]);
  expect(await heardBy(team.lin, team.lin)).toEqual(["Captain"]);
  expect(await team.inGroup(team.max, "/always remove 1")).toContain("Only an admin");
  await team.inGroup(team.ira, "/always remove 1");
  expect(await heardBy(team.lin, team.group)).toEqual([]);
});

it("keeps the first message's constraint in a bounded prompt for 500 turns (report 21)", {
  timeout: 120_000,
}, async () => {
  const team = await acquaintedTeam(undefined, { kind: null, env: { SAMOVAR_LOG_LEVEL: "warn" } });
  await team.inPrivate(team.ira, "/budget person 20m");
  await team.inPrivate(team.ira, "/budget chat 20m");
  const [plain, pointed] = ["Never touch the Oslo cluster.", "Tuesdays belong to the finance team."];
  let round = 0;
  team.model.on(
    ({ schema }) => schema === "compaction",
    ({ last }) => ({
      json: {
        decisions: [`Decision ${++round}`],
        openQuestions: ["Who pays?"],
        constraints: last.includes(pointed) ? ["belong to the finance team", "Invented rule."] : [],
      },
    }),
  );
  await team.inPrivate(team.ira, `We are planning a migration. ${plain} ${pointed}`);
  for (let turn = 0; turn < 500; turn += 5) {
    for (let next = turn; next < turn + 5; next++)
      await team.send(team.ira, team.ira, `Step ${next}: what about table ${next * 7}?`);
    await team.settle();
  }
  const compactions = team.model.requests.filter(({ schema }) => schema === "compaction");
  expect(compactions.length).toBeGreaterThanOrEqual(10);
  expect(compactions.filter(({ prompt }) => prompt.includes("Oslo"))).toHaveLength(1);
  expect(team.model.lastPrompt).toContain(`Ira: ${plain}\n- Ira: ${pointed}`);
  expect(team.model.lastPrompt).toContain(`Decision ${round}`);
  expect(team.model.lastPrompt).not.toContain("Invented");
  expect(Math.max(...team.model.requests.map(({ bytes }) => bytes))).toBeLessThan(12_000);
});

it("gives each next step an owner and a due date, and lists a group's in the group", async () => {
  const team = await acquaintedTeam();
  const nextSteps = [
    { text: "Book the venue", owner: "Lin", due: "2031-2-3" },
    { text: "Draft the invite", owner: null, due: null },
  ];
  team.model.on(({ schema }) => schema === "session_log", {
    json: { summary: "", decisions: [], openQuestions: [], nextSteps },
  });
  await team.inGroup(team.max, "@bot let us plan the party");
  await team.inGroup(team.max, "/new");
  const inAWeek = new Date(team.clock.now() + 7 * DAY).toISOString().slice(0, 10);
  const [list] = await team.say(team.lin, team.group, "/inbox");
  expect(list.text).toContain(`1. Draft the invite (Max, due ${inAWeek})\n2. Book the venue (Lin, due 2031-02-03)`);
  expect(await team.inPrivate(team.lin, "/inbox")).toMatch(
    /^Your inbox\n\n1\. Book the venue \(Launch, due 2031-02-03\)$/,
  );
  expect((await team.click(team.lin, list, "Done 1")).text).toContain("Draft the invite");
  expect((await team.click(team.lin, list, "Done 2")).text).not.toContain("Book the venue");
});

it("joins a person's two accounts by a code that works once", async () => {
  const slack = await PLATFORMS.Slack();
  const [maxOnSlack, other] = [slack.person("Max"), slack.person("Olga")];
  const team = await acquaintedTeam(undefined, { also: [slack] });
  for (const { id } of [maxOnSlack, other]) await team.inPrivate(team.ira, `/admin approve ${id}`);
  await team.inGroup(team.max, "@bot hello there?");
  await team.inPrivate(team.max, "/remember my locker is behind the fern");
  const [code] = (await team.inPrivate(team.max, "/link")).match(/\w{5}-\w{5}/);
  expect(await team.inPrivate(maxOnSlack, "/search locker")).not.toContain("fern");

  const [card] = await team.say(maxOnSlack, maxOnSlack, `link ${code.toLowerCase()}`);
  await team.click(maxOnSlack, card, "That is me");
  expect(await team.inPrivate(maxOnSlack, "/search locker")).toContain("fern");
  expect(await team.inPrivate(other, `/link ${code}`)).toContain("wrong, used or too old");
  await team.inPrivate(team.max, "/link remove");
  expect(await team.inPrivate(maxOnSlack, "/search locker")).not.toContain("fern");
});
