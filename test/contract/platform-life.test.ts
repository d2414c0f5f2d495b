import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MINUTE, SECOND } from "../../src/core/clock.ts";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

describe.each(Object.entries(PLATFORMS))("on %s", (name, platform) => {
  it("says once how to call it, what it stores and who can read that", async () => {
    const team = await startTeam(platform);
    const welcomes = team.platform.posts(team.group).filter((post) => post.text.startsWith("Hello!"));
    expect(welcomes).toHaveLength(1);
    expect(welcomes[0].text).toMatch(/mention @\w+.*I store what is said.*members, whoever runs me and the model/is);
    expect(welcomes[0].text.includes("/forget")).toBe(name === "Telegram");
  });

  it("stops hearing a group that removed it, and goes on elsewhere", async () => {
    const team = await startTeam(platform);
    await team.say(team.max, team.group, "morning");
    await team.postsAfter(team.group, () => team.platform.removeBot(team.ira, team.group));
    expect(await team.inPrivate(team.max, "hello")).toContain("I only work for my team");
    expect(await team.inPrivate(team.ira, "/admin")).toContain("I was removed");
  });

  it("keeps settings per chat, with the wake mode left to admins", async () => {
    const team = await startTeam(platform);
    const [card] = await team.say(team.max, team.group, "/settings");
    await team.click(team.max, card, "Mentions only");
    expect(team.platform.notices(team.max)).toEqual(["Only an admin can do that."]);
    const zones = await team.click(team.max, card, "Time zone…");
    const chosen = await team.click(team.max, zones, "Shanghai");
    expect((await team.click(team.max, chosen, "中文")).text).toContain("时区：Asia/Shanghai");
    expect(await team.inGroup(team.lin, "/mute")).toContain("已静音");
    expect(await team.inPrivate(team.ira, "/stop")).toContain("not working on anything");
  });

  it("speaks a person's own language wherever the chat has chosen none", async () => {
    const team = await startTeam(platform);
    await team.inPrivate(team.ira, "/settings language 中文");
    expect(await team.inGroup(team.ira, "/stop")).toContain("没有正在进行的工作");
    expect(await team.inGroup(team.max, "/stop")).toContain("not working on anything");
  });
});

describe("on Telegram", () => {
  it("answers in a forum's General topic with no thread id (report 10)", async () => {
    const team = await startTeam(PLATFORMS.Telegram);
    const [answer] = await team.say(team.max, team.group, "@bot hello");
    expect([answer.text, answer.thread, team.platform.posts(team.max)]).toEqual(["OK.", undefined, []]);
  });

  it("does not take talk in a topic that it created for a reply (report 12)", async () => {
    const team = await startTeam(PLATFORMS.Telegram);
    const thread = await team.platform.botTopic(team.group);
    expect(await team.say(team.max, team.group, "lunch, anyone?", { thread })).toEqual([]);
  });

  it("leaves another bot's command alone", async () => {
    const team = await startTeam(PLATFORMS.Telegram);
    expect(await team.say(team.max, team.group, "/help@other_bot")).toEqual([]);
    expect(await team.inGroup(team.max, "/Help@Samovar_Bot")).toContain("Ask me anything");
  });

  it("keeps a group's memory and kind when it becomes a supergroup", async () => {
    const team = await startTeam(PLATFORMS.Telegram, { kind: null });
    const old = await team.enable(team.platform.group("Small", [team.ira, team.max]), "private");
    await team.say(team.max, old, "The code word is rhubarb");
    await team.ask(team.max, old, "/note code word: kept in the safe");
    const upgraded = await team.platform.upgrade(old);
    expect(await team.ask(team.max, upgraded, "@bot the code word?")).toBe("OK.");
    expect(team.model.lastPrompt).toMatch(/rhubarb.*kept in the safe/s);
    expect(team.query("select id, kind from chats")).toEqual([{ id: upgraded.id, kind: "private" }]);
  });

  it("warns that privacy mode hides the talk", async () => {
    const team = await startTeam(() => fakeTelegram({ privacyMode: true }));
    expect(team.platform.posts(team.group)[0].text).toContain("Privacy mode hides your talk");
  });

  it("registers a menu of at most eight commands in each language", async () => {
    const team = await startTeam(PLATFORMS.Telegram);
    await expect.poll(() => team.platform.commands.zh?.length).toBe(8);
    expect(team.platform.commands[""].map(({ command }) => command)).toContain("roundtable");
  });

  it("names a second poller in the log and backs off, while Slack keeps running (report 6)", async () => {
    const slack = await fakeSlack();
    const sam = slack.person("Sam");
    const team = await startTeam(PLATFORMS.Telegram, { also: [slack], kind: null });
    await team.inPrivate(team.ira, `/admin approve ${sam.id}`);
    team.platform.conflict(true);
    await expect.poll(() => team.logLines.join()).toMatch(/409|[Aa]nother/);
    await team.send(sam, sam, "hello");
    await team.seen(sam, (post) => post.text === "OK.");

    team.platform.conflict(false);
    team.clock.jump(MINUTE);
    expect(await team.inPrivate(team.ira, "hello")).toBe("OK.");
  });
});

describe("on Slack", () => {
  it.each(["message", "app_mention"])("answers a mention once when %s comes first (report 2)", async (first) => {
    const team = await startTeam(PLATFORMS.Slack);
    team.platform.mentionOrder(first);
    expect(await team.inGroup(team.max, "@bot hello")).toBe("OK.");
  });

  it("notices a silent socket, and answers what it missed (report 5)", async () => {
    // Bolt pings on a timer of its own, and not by the bot's clock.
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const team = await startTeam(PLATFORMS.Slack);
    team.platform.goSilent();
    await team.send(team.max, team.group, "@bot did you get this?");
    vi.advanceTimersByTime(30 * SECOND);
    expect(await team.seen(team.group, (post) => post.text === "OK.")).toBeDefined();
  });

  it("reads a thread's root from before it joined, with its author (report 14)", async () => {
    const team = await startTeam(PLATFORMS.Slack);
    const root = team.platform.sayBeforeBot(team.lin, team.group, "The lease ends in May");
    await team.inGroup(team.max, "@bot when does it end?", { thread: root.id });
    expect(team.model.lastPrompt).toContain("Lin: The lease ends in May");
  });

  it("treats a group DM as a group (report 16)", async () => {
    const team = await startTeam(PLATFORMS.Slack);
    await team.inPrivate(team.ira, "/me I am job hunting");
    const room = team.platform.groupDm([team.ira, team.max]);
    await team.say(team.ira, room, "@bot what do you know about me?");
    expect(team.model.lastPrompt).not.toContain("job hunting");
    expect(await team.say(team.max, room, "just chatting")).toEqual([]);
  });

  it("forgets a message that was deleted", async () => {
    const team = await startTeam(PLATFORMS.Slack);
    const said = await team.send(team.max, team.group, "my password is rhubarb");
    await team.platform.remove(said);
    await team.settle();
    expect(team.dump()).not.toContain("rhubarb");
  });
});
