import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { HOUR } from "../../src/core/clock.ts";
import { call, probe, script } from "../support/scripts.ts";
import { asked, cardsFor, install, lastAnswerPrompt } from "../support/skills.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

const drafts = (team, instructions, name = "Release Notes") =>
  team.model.on(({ schema }) => schema === "skill", {
    json: { name, description: "Use when: a release ships", instructions },
  });

async function save(team, person, room, args = "") {
  return (await team.say(person, room, `/skill save ${args}`.trim())).find(({ buttons }) =>
    buttons.includes("Discard"),
  );
}

async function follows(team, person, room, name = "release-notes") {
  const before = team.model.requests.length;
  await team.say(person, room, `@bot /${name} 2.0`);
  return team.model.requests.length > before
    ? /Follow this skill:\n(.*)/.exec(lastAnswerPrompt(team))[1]
    : "no such skill";
}

it.each(Object.entries(PLATFORMS))(
  "makes a skill of what worked, changes it and goes back, on %s",
  async (_, platform) => {
    const team = await startTeam(platform);
    const { ira, max, group } = team;
    expect(await team.inGroup(max, "/skill save")).toContain("no answer here");
    team.model.on("write notes", "Fixed: the login.");
    await team.inGroup(max, "@bot write notes for 1.9, users first");

    drafts(team, "Put users first.");
    const draft = await save(team, max, group);
    expect(asked(team, "skill")[0].prompt).toMatch(/users first[\s\S]*Fixed: the login/);
    expect(draft.codeBlocks[0]).toContain("name: release-notes");
    expect(draft.codeBlocks[0]).toContain("Put users first.");
    await team.click(max, draft, "Approve");
    expect(await follows(team, max, group)).toBe("no such skill");
    await team.click(ira, (await cardsFor(team, ira, "Approve"))[0], "Approve");
    expect(await follows(team, max, group)).toBe("Put users first.");

    drafts(team, "Put fixes first.");
    const change = await save(team, ira, group);
    expect(change.codeBlocks[0]).toContain("-Put users first.\n+Put fixes first.");
    await team.click(ira, change, "Approve");
    expect(await follows(team, max, group)).toBe("Put fixes first.");
    expect(await team.inGroup(max, "/skill history release-notes")).toMatch(
      /v2, .*saved by Ira[\s\S]*v1, .*saved by Max/,
    );
    expect(await team.inGroup(max, "/skill diff release-notes v2 v1")).toContain("+Put users first.");

    expect(await team.inGroup(max, "/skill rollback release-notes")).toContain("Only an admin");
    await team.inGroup(ira, "/skill rollback release-notes");
    await team.stop();
    await team.start();
    expect(await follows(team, max, group)).toBe("Put users first.");
    expect(await team.inGroup(max, "/skills")).toContain("(3 uses)");
    await team.inGroup(ira, "/skill rollback release-notes 0");
    expect(await follows(team, max, group)).toBe("no such skill");
  },
);

it("counts each edit of a file as a version, and rolls the file itself back", async () => {
  const team = await startTeam();
  await install(team, "haiku", "First text.");
  await install(team, "haiku", "Second text.");
  expect(await team.inGroup(team.max, "/skill diff haiku")).toContain("-First text.\n+Second text.");
  expect(await team.inGroup(team.ira, "/skill rollback haiku 7")).toContain("no version after 2");
  await team.inGroup(team.ira, "/skill rollback Haiku");
  expect(readFileSync(join(team.home, "skills/haiku/SKILL.md"), "utf8")).toContain("First text.");
  expect(await follows(team, team.max, team.group, "haiku")).toBe("First text.");
  expect(await team.inGroup(team.max, "/skill history haiku")).toContain("v3");
  expect((await team.say(team.max, team.group, "/skill show haiku 2")).at(-1).file.text).toContain("Second text.");
});

it("keeps a skill from a private chat there, and shows it to an admin only at its author's click", async () => {
  const team = await startTeam();
  const { ira, max, group } = team;
  await team.inGroup(max, "@bot hello");
  await team.inPrivate(max, "write my cover letter");
  drafts(team, "Praise the applicant.", "cover-letter");
  const draft = await save(team, max, max);
  expect(draft.buttons).toEqual(["Show the admins", "Discard"]);
  expect(await cardsFor(team, ira, "Approve")).toEqual([]);

  const [shown] = await team.postsAfter(ira, () => team.click(max, draft, "Show the admins"));
  const [told] = await team.postsAfter(max, () => team.click(ira, shown, "Approve"));
  expect(told.text).toContain("Ira approved /cover-letter");
  expect(await follows(team, max, max, "cover-letter")).toBe("Praise the applicant.");

  expect(await follows(team, max, group, "cover-letter")).toBe("no such skill");
  expect(await follows(team, ira, ira, "cover-letter")).toBe("no such skill");
  expect(await team.inGroup(max, "/skills")).not.toContain("cover");
  expect(await team.inGroup(ira, "/skill history cover-letter")).toContain("There is no skill");
  await team.inGroup(max, "@bot when does a release ship?");
  expect(team.model.lastPrompt).not.toContain("cover-letter:");
});

it("takes no name that is in use, unless it is asked to change that skill", async () => {
  const team = await startTeam();
  await team.inGroup(team.ira, "@bot hello");
  drafts(team, "Text.", "search");
  expect((await save(team, team.ira, team.group)).text).toContain("search-2");
  for (const name of ["help", "roundtable", "chat"])
    expect(await team.inGroup(team.ira, `/skill save ${name}`)).toContain("cannot be saved");
  expect((await save(team, team.ira, team.group, "research")).codeBlocks[0]).not.toContain("-  rubric");
});

it("offers a skill after the third like success, once", async () => {
  const team = await startTeam(undefined, { extras: { tools: [probe("fetch"), probe("tally")] } });
  const { ira, group } = team;
  script(team.model, "report", call("fetch"), call("tally"), "Here it is.");
  for (const month of ["May", "June"]) await team.say(ira, group, `@bot compile the churn report for ${month}`);
  await team.say(ira, group, "@bot report a broken lamp upstairs");
  expect(await cardsFor(team, ira, "Draft a skill")).toEqual([]);

  for (const month of ["July", "August"]) await team.say(ira, group, `@bot compile the churn report for ${month}`);
  const offers = await cardsFor(team, ira, "Draft a skill");
  expect(offers).toHaveLength(1);
  drafts(team, "Fetch, then tally.", "churn-report");
  const [draft] = await team.postsAfter(ira, () => team.click(ira, offers[0], "Draft a skill"));
  expect(asked(team, "skill")[0].prompt).toContain("done with fetch, tally");
  await team.click(ira, draft, "Approve");
  expect(await follows(team, team.max, group, "churn-report")).toBe("Fetch, then tally.");
});

it("lets schedules, rules and help use a learned skill", async () => {
  const team = await startTeam();
  const { ira, group } = team;
  await team.inGroup(ira, "@bot write notes for 1.9");
  drafts(team, "Put users first.");
  await team.click(ira, await save(team, ira, group), "Approve");
  const runs = () => team.model.requests.filter(({ prompt }) => prompt.includes("skill:\nPut users first.")).length;

  expect(await team.inGroup(ira, "/help all")).toContain("Use when: a release ships");
  await team.inGroup(ira, "/schedule in 1 hour release-notes 2.0");
  await team.pass(HOUR);
  expect(runs()).toBe(1);
  await team.inGroup(ira, "/rules add ship on: message; keyword: shipped; do: run; skill: release-notes");
  await team.say(team.max, group, "2.1 has shipped");
  await team.pass(HOUR);
  expect(runs()).toBe(2);
});

it("shows the text in use once a file is deleted, and brings the file back with a rollback", async () => {
  const team = await startTeam();
  await install(team, "research", "My own way.");
  rmSync(join(team.home, "skills/research"), { recursive: true });
  await team.bot.tick();
  const shown = (await team.say(team.max, team.group, "/skill show research")).at(-1);
  expect(shown.file.text).toBe(readFileSync("skills/research/SKILL.md", "utf8"));
  await team.inGroup(team.ira, "/skill rollback research 1");
  expect(await follows(team, team.max, team.group, "research")).toBe("My own way.");
});

it("rolls back a change that was made in private for that chat alone", async () => {
  const team = await startTeam();
  const { ira, group } = team;
  for (const [room, text] of [
    [group, "First."],
    [group, "Second."],
    [ira, "Mine."],
  ]) {
    await team.say(ira, room, "@bot write notes");
    drafts(team, text);
    await team.click(ira, await save(team, ira, room, "release-notes"), "Approve");
  }
  await team.inPrivate(ira, "/skill rollback release-notes 1");
  expect([await follows(team, ira, ira), await follows(team, ira, group)]).toEqual(["First.", "Second."]);
});
