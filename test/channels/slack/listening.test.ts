import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MINUTE, SECOND } from "../../../src/core/clock.ts";
import { SetupError } from "../../../src/core/errors.ts";
import { signed } from "../../fakes/slack/courier.ts";
import { SECRETS } from "../../fakes/slack/workspace.ts";
import { listening, workspace } from "./support.ts";

describe.each([
  { mode: "Socket Mode", http: false },
  { mode: "HTTP", http: true },
])("by $mode", ({ http }) => {
  it.each(["message", "app_mention"] as const)("hears a mention as one message when %s is first", async (first) => {
    const { slack, host, heard, ira, room } = await listening({ http });
    slack.mentionOrder(first);
    const said = await slack.say(ira, room, "@bot: is a < b & c, @Max? See https://example.com/a_b");
    expect(await heard()).toEqual([
      {
        type: "message",
        key: `${room.id}:${said.id}`,
        chat: { id: room.id, type: "group", title: "launch", exposed: false },
        time: Number(said.id.replace(".", "").slice(0, -3)),
        post: said.id,
        opens: said.id,
        author: { id: ira.id, is: "person", name: "Ira", handle: "ira", language: "zh-CN", timeZone: "UTC" },
        names: "us",
        text: "is a < b & c, @Max? See https://example.com/a_b",
      },
    ]);
    expect(host.deliveries[1]).toEqual(host.deliveries[0]);
  });

  it("acknowledges nothing until it is stored, and gets again what could not be", async () => {
    const { slack, host, heard, ira, room } = await listening({ http });
    const waiting = [];
    host.gate = async () => {
      await new Promise((resolve) => setTimeout(resolve, 30));
      if (waiting.push(slack.unacknowledged()) === 1) throw new Error("disk full");
    };
    await slack.say(ira, room, "keep this");
    expect(await heard()).toMatchObject([{ text: "keep this" }]);
    expect(waiting.slice(0, 2)).toEqual([1, 1]);
  });

  it("gives a private chat its person's id, whatever happens there", async () => {
    const { slack, channel, heard, send, ira } = await listening({ http });
    const said = await slack.say(ira, ira, "hello");
    await slack.edit(said, "hullo");
    await slack.remove(said);
    await slack.say(ira, ira, "/note list");
    await send({ chat: ira.id }, "Sure?", [[{ id: "yes-1", label: "Yes" }]]);
    await slack.click(ira, slack.posts(ira)[0], "Yes");
    const events = await heard();
    expect(events.map(({ type }) => type)).toEqual(["message", "edit", "deletion", "message", "click"]);
    for (const { chat } of events) expect(chat).toEqual({ id: ira.id, type: "private" });
    expect(events[0]).not.toHaveProperty("opens");
    expect(events[4]).toMatchObject({ button: "yes-1", author: { id: ira.id } });
    await channel.acknowledge(events[4], "Not <!here> & now");
    expect(slack.notices(ira)).toEqual(["Not <!here> & now"]);
  });

  it("reads every form of a command alike", async () => {
    const { slack, heard, ira, room } = await listening({ http });
    const thread = await slack.openThread(ira, room, "plans");
    await heard();
    await slack.redeliver(await slack.say(ira, room, "/admin promote @Max"));
    await slack.say(ira, room, "/");
    await slack.say(ira, room, "/new", { thread });
    const events = await heard();
    expect(events).toMatchObject([
      { text: "/admin promote @Max", names: "us", chat: { id: room.id } },
      { text: "/help", names: "us" },
      { text: "/new", names: "us", thread },
    ]);
    expect(events[0]).not.toHaveProperty("post");
  });

  it("answers a slash command typed where it cannot post", async () => {
    const { slack, heard, ira, max, room } = await listening({ http });
    await slack.removeBot(ira, room);
    await heard();
    await slack.say(max, room, "/help");
    await slack.say(ira, slack.dmBetween(ira, max), "/help");
    expect(await heard()).toEqual([]);
    expect(slack.notices(max)).toEqual([expect.stringContaining("add me to a channel with /invite @samovar")]);
    expect(slack.notices(ira)).toEqual([expect.stringContaining("我不在这个对话里")]);
  });

  it("fetches what was said while it was stopped, oldest first, and nothing from before its first start", async () => {
    const { slack, host, start, stop, restart, texts, ira, max, room } = await workspace({ http });
    host.known = [room.id, ira.id];
    const root = slack.sayBeforeBot(max, room, "ancient");
    await start();
    await stop();
    slack.goSilent();
    const lines = Array.from({ length: 20 }, (_, index) => `line ${index}`);
    await slack.say(max, room, "late reply", { replyTo: root });
    for (const line of lines) await slack.say(ira, room, line);
    await slack.say(ira, ira, "in private");
    await restart();
    await expect.poll(texts).toEqual(["late reply", ...lines, "in private"]);
    expect(host.events[0].thread).toBe(root.id);
  });
});

describe("the HTTP route", () => {
  it("answers Slack's test of the address, and turns away what is unsigned, stale or huge", async () => {
    const { host, stop } = await listening({ http: true });
    const post = (body, headers) => fetch(`${host.url}/slack/events`, { method: "POST", body, headers });
    const body = JSON.stringify({ type: "url_verification", challenge: "echo" });
    const huge = JSON.stringify({ padding: "x".repeat(1024 * 1024) });
    expect(await (await post(body, signed(body))).json()).toEqual({ challenge: "echo" });
    expect((await post(body, {})).status).toBe(401);
    expect((await post(body, signed(body, "another secret"))).status).toBe(401);
    expect((await post(body, signed(body, SECRETS.signing, Date.now() - 10 * MINUTE))).status).toBe(401);
    expect((await post(huge, signed(huge))).status).toBe(413);
    await stop();
    expect((await post(body, signed(body))).status).toBe(503);
  });
});

describe("connecting", () => {
  it.each([
    [{ botToken: "xoxb-wrong" }, /SLACK_BOT_TOKEN \(invalid_auth\).*OAuth/],
    [{ botToken: SECRETS.app }, /SLACK_BOT_TOKEN \(not a bot token\)/],
    [{ botToken: "xoxb-cut…" }, /^SLACK_BOT_TOKEN is empty or holds/],
    [{ appToken: "xapp-wrong" }, /SLACK_APP_TOKEN \(invalid_auth\).*connections:write/],
    [{ appToken: SECRETS.bot }, /SLACK_APP_TOKEN \(not_allowed_token_type\)/],
    [{ apiUrl: "/api" }, /^SLACK_API_URL/],
  ])("names the setting to fix for %o", async (settings, message) => {
    const { channel } = await workspace({ settings });
    const error = await channel.connect().catch((error) => error);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(message);
  });

  it("outlasts an outage at start and one later, at an address with no trailing slash", async () => {
    const { slack, channel, lines, listen, heard, hurried, ira } = await workspace({ path: "/api" });
    const failures = () => lines.filter((line) => line.includes("Cannot connect")).length;
    slack.down(true);
    await expect(channel.connect()).rejects.not.toBeInstanceOf(SetupError);
    listen();
    for (const text of ["first outage", "second outage"]) {
      const before = failures();
      slack.down(true);
      await slack.say(ira, ira, text);
      await expect.poll(hurried(SECOND / 4, failures)).toBeGreaterThan(before + 1);
      slack.down(false);
      await expect.poll(hurried(SECOND / 4, slack.unacknowledged)).toBe(0);
      expect(await heard()).toMatchObject([{ text }]);
    }
  });

  it("notices a silent socket within half a minute, and fetches the gap", async () => {
    // Bolt's ping timer is the only thing here that does not run on the injected clock.
    const { slack, host, start, texts, ira, room } = await workspace();
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    host.known = [room.id];
    await start();
    slack.goSilent();
    await slack.say(ira, room, "@bot anyone there?");
    vi.advanceTimersByTime(30 * SECOND);
    await slack.connected();
    await expect.poll(texts).toEqual(["anyone there?"]);
  });
});

describe("the gap", () => {
  it("waits out a 429, passes a chat that is closed to it, and retries one that failed", async () => {
    const { slack, host, hurried, stop, restart, callsOf, texts, ira, room } = await listening();
    const closed = slack.group("closed", [ira]);
    host.known = [closed.id, room.id];
    await stop();
    slack.goSilent();
    await slack.removeBot(ira, closed);
    await slack.say(ira, room, "missed");
    slack.failMethod("conversations.history", { retryAfter: 600 });
    await restart();
    await expect.poll(() => callsOf("conversations.history")).toHaveLength(1);
    slack.failMethod("conversations.history", { times: 2 });
    expect(texts()).toEqual([]);
    await expect.poll(hurried(MINUTE, texts)).toEqual(["missed"]);
  });

  it("holds edits, and nothing from before the bot joined", async () => {
    const { slack, host, stop, restart, ira, room } = await listening();
    host.known = [room.id];
    await stop();
    slack.goSilent();
    await slack.removeBot(ira, room);
    await slack.say(ira, room, "before it came");
    await slack.addBot(ira, room);
    const said = await slack.say(ira, room, "after");
    await slack.edit(said, "after, edited");
    await restart();
    await expect
      .poll(() => host.events.map(({ type, post }) => `${type} ${post}`))
      .toEqual([`message ${said.id}`, `edit ${said.id}`]);
  });

  it("does not reach back to what was heard long ago", async () => {
    const { slack, host, clock, hurried, heard, texts, ira, room } = await listening();
    host.known = [room.id];
    await slack.say(ira, room, "old news");
    await heard();
    const cursor = hurried(30 * SECOND, async () => Number(await host.cursors.get("heard-until")));
    await expect.poll(cursor).toBeGreaterThan(Date.now() + MINUTE);
    host.events.length = 0;
    slack.refresh();
    slack.goSilent();
    await slack.say(ira, room, "fresh", { time: clock.now() });
    await expect.poll(texts).toEqual(["fresh"]);
  });
});
