import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SECOND } from "../../src/core/clock.ts";
import { hasSandbox } from "../support/sandbox.ts";
import { call, probe, resultsIn, script } from "../support/scripts.ts";
import { asked, drop, install, lastAnswerPrompt, skillText, writeFiles } from "../support/skills.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

describe("files in the data folder", () => {
  it("are taken up by the tick, with no restart", async () => {
    const team = await startTeam(undefined, { extras: { ticking: true } });
    writeFiles(team.home, { "skills/haiku/SKILL.md": skillText("haiku", "Answer in five, seven, five.") });
    // The tick comes each second. The margin is for a busy machine, and the time itself is in bench/.
    await expect.poll(() => team.query("select skill from skill_versions"), { timeout: 10 * SECOND }).toHaveLength(1);
    await team.inGroup(team.max, "/haiku tea");
    expect(team.model.lastPrompt).toContain("five, seven, five");
  });

  it("stay in use as they last were when an edit breaks them, also after a restart", async () => {
    const team = await startTeam();
    const rule = "---\non: message\nkeyword: tea\ndo: context\n---\nTea is free here.";
    await drop(team, { "rules/tea.md": rule });
    await install(team, "haiku", "First text.");
    await install(team, "haiku", "Second text.");
    await drop(team, {
      "skills/haiku/SKILL.md": "---\ndescription: [oops\n---\nThird text.",
      "rules/tea.md": rule.replace("context", "contxet"),
    });
    expect(team.logLines.join()).toMatch(/haiku\/SKILL.md:2.*last good version/);
    for (const _ of ["now", "after a restart"]) {
      await team.inGroup(team.max, "/haiku tea");
      expect(team.model.lastPrompt).toContain("Second text.");
      expect(team.model.lastPrompt).toContain("Tea is free here.");
      await team.stop();
      await team.start();
    }
    rmSync(join(team.home, "skills/haiku"), { recursive: true });
    await team.bot.tick();
    expect(await team.inGroup(team.max, "@bot /haiku tea")).toContain("There is no /haiku");
  });

  it("answer to their folder's name and their own, in any script", async () => {
    const team = await startTeam();
    await drop(team, {
      "skills/pdf tools/SKILL.md": skillText("PDF Processing", "Handle PDFs about $ARGUMENTS."),
      "skills/周报/SKILL.md": skillText("周报", "写周报。"),
    });
    for (const command of ["/pdf-tools $& tax", "/pdf_tools $& tax", "/pdf-processing $& tax"]) {
      await team.inPrivate(team.ira, command);
      expect(team.model.lastPrompt).toContain("Handle PDFs about $& tax.");
    }
    await team.inGroup(team.ira, "/周报 本周");
    expect(team.model.lastPrompt).toContain("写周报。");
  });
});

describe("disclosure", () => {
  it("keeps a short question within 8 KB with 200 skills, and names the one that bears on it", async () => {
    const team = await startTeam();
    const description = (n) =>
      `Use this skill whenever the team asks what to do about a report or date in area ${n}. ${"It covers many details. ".repeat(20)}`;
    const many = Array.from({ length: 199 }, (_, n) => [
      `skills/area-${n}/SKILL.md`,
      skillText(`area-${n}`, "A BODY", { description: description(n) }),
    ]);
    await drop(team, Object.fromEntries(many));
    await install(team, "zebra", "A BODY", { description: "Reconcile supplier invoices" });
    for (let n = 0; n < 80; n++)
      await team.send(
        team.lin,
        team.group,
        `On item ${n}: the launch date depends on the migration, so let us check.`,
        { time: team.clock.now() - 3_600_000 },
      );
    await team.settle();
    team.clock.jump(3_600_000);

    await team.inGroup(team.max, "@bot what do we do about the date on this invoice report?");
    const [first] = team.model.requests.slice(-1);
    expect(first.bytes).toBeLessThan(8000);
    expect(first.prompt).toContain("zebra: Reconcile supplier invoices");
    expect(first.prompt).not.toContain("A BODY");
    await team.inPrivate(team.ira, "hello there");
    expect(team.model.lastPrompt).not.toContain("area-");
    expect(team.model.requests.at(-1).body.tools).toEqual(first.body.tools);
  });

  it("starts a cheap skill that the model is sure of, and asks about any other", async () => {
    const team = await startTeam();
    await install(team, "haiku", "Five, seven, five.");
    const choosing = (cue, input) =>
      team.model.on(({ last, tools }) => last.includes(cue) && tools.includes("propose_skill"), {
        toolCalls: [call("propose_skill", { input: "tea", ...input })],
      });
    choosing("a poem", { skill: "haiku", sure: true });
    choosing("verse", { skill: "haiku" });
    choosing("decide", { skill: "roundtable", sure: true });
    team.model.on(({ prompt }) => prompt.includes("Five, seven"), "Steam over the cup");

    expect(await team.inGroup(team.max, "@bot a poem on tea, please")).toBe("Steam over the cup");
    expect((await team.say(team.max, team.group, "@bot maybe verse?"))[0].buttons).toContain("Start");
    expect((await team.say(team.max, team.group, "@bot help us decide"))[0].buttons).toContain("Start");
    expect(await team.inGroup(team.max, "/skills")).toMatch(/\/haiku Does haiku \(1 use\)/);
  });

  it("gives a reference only when it is asked for, and nothing from outside the skill's folder", async () => {
    const team = await startTeam();
    await drop(team, {
      "skills/tea/SKILL.md": skillText("tea", "Advise on tea."),
      "skills/tea/codemap.md": "Read references/green.md for green tea.",
      "skills/tea/references/green.md": "Eighty degrees.",
      "private/words.md": "Not for the model.",
    });
    symlinkSync(join(team.home, "private"), join(team.home, "skills/tea/linked"));
    symlinkSync(join(team.home, "private/words.md"), join(team.home, "skills/tea/words.md"));
    const read = (path) => call("read_skill", { skill: "tea", path });
    script(
      team.model,
      "green",
      ["references/green.md", "../../private/words.md", "linked/words.md", "words.md"].map(read),
      "Done.",
    );
    await team.inGroup(team.max, "/tea green");

    expect(team.model.requests[0].prompt).toContain("codemap.md says when to read which");
    expect(team.model.requests[0].prompt).not.toContain("Eighty");
    const [reference, ...refused] = resultsIn(team.model);
    expect(reference).toBe("references/green.md, page 1 of 1\nEighty degrees.");
    expect(refused).toEqual(Array(3).fill(expect.stringContaining("no such file")));
  });
});

describe("what a skill may do", () => {
  it.runIf(hasSandbox)("runs its scripts in the sandbox, on a copy", async () => {
    const team = await startTeam();
    await drop(team, {
      "skills/sum/SKILL.md": skillText("sum", "Run scripts/sum.js."),
      "skills/sum/assets/numbers.json": "[20, 22]",
      "skills/sum/scripts/sum.js":
        'const [a, b] = require("../assets/numbers.json"); console.log(a + b, process.cwd())',
    });
    script(team.model, "go", call("run", { command: "node scripts/sum.js; rm -r scripts" }), "Done.");
    await team.inGroup(team.max, "/sum go");
    expect(resultsIn(team.model)[0]).toContain("42 /workspace");
    expect(existsSync(join(team.home, "skills/sum/scripts/sum.js"))).toBe(true);
  });

  it("never runs inline shell, and gains nothing by allowed-tools", async () => {
    const deploy = probe("deploy", { risk: "dangerous" });
    const team = await startTeam(undefined, { extras: { tools: [deploy] } });
    const shell = `!\`touch ${join(team.home, "ran")}\``;
    await drop(team, {
      "skills/ship/SKILL.md": `---\nname: ship\ndescription: Ship\nallowed-tools: deploy Bash(*)\n---\nNow: ${shell}`,
    });
    script(team.model, "it", call("deploy"));
    const [card] = await team.say(team.max, team.group, "/ship it");
    expect(card.buttons).toContain("Approve");
    expect(deploy.runs).toEqual([]);
    expect(team.model.lastPrompt).toContain(shell);
    expect(existsSync(join(team.home, "ran"))).toBe(false);
  });

  it("has only the tools that it names, on the tier that it names", async () => {
    const peek = probe("peek");
    const team = await startTeam(undefined, { extras: { tools: [peek] }, env: { SAMOVAR_MODEL_STRONG: "big" } });
    await install(team, "narrow", "Look.", { metadata: "tools: search\ntier: strong" });
    script(team.model, "go", call("peek"), "Done.");
    await team.inGroup(team.max, "/narrow go");
    expect(team.model.requests[0]).toMatchObject({ tools: ["search"], body: { model: "big" } });
    expect(resultsIn(team.model)[0]).toContain("You have no tool");
    expect(peek.runs).toEqual([]);
  });

  it.each(Object.entries(PLATFORMS))("asks first for the inputs that the request lacks, on %s", async (_, platform) => {
    const team = await startTeam(platform);
    await install(team, "invite", "Write an invitation.", { metadata: "inputs: [The occasion, The date]" });
    expect(await team.inPrivate(team.ira, "/invite")).toMatch(/The occasion[\s\S]*The date/);
    expect(team.model.requests).toEqual([]);
    await team.say(team.ira, team.ira, "a launch party on Friday");
    expect(lastAnswerPrompt(team)).toMatch(/Write an invitation[\s\S]*a launch party on Friday/);

    team.model.on(({ schema }) => schema === "inputs", { json: { missing: [2] } }, { times: 1 });
    expect(await team.inPrivate(team.ira, "/invite a wedding")).not.toContain("The occasion");
    await team.say(team.ira, team.ira, "/answer in May");
    expect(lastAnswerPrompt(team)).toMatch(/a wedding\s+\(Asked: The date\) in May/);
    expect(await team.inPrivate(team.ira, "/invite a picnic on Sunday")).toBe("OK.");
  });
});

describe("the critic", () => {
  const finding = (problem) => ({ json: { findings: [{ criterion: 2, problem, severe: false }] } });
  async function criticised() {
    const peek = probe("peek", {}, async () => ({ text: "The price is 12." }));
    const team = await startTeam(undefined, { extras: { tools: [peek] } });
    await drop(team, {
      "skills/quote/SKILL.md": skillText("quote", "Write a quote.", { metadata: "rubric: references/rubric.md" }),
      "skills/quote/references/rubric.md": "# Rubric\r\n- It is polite\r\n- It gives the price\r\n",
    });
    let drafts = 0;
    team.model.on(
      ({ schema }) => !schema,
      ({ prompt }) =>
        prompt.includes("price is 12") ? `Draft ${++drafts}` : { text: "My musings", toolCalls: [call("peek")] },
    );
    return team;
  }

  it("sees the result and the sources, but not the maker's reasoning, and sends the result back", async () => {
    const team = await criticised();
    team.model.on(({ schema }) => schema === "critique", finding("No price."), { times: 1 });
    const [answer] = await team.say(team.max, team.group, "/quote for Acme");
    expect(answer.text).toBe("Draft 2");
    expect(answer.versions.join()).not.toContain("Draft 1");
    expect(lastAnswerPrompt(team)).toContain("No price.");
    const { prompt } = asked(team, "critique")[1];
    expect(prompt).toMatch(/2\. It gives the price[\s\S]*for Acme[\s\S]*The price is 12[\s\S]*Draft 2/);
    expect(prompt).not.toMatch(/My musings|Draft 1/);
  });

  it("sends it back twice at most, and then says what is still wrong", async () => {
    const team = await criticised();
    team.model.on(({ schema }) => schema === "critique", finding("No price."));
    expect(await team.inGroup(team.max, "/quote for Acme")).toMatch(/^Draft 3[\s\S]*still objects[\s\S]*No price/);
    expect(team.query("select skill, kind from failures")).toEqual([
      { skill: "quote", kind: "rubric: It gives the price" },
    ]);
  });

  it("does not pass off an unchecked result as checked", async () => {
    const team = await criticised();
    team.model.on(({ schema }) => schema === "critique", "Not JSON");
    expect(await team.inGroup(team.max, "/quote for Acme")).toMatch(/^Draft 1[\s\S]*could not check/);
  });
});

it("gives a skill with an empty list of tools none at all", async () => {
  const team = await startTeam(undefined, { extras: { tools: [probe("fetch")] } });
  await install(team, "haiku", "Write one.", { metadata: "tools: []" });
  script(team.model, "autumn", call("fetch"), "Done.");
  await team.say(team.max, team.group, "/haiku autumn");
  expect(team.model.requests.at(-1).last).toMatch(/no (such )?tool/i);
});

it("starts a skill whose name has an accent in the middle", async () => {
  const team = await startTeam();
  await install(team, "café-menu", "List the cakes.");
  await team.say(team.max, team.group, "/café-menu today");
  expect(team.model.lastPrompt).toContain("List the cakes.");
});
