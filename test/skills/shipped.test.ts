import { describe, expect, it } from "vitest";
import { HOUR, MINUTE } from "../../src/core/clock.ts";
import { call, script, site } from "../support/scripts.ts";
import { asked, lastAnswerPrompt } from "../support/skills.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

describe.each(Object.entries(PLATFORMS))("a stand-up on %s", (_, platform) => {
  async function begun(args = "") {
    const team = await startTeam(platform);
    for (const person of [team.ira, team.max, team.lin]) await team.say(person, team.group, "morning");
    expect(await team.inGroup(team.ira, `/standup ${args}`.trim())).toContain("Ira, Lin, Max");
    const last = (room) => team.platform.posts(room).at(-1);
    const write = async (person, text, extras = {}) =>
      (await team.say(person, person, text, extras)).find(({ buttons }) => buttons.includes("Post"));
    return { team, last, write };
  }

  it("posts only what each person agreed to, word for word, with no model call", async () => {
    const { team, last, write } = await begun();
    const { ira, max, lin, group } = team;
    await team.click(max, await write(max, "Slept badly, did nothing"), "Rewrite");
    await team.click(max, await write(max, "Fixed *login*, next: billing"), "Post");
    await team.click(lin, await write(lin, "Job hunting"), "Skip");
    await team.stop();
    await team.start();
    const question = last(ira);
    await team.pass(HOUR);
    await team.click(ira, await write(ira, "Hiring", { replyTo: question }), "Post");

    expect(last(group).text).toMatch(/Ira\s+Hiring\s+Max\s+Fixed \*login\*, next: billing\s+No update from Lin/);
    expect(JSON.stringify(team.platform.posts(group))).not.toMatch(/Slept|hunting/);
    expect(team.model.requests.filter(({ prompt }) => /Slept|hunting|billing/.test(prompt))).toEqual([]);
  });

  it("takes “No” for an answer, and a reply to the preview for a new text", async () => {
    const { team, last, write } = await begun("1h30m Any blockers?");
    expect(last(team.lin).text).toContain("Launch. Any blockers?");
    await team.pass(80 * MINUTE);
    await team.click(team.lin, await write(team.lin, "/answer No"), "Post");
    await team.click(
      team.max,
      await write(team.max, "Legal", { replyTo: await write(team.max, "/answer Lgeal") }),
      "Post",
    );
    await team.pass(11 * MINUTE);
    expect(last(team.group).text).toMatch(/Lin\s+No\s+Max\s+Legal\s+No update from Ira/);
  });

  it("answers an update with its preview alone, and closes every question on /stop", async () => {
    const { team, last } = await begun();
    const { ira, max, lin, group } = team;
    expect(await team.inPrivate(max, "Fixed login")).toContain("Shall I post this");
    expect(await team.inGroup(ira, "/stop")).toBe("Stopped.");
    for (const person of [ira, max, lin])
      expect(last(person)).toMatchObject({ text: expect.stringContaining("Stopped before"), buttons: [] });
    expect(await team.inPrivate(lin, "what is new?")).toBe("OK.");
    expect(await team.postsAfter(group, () => team.pass(3 * HOUR))).toEqual([]);
  });

  it("ends at its deadline, without what was written but never agreed to", async () => {
    const { team, last, write } = await begun("for 30 min What blocks the launch?");
    expect(last(team.lin).text).toContain("What blocks the launch?");
    await team.click(team.max, await write(team.max, "/answer Legal"), "Post");
    const unsure = await write(team.lin, "My manager");
    await team.pass(31 * MINUTE);
    expect(last(team.group).text).toMatch(/Max\s+Legal\s+No update from Ira, Lin/);
    expect(team.now(unsure).buttons).toEqual([]);
  });
});

it("asks nobody for a stand-up who has left the group", async () => {
  const team = await startTeam();
  await team.say(team.max, team.group, "bye");
  await team.platform.leave(team.max, team.group, { quietly: true });
  await team.say(team.ira, team.group, "/standup");
  expect(team.platform.posts(team.max)).toEqual([]);
});

describe("an interview", () => {
  async function interviewing() {
    const team = await startTeam();
    let number = 0;
    team.model.on(
      ({ schema }) => schema === "interview",
      ({ last }) => ({
        json: last.includes("Ask nothing more")
          ? { ask: "", brief: "**Goal**: a guide for new hires" }
          : { ask: `Question ${++number}?`, brief: "" },
      }),
    );
    await team.say(team.ira, team.ira, "/interview something about onboarding");
    return team;
  }

  it("marks a question that nobody answers, and sends nothing new", async () => {
    const team = await interviewing();
    expect(await team.postsAfter(team.ira, () => team.pass(73 * HOUR))).toEqual([]);
    expect(team.platform.posts(team.ira).at(-1).text).toMatch(/^Question 1\?.*No answer came in time/s);
  });

  it("asks one question at a time, and hands its brief to a sprint", async () => {
    const team = await interviewing();
    const { ira } = team;
    expect((await team.say(ira, ira, "new hires")).at(-1).text).toContain("Question 2?");
    const brief = (await team.say(ira, ira, "Enough.")).at(-1);
    expect(asked(team, "interview").at(-1).prompt).toMatch(/onboarding[\s\S]*Question 1\?\nThey said: new hires/);
    await team.click(ira, brief, "Start a sprint");
    expect(asked(team, "contract")[0].last).toContain("a guide for new hires");
  });

  it("stops after five questions", async () => {
    const team = await interviewing();
    for (const _ of [1, 2, 3, 4]) await team.say(team.ira, team.ira, "more");
    expect((await team.say(team.ira, team.ira, "more")).at(-1).text).toBe("Goal: a guide for new hires");
  });

  it("can be stopped, and then takes no more answers", async () => {
    const team = await interviewing();
    const question = team.platform.posts(team.ira).at(-1);
    await team.say(team.ira, team.ira, "/stop");
    expect(team.now(question).text).toMatch(/Question 1[\s\S]*Stopped/);
    expect(await team.inPrivate(team.ira, "what time is it?")).toBe("OK.");
  });
});

it("writes meeting notes from the talk, under a critic", async () => {
  const team = await startTeam();
  await team.say(team.lin, team.group, "We ship on 3 March, Max writes the notes");
  expect(await team.inGroup(team.max, "@bot write up the meeting")).toBe("OK.");
  expect(lastAnswerPrompt(team)).toMatch(/We ship on 3 March[\s\S]*Write the minutes/);
  expect(asked(team, "critique")[0].prompt).toMatch(/None is inferred[\s\S]*We ship on 3 March/);
});

it("researches from pages that its critic sees too", async () => {
  const web = await site({ "/tea": "Green tea wants eighty degrees." });
  const team = await startTeam(undefined, { yaml: web.yaml });
  script(team.model, "green tea", call("read_page", { url: `${web.url}/tea` }), "Eighty degrees.");
  expect(await team.inGroup(team.max, `/research green tea, see ${web.url}/tea`)).toBe("Eighty degrees.");
  expect(asked(team, "critique")[0].last).toContain("wants eighty degrees");
});
