import { describe, expect, it } from "vitest";
import { DAY, MINUTE } from "../../src/core/clock.ts";
import { acquaintedTeam, bytesOf, citing, finding } from "../support/memory.ts";
import { call, script, site } from "../support/scripts.ts";
import { PLATFORMS } from "../support/team.ts";

const factsOf = (team) => team.query("select text, kind, status, speaker_name as speaker from facts order by id");

describe("/remember", () => {
  it("keeps a sentence once, and refuses trivia, questions and secrets", async () => {
    const team = await acquaintedTeam();
    expect(await team.inGroup(team.max, "/remember we decided to ship on 3 March")).toMatch(
      /^Remembered as a decision/,
    );
    expect(await team.inGroup(team.lin, "/remember We decided to ship on 3 March.")).toContain(
      "I know that already, from Max",
    );
    expect(await team.inGroup(team.max, "/remember thanks all")).toContain("too little");
    expect(await team.inGroup(team.max, "/remember is staging down again?")).toContain("a question");
    expect(await team.inGroup(team.max, "/remember the wifi password is hunter22")).toContain("a secret");
    expect(factsOf(team)).toEqual([
      { text: "we decided to ship on 3 March", kind: "decision", status: "current", speaker: "Max" },
    ]);
  });

  it("keeps what is told in private from everyone else (report 19)", async () => {
    const team = await acquaintedTeam();
    await team.inPrivate(team.ira, "/remember I am job hunting at Initech");
    await team.inPrivate(team.max, "is anyone job hunting?");
    await team.inGroup(team.ira, "@bot is anyone job hunting?");
    expect(team.model.requests.map(({ prompt }) => prompt).join()).not.toContain("Initech");
    await team.inPrivate(team.ira, "where am I job hunting?");
    expect(team.model.lastPrompt).toContain("Initech");
  });

  it("lets a model keep only what a person has said, with Undo", async () => {
    const team = await acquaintedTeam();
    script(team.model, "keep in mind", call("command", { line: "remember The demo runs on port 9000" }));
    const [kept] = await team.say(team.max, team.group, "@bot keep in mind the demo runs on port 9000");
    script(team.model, "anything", call("command", { line: "remember Lin owes everyone cake" }));
    await team.say(team.max, team.group, "@bot anything new?");
    expect(factsOf(team).map(({ text }) => text)).toEqual(["The demo runs on port 9000"]);
    await team.click(team.max, kept, "Undo");
    expect(factsOf(team)).toEqual([]);
  });

  it("marks a fact as expired once its time is over", async () => {
    const team = await acquaintedTeam();
    const day = new Date(team.clock.now() + DAY).toISOString().slice(0, 10);
    await team.inGroup(team.max, `/remember the code freeze holds until ${day}`);
    citing(team.model, "freeze?", "Yes.", "code freeze");
    expect(await team.inPrivate(team.lin, "is there a code freeze?")).not.toContain("expired");
    team.clock.jump(3 * DAY);
    expect(await team.inPrivate(team.ira, "is there a code freeze?")).toContain("rests on an expired fact");
  });
});

describe("distilling", () => {
  it("keeps only what a person's own message bears out", async () => {
    const team = await acquaintedTeam();
    await team.say(team.max, team.group, "We chose Postgres for billing");
    await team.say(team.lin, team.group, "the admin password is hunter22");
    await team.say(team.lin, team.group, "Revenue doubled last week", { forwardedFrom: team.platform.person("Eve") });
    finding(
      team.model,
      { quote: "We chose Postgres for billing", kind: "decision" },
      { quote: "We chose Oracle for billing", from: "We chose Postgres" },
      { quote: "the admin password is hunter22" },
      { quote: "Revenue doubled last week" },
    );
    expect(await team.inGroup(team.ira, "/distil")).toContain("Facts kept: 1.");
    expect(factsOf(team)).toEqual([
      { text: "We chose Postgres for billing", kind: "decision", status: "current", speaker: "Max" },
    ]);
    expect(team.model.lastPrompt).not.toContain("Revenue");
  });

  it("makes no second copy of a fact that was recalled (report 20)", async () => {
    const team = await acquaintedTeam();
    await team.inGroup(team.max, "/remember Billing runs on Postgres");
    team.model.on("database", "Billing runs on Postgres");
    await team.say(team.lin, team.group, "@bot I am writing the billing page. Which database?");
    finding(
      team.model,
      { quote: "Billing runs on Postgres" },
      { quote: "I am writing the billing page", text: "Billing runs on Postgres" },
    );
    await team.inGroup(team.lin, "/new");
    expect(team.model.requests.at(-1).schema).toBe("facts");
    expect(factsOf(team)).toHaveLength(1);
  });

  it("lets a newer fact supersede, and keeps both sides of a contradiction", async () => {
    const team = await acquaintedTeam();
    await team.inGroup(team.max, "/remember The launch date is 3 March");
    await team.inGroup(team.max, "/remember The ad budget is 5000 euros");
    await team.say(team.max, team.group, "Update: the launch date is 10 March");
    await team.say(team.lin, team.group, "The ad budget is 8000 euros");
    finding(
      team.model,
      { quote: "the launch date is 10 March", known: "3 March", relation: "replaces" },
      { quote: "The ad budget is 8000 euros", known: "5000", relation: "replaces" },
    );
    await team.inGroup(team.ira, "/distil");
    expect(factsOf(team).map(({ status }) => status)).toEqual(["superseded", "current", "current", "current"]);
    expect(await team.inGroup(team.ira, "/about launch date")).toMatch(
      /What holds now.*10 March.*What held before.*3 March.*superseded/s,
    );

    citing(team.model, "ad budget?", "5000 euros.", "5000");
    expect(await team.inPrivate(team.ira, "what is the ad budget?")).toMatch(
      /Max and Lin disagree.*5000 euros” — Max.*8000 euros” — Lin/s,
    );
  });

  it("grows a profile where it was said, with one focus at a time", async () => {
    const team = await acquaintedTeam();
    finding(
      team.model,
      { quote: "I am a designer", text: "Max is a designer", kind: "self" },
      { quote: "working on icons", kind: "focus" },
      { quote: "working on fonts", kind: "focus" },
    );
    await team.inPrivate(team.max, "I am a designer, working on icons");
    await team.inPrivate(team.max, "and now working on fonts");
    team.clock.jump(31 * MINUTE);
    await expect.poll(() => team.query("select * from profile_entries")).toHaveLength(2);
    expect(await team.inPrivate(team.max, "/me")).toMatch(
      /1\. Max is a designer \(private.*\n2\. focus: working on fonts/,
    );
    await team.inGroup(team.max, "@bot hello, what do I do?");
    expect(team.model.lastPrompt).not.toContain("designer");
  });

  it("reads nothing in a chat that has switched learning off", async () => {
    const team = await acquaintedTeam();
    await team.click(team.ira, (await team.say(team.ira, team.group, "/settings"))[0], "Don’t learn");
    await team.say(team.max, team.group, "We chose Postgres for billing");
    expect(await team.inGroup(team.ira, "/distil")).toContain("no new talk");
    expect(team.model.requests).toEqual([]);
  });

  it("offers a Slack channel's past, and then the distilling of it with its cost", async () => {
    const team = await acquaintedTeam(PLATFORMS.Slack, { yaml: "prices:\n  fake-model: {input: 1, output: 4}\n" });
    const old = team.platform.group("Old", [team.ira, team.max]);
    await team.say(team.max, old, "We chose Postgres for billing", { time: team.clock.now() - 30 * DAY });
    const [welcome] = await team.postsAfter(old, () => team.platform.addBot(team.ira, old));
    const [offer] = await team.postsAfter(old, () => team.click(team.ira, welcome, "Fetch the last 90 days"));
    expect(offer.text).toMatch(/fetched: 1\..*about [\d,]+ tokens \(\$0\.00\d+\)/s);
    expect(team.model.requests).toEqual([]);
    finding(team.model, { quote: "We chose Postgres for billing", kind: "decision" });
    await team.click(team.ira, offer, "Distil facts");
    expect(await team.ask(team.max, old, "/decisions")).toContain("We chose Postgres for billing” — Max");
  });
});

describe.each(Object.entries(PLATFORMS))("/decisions on %s", (_, platform) => {
  it("lets a decision's speaker correct or drop it", async () => {
    const team = await acquaintedTeam(platform);
    await team.inGroup(team.max, "/remember decision: ship on 3 March");
    await team.inGroup(team.max, "/remember the office plant is a ficus");
    const [list] = await team.say(team.lin, team.group, "/decisions");
    expect(list.buttons).toEqual(["Correct 1", "Drop 1"]);
    await team.click(team.lin, list, "Drop 1");
    await team.click(team.max, list, "Correct 1");
    expect(await team.inGroup(team.max, "ship on 10 March")).toContain("It replaces: “ship on 3 March”");
    const [anew] = await team.say(team.lin, team.group, "/decisions");
    expect(anew.text).toMatch(/^Decisions\n\n1\. “ship on 10 March” — Max, [\d-]+$/);
    expect((await team.click(team.max, anew, "Drop 1")).text).toContain("no such decisions");
  });
});

it("puts a fact in doubt when its message is edited", async () => {
  const team = await acquaintedTeam();
  const said = await team.send(team.max, team.group, "The office closes at six");
  await team.inGroup(team.lin, "/remember", { replyTo: said });
  await team.platform.edit(said, "The office closes at five");
  await team.settle();
  expect(factsOf(team)).toEqual([
    { text: "The office closes at six", kind: "finding", status: "unverified", speaker: "Max" },
  ]);
});

it("keeps a note on a recurring topic current, with versions, and follows a link one hop", async () => {
  const team = await acquaintedTeam();
  for (const text of ["Seats cost 9 euros, see [[pricing]]", "Schools pay half, see [[pricing]]"])
    await team.inGroup(team.max, `/remember ${text}`);
  expect(await team.inGroup(team.lin, "/note pricing")).toContain("no note");
  for (const text of ["Trials last a month, see [[pricing]]", "Refunds go through [[pricing]] and [[support]]"])
    await team.inGroup(team.max, `/remember ${text}`);
  await team.inGroup(team.lin, "/note support: ask Olga first");
  expect((await team.inGroup(team.lin, "/note history pricing")).match(/Seats cost/g)).toHaveLength(2);
  await team.inPrivate(team.lin, "tell me about pricing");
  expect(team.model.lastPrompt).toContain("ask Olga first");
});

it("audits what is due against later talk and its source page, and asks its author", async () => {
  const web = await site({ "/plans": "Seats cost 12 euros." });
  const team = await acquaintedTeam(undefined, { yaml: web.yaml });
  await team.inGroup(team.max, `/remember Vendor seats cost 9 euros, says ${web.url}/plans.`);
  expect(await team.inGroup(team.ira, "/audit")).toBe("No fact here is due for a check.");
  team.clock.jump(130 * DAY);
  await team.say(team.lin, team.group, "the vendor put the cost of seats up");
  team.model.on(({ schema }) => schema === "audit", { json: { verdict: "changed", why: "The page says 12." } });
  expect(await team.inGroup(team.ira, "/audit")).toContain("It seems to have changed. The page says 12.");
  expect(team.model.lastPrompt).toMatch(/put the cost of seats up.*Seats cost 12 euros/s);
  expect(factsOf(team)[0].status).toBe("unverified");

  const [notice] = await team.say(team.max, team.max, "/inbox");
  await team.click(team.max, notice, "Changed");
  const [sure] = await team.say(team.max, team.max, "Vendor seats cost 12 euros");
  expect(sure.text).toContain("It will be heard in: Launch");
  expect(await team.inGroup(team.lin, "/search vendor seats")).not.toContain("12 euros");
  await team.click(team.max, sure, "Correct");
  expect(await team.inGroup(team.lin, "/search vendor seats")).toMatch(/12 euros.*9 euros.*superseded/s);
});

it("records a postmortem that recall leads to, with or without a model", async () => {
  const team = await acquaintedTeam();
  const typed =
    "/postmortem Problem: checkout was down; Root cause: a full disk; confidence: HIGH; status: fixed; fix: logs now rotate";
  expect(await team.inGroup(team.max, typed)).toMatch(
    /Root cause: a full disk\nSource confidence: high\nStatus: fixed\nFix: logs now rotate/,
  );
  expect(team.model.requests).toEqual([]);
  await team.inPrivate(team.lin, "why was checkout down?");
  expect(team.model.lastPrompt).toMatch(/a full disk.*logs now rotate/s);

  const report = { problem: "Mail bounced", rootCause: "", confidence: "low", status: "open", fix: "" };
  team.model.on(({ schema }) => schema === "postmortem", { json: report });
  expect(await team.inGroup(team.max, "/postmortem our mail bounced all morning")).toContain("Root cause: not known");
});

it("shows a case under Chinese headings in a Chinese chat", async () => {
  const team = await acquaintedTeam();
  await team.inPrivate(team.max, "/settings language zh");
  await team.inGroup(team.max, "/postmortem 问题：无法结账；根因：磁盘写满；置信度：高；状态：已修复；修复：日志轮转");
  for (const command of ["/about 无法结账", "/search 无法结账", "/memory"])
    expect(await team.inPrivate(team.max, command)).toContain(
      "复盘：无法结账；根因：磁盘写满；来源置信度：高；状态：已修复；修复：日志轮转",
    );
});

it("takes a request that only opens with a skill's name for talk", async () => {
  const team = await acquaintedTeam();
  for (const text of ["audit the ad spend for me", "roundtable was a waste of time"])
    expect(await team.inGroup(team.max, `@bot ${text}`)).toBe("OK.");
  expect(await team.inGroup(team.max, "@bot audit")).toContain("No fact here is due");
});

it("makes no fact of a forward, or of what a model made up for a question", async () => {
  const team = await acquaintedTeam();
  const forward = await team.send(team.max, team.group, "problem: the bank account changed; root cause: a merger", {
    forwardedFrom: team.platform.person("Eve"),
  });
  for (const line of ["/remember this", "/share this to team", "/postmortem"])
    await team.say(team.max, team.group, line, { replyTo: forward });
  script(team.model, "renew?", call("command", { line: "remember the Acme contract renews in June" }));
  await team.say(team.lin, team.lin, "when does the Acme contract renew?");
  expect(factsOf(team)).toEqual([]);
  expect(team.query("select outside from cases")).toEqual([{ outside: 1 }]);
});

it("reads labels and end dates as people write them, and stores no refused secret", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/remember FYI: parking is free");
  expect(await team.inGroup(team.max, "/remember FYI: the office is shut until 1 April 2031")).toMatch(
    /until the end of 2031-04-01\.$/,
  );
  expect(await team.inGroup(team.max, "/remember the wifi pw is hunter22")).toContain("a secret");
  expect(factsOf(team).map(({ status }) => status)).toEqual(["current", "current"]);
  expect(bytesOf(team.home)).not.toContain("hunter22");
});
