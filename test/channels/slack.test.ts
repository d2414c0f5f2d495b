import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createEmulator } from "emulate";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { slackChannel } from "../../src/channels/slack/index.ts";
import { slackEvent } from "../../src/channels/slack/payloads.ts";
import { Refusal } from "../../src/core/channel.ts";
import { MINUTE, SECOND } from "../../src/core/clock.ts";
import { SetupError } from "../../src/core/errors.ts";
import { parseMarkdown } from "../../src/core/markdown/parse.ts";
import { signed } from "../fakes/slack/courier.ts";
import { recordingHost } from "../fakes/slack/host.ts";
import { BOT, SECRETS } from "../fakes/slack/workspace.ts";
import { fakeSlack } from "../fakes/slack.ts";
import { testClock } from "../support/clock.ts";
import { testLog } from "../support/log.ts";

const local = (room) => room.id.replace("slack:", "");
const never = () => new AbortController().signal;

/** Ira and Max, their channel, and an adapter that is not listening yet. */
async function workspace({ http = false, path = "/api/", settings = {} } = {}) {
  const slack = await fakeSlack({ http });
  const host = await recordingHost();
  const clock = testClock();
  const { log, lines } = testLog();
  const ira = slack.person("Ira", { language: "zh-CN" });
  const max = slack.person("Max");
  const room = slack.group("launch", [ira, max]);
  const newChannel = () =>
    slackChannel(
      {
        botToken: SECRETS.bot,
        apiUrl: new URL(path, slack.env.SLACK_API_URL).href,
        ...(http ? { signingSecret: SECRETS.signing } : { appToken: SECRETS.app }),
        ...settings,
      },
      { clock, log },
    );
  const channel = newChannel();
  let stop = async () => {};
  function listen(which = channel) {
    const listening = new AbortController();
    const done = which.listen(host, listening.signal);
    stop = () => {
      listening.abort();
      return done;
    };
  }
  const listenings = () => lines.filter((line) => line.includes("Listening on Slack")).length;
  async function start(which = channel) {
    const before = listenings();
    await which.connect();
    listen(which);
    await expect.poll(listenings).toBeGreaterThan(before);
    slack.deliverTo(host.url);
  }
  onTestFinished(async () => {
    await slack.close();
    await stop();
    host.close();
    expect(slack.violations).toEqual([]);
    expect(lines.join("")).not.toMatch(/xoxb-\w|xapp-\w|fake-ticket|fake-signing/);
  });
  return {
    ...{ slack, host, clock, lines, channel, ira, max, room, listen, start },
    stop: () => stop(),
    restart: () => start(newChannel()),
    /** The events stored since the last call, once everything sent has been acknowledged. */
    async heard() {
      await slack.acknowledged();
      return host.events.splice(0);
    },
    /** For `expect.poll`: moves the clock on by `ms` at every look. */
    hurried: (ms, look) => () => {
      clock.jump(ms);
      return look();
    },
    texts: () => host.events.map((event) => event.text),
    callsOf: (method) => slack.calls.filter((call) => call.method === method),
    async send(to, markdown, buttons = []) {
      const posts = [];
      for (const page of channel.render(parseMarkdown(markdown), buttons)) posts.push(await channel.send(to, page));
      return posts;
    },
  };
}

async function listening(options?) {
  const team = await workspace(options);
  await team.start();
  return team;
}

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

describe("reading", () => {
  it("follows edits and deletions, and takes neither for a new message", async () => {
    const { slack, heard, ira, max, room } = await listening();
    const said = await slack.say(ira, room, "@bot Monday?");
    await slack.say(max, room, "yes", { replyTo: said });
    await heard();
    await slack.edit(said, "@bot Tuesday?");
    await slack.edit(said, "@bot Friday?");
    const before = { ts: said.id, user: local(ira), text: "same", edited: { ts: said.id } };
    const unfurled = { ...before, attachments: [{ text: "a preview" }] };
    slack.emit(room, { type: "message", subtype: "message_changed", message: unfurled, previous_message: before });
    await slack.remove(said);
    expect(await heard()).toMatchObject([
      { type: "edit", post: said.id, text: "Tuesday?" },
      { type: "edit", post: said.id, text: "Friday?" },
      { type: "deletion", post: said.id },
    ]);
  });

  it("tells people, guests and bots apart, and does not hear itself", async () => {
    const { slack, channel, heard, send, ira, room } = await listening();
    const authors = [slack.person("Gus", { guest: true }), slack.outsider("Olga"), slack.person("CI", { bot: true })];
    for (const author of authors) await slack.say(author, room, "hi");
    slack.emit(room, { type: "message", subtype: "bot_message", bot_id: "B0HOOK", username: "Hook", text: "hi" });
    for (const subtype of ["me_message", "thread_broadcast", "channel_topic"]) {
      slack.emit(room, { type: "message", subtype, user: local(ira), text: "hi" });
    }
    slack.emit(room, { type: "reaction_added" });
    const [post] = await send({ chat: room.id }, "mine");
    await channel.edit(room.id, post, channel.render(parseMarkdown("still mine"), [])[0]);
    await channel.remove(room.id, post);
    const kinds = (await heard()).map(({ author }) => `${author.name}: ${author.is}`);
    expect(kinds).toEqual(["Gus: guest", "Olga: guest", "CI: bot", "Hook: bot", "Ira: person", "Ira: person"]);
  });

  it("decodes Slack's markup", async () => {
    const { slack, heard, ira, max, room } = await listening();
    const hidden = local(slack.groupDm([ira, max]));
    const cases = {
      [`ask <@${BOT.user}> now`]: ["ask @samovar now", "us"],
      [`any news? <@${BOT.user}>`]: ["any news?", "us"],
      [`<@${local(max)}|old> <@U0GONE>`]: ["@Max @U0GONE", "others"],
      "<!subteam^S1|@ops> <!here>": ["@ops @here", "others"],
      [`<#C9|x> <#${local(room)}|> <#${hidden}>`]: [`#x #launch #${hidden}`, undefined],
      "<https://a.example/?x&amp;y|docs> <mailto:a@b.example|a@b.example>": [
        "docs (https://a.example/?x&y) a@b.example",
        undefined,
      ],
      [`&lt;@${BOT.user}&gt; &amp;lt;`]: [`<@${BOT.user}> &lt;`, undefined],
    };
    for (const text of Object.keys(cases)) slack.emit(room, { type: "message", user: local(ira), text });
    expect((await heard()).map(({ text, names }) => [text, names])).toEqual(Object.values(cases));
  });

  it("reads a shared message as a forward, or as a quote under a comment", async () => {
    const { slack, heard, ira, max, room } = await listening();
    await slack.say(ira, room, "@bot ship it", { forwardedFrom: max });
    const attachments = [{ is_share: true, author_name: "Max", text: "ship it", channel_id: local(room), ts: "1.5" }];
    slack.emit(room, { type: "message", user: local(ira), text: "really?", attachments });
    const [forward, comment] = await heard();
    expect(forward).toMatchObject({ text: "@samovar ship it", forwardedFrom: "Max" });
    expect(forward).not.toHaveProperty("names");
    expect(comment).toMatchObject({ text: "really?", quote: { post: "1.5", author: "Max", text: "ship it" } });
  });

  it("takes only the first reply under its own message as a reply to it", async () => {
    const { slack, heard, send, ira, max, room } = await listening();
    const [thread] = await send({ chat: room.id }, "Q&A at five");
    await slack.say(ira, room, "why five?", { thread });
    await slack.say(max, room, "lunch, Ira", { thread });
    const quotes = (await heard()).map(({ quote }) => quote);
    expect(quotes).toEqual([{ post: thread, author: "samovar", ours: true, text: "Q&A at five" }, undefined]);
  });

  it("reports a group's life", async () => {
    const { slack, heard, ira, max, room } = await listening();
    const gus = slack.person("Gus", { guest: true });
    await slack.removeBot(max, room);
    await slack.addBot(ira, room);
    await slack.join(gus, room);
    await slack.leave(gus, room);
    await slack.expose(room);
    slack.emit(room, { type: "channel_id_changed", old_channel_id: local(room), new_channel_id: "C0NEW" });
    expect(await heard()).toMatchObject([
      { type: "removed", chat: { id: room.id } },
      { type: "added", by: { id: ira.id } },
      { type: "joined", person: { id: gus.id, is: "guest" } },
      { type: "left", person: { id: gus.id } },
      { type: "changed", chat: { exposed: true } },
      { type: "moved", to: "slack:C0NEW" },
    ]);
    await slack.say(ira, slack.groupDm([ira, max]), "just us");
    expect(await heard()).toMatchObject([{ chat: { type: "group", exposed: false } }]);
  });

  it("keeps a conversation in order behind a look-up that hangs, then goes on with the id", async () => {
    const { slack, host, clock, heard, callsOf, texts, ira, max, room } = await listening();
    await slack.say(max, room, "known");
    await heard();
    slack.stall("users.info");
    await slack.say(ira, room, "first");
    await slack.say(max, room, "second");
    await slack.say(max, max, "elsewhere");
    await expect.poll(texts).toContain("elsewhere");
    clock.jump(2 * SECOND);
    await slack.acknowledged();
    expect(host.events.filter(({ chat }) => chat.id === room.id)).toMatchObject([
      { text: "first", author: { name: local(ira) } },
      { text: "second", author: { name: "Max" } },
    ]);
    await expect.poll(() => callsOf("users.info")).toHaveLength(2);
  });

  it("asks again after a while, and keeps what it knew if that fails", async () => {
    const { slack, clock, heard, callsOf, room } = await listening();
    const gus = slack.person("Gus", { guest: true });
    await slack.say(gus, room, "one");
    await heard();
    clock.jump(6 * MINUTE);
    slack.failMethod("users.info");
    await slack.say(gus, room, "two");
    expect(await heard()).toMatchObject([{ author: { name: "Gus", is: "guest" } }]);
    expect(callsOf("users.info")).toHaveLength(2);
  });

  it("pages through a thread's past and a channel's members", async () => {
    const { slack, channel, send, ira, max } = await workspace();
    const crowd = Array.from({ length: 20 }, (_, index) => slack.person(`P${index}`));
    const room = slack.group("all", [...crowd, ira]);
    const root = slack.sayBeforeBot(ira, room, "Launch is on the 9th");
    await send({ chat: room.id, thread: root.id }, "Noted");
    for (const person of crowd) await slack.say(person, room, "ok", { replyTo: root });
    const past = await channel.pastOf({ chat: room.id, thread: root.id });
    expect(past.map(({ author }) => author.name)).toEqual(["Ira", ...crowd.map(({ name }) => name)]);
    expect(past[0]).toMatchObject({ text: "Launch is on the 9th", opens: root.id });
    expect([await channel.isMember(room.id, ira.id), await channel.isMember(room.id, max.id)]).toEqual([true, false]);
    slack.fail("isMember", room, {});
    await expect(channel.isMember(room.id, ira.id)).rejects.toThrow("500");
  });
});

describe("the past", () => {
  const pagesOf = async (history) => {
    const all = [];
    for await (const page of history) all.push(page);
    return all;
  };

  it("comes in pages from a given time on, with new replies to old threads, after waiting out a 429", async () => {
    const { slack, channel, clock, ira, max, room } = await workspace();
    const old = slack.sayBeforeBot(ira, room, "too old");
    const lines = Array.from({ length: 20 }, (_, n) => `line ${n}`);
    for (const line of lines) await slack.say(ira, room, line);
    await slack.say(max, room, "late reply", { thread: old.id });
    await slack.join(slack.person("Zoe"), room);
    slack.failMethod("conversations.replies", { retryAfter: 30 });

    const sleep = vi.spyOn(clock, "sleep");
    const reading = pagesOf(channel.historyOf(room.id, Date.now() - MINUTE, never()));
    await expect.poll(() => sleep.mock.calls.map(([ms]) => ms)).toContain(30 * SECOND);
    clock.jump(30 * SECOND);
    const pages = await reading;
    expect(pages.map((page) => page.map(({ text }) => text))).toEqual([
      lines.slice(6),
      [...lines.slice(0, 6), "late reply"],
    ]);
    expect(pages[1].at(-1)).toMatchObject({ chat: { id: room.id }, thread: old.id, author: { name: "Max" } });
  });

  it("stops when told to, and reports a channel that is closed to the bot", async () => {
    const { slack, channel, ira, room } = await workspace();
    await expect(pagesOf(channel.historyOf(room.id, 0, AbortSignal.abort()))).rejects.toThrow("aborted");
    await slack.removeBot(ira, room);
    await expect(pagesOf(channel.historyOf(room.id, 0, never()))).rejects.toThrow("not_in_channel");
  });

  it("has permalinks, in direct messages once their conversation is known", async () => {
    const { channel, ira, room } = await workspace();
    await channel.connect();
    const archive = `https://team.slack.test/archives/${local(room)}`;
    expect(channel.linkTo({ chat: room.id }, "1700000000.000100")).toBe(`${archive}/p1700000000000100`);
    expect(channel.linkTo({ chat: room.id, thread: "1700000000.000100" }, "1700000009.000200")).toBe(
      `${archive}/p1700000009000200?thread_ts=1700000000.000100&cid=${local(room)}`,
    );
    expect(channel.linkTo({ chat: room.id }, "moved:1700000000.000100")).toBeUndefined();
    expect(channel.linkTo({ chat: ira.id }, "1700000000.000100")).toBeUndefined();
    await channel.send({ chat: ira.id }, channel.render(parseMarkdown("hi"), [])[0]);
    expect(channel.linkTo({ chat: ira.id }, "1700000000.000100")).toMatch(/archives\/D\d+\/p1700000000000100$/);
  });
});

describe("files", () => {
  const notes = { kind: "file", name: "notes.txt", mime: "text/plain", data: Buffer.from("0123456789") } as const;

  it("are told apart, and downloaded up to a cap whatever size they claim", async () => {
    const { slack, channel, heard, ira } = await listening();
    const image = { ...notes, kind: "image", mime: "image/png" } as const;
    const voice = { ...notes, kind: "voice", mime: "audio/mp4" } as const;
    await slack.say(ira, ira, "look", { files: [{ ...notes, bytes: 1 }, image, voice] });
    const [{ attachments }] = await heard();
    expect(attachments.map(({ kind }) => kind)).toEqual(["file", "image", "voice"]);
    expect(await channel.download(attachments[0], 10, never())).toEqual(notes.data);
    await expect(channel.download(attachments[0], 9, never())).rejects.toThrow("larger than 9 bytes");

    const id = attachments[0].ref.split("/").at(-1);
    slack.emit(ira, { type: "message", user: local(ira), files: [{ id, file_access: "check_file_info" }] });
    expect(await heard()).toMatchObject([{ attachments: [{ ...attachments[0], bytes: 10 }] }]);
  });

  it("name the missing scope when the sign-in page comes back", async () => {
    const { slack, heard, ira } = await listening();
    await slack.say(ira, ira, "", { files: [notes] });
    const [{ attachments }] = await heard();
    const settings = { botToken: "xoxb-unscoped", signingSecret: "unused", apiUrl: slack.env.SLACK_API_URL };
    const unscoped = slackChannel(settings, { clock: testClock(), log: testLog().log });
    await expect(unscoped.download(attachments[0], 1000, never())).rejects.toThrow("files:read");
  });

  it("are never asked of another host", async () => {
    const { channel } = await workspace();
    const requests = [];
    const other = createServer((request, response) => response.end(String(requests.push(request.url))));
    await once(other.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void other.close());
    const ref = `http://127.0.0.1:${(other.address() as AddressInfo).port}/notes.txt`;
    await expect(channel.download({ ...notes, ref }, 1000, never())).rejects.toThrow("outside Slack");
    expect(requests).toEqual([]);
  });
});

describe("writing", () => {
  it("shows styles, links, quotes and code, and repeats them as plain text", async () => {
    const { slack, send, callsOf, room } = await workspace();
    await send({ chat: room.id }, "**Go** [there](https://example.com/a_b?x&y) * <\n\n> said\n\n```\na < b\n```");
    expect(slack.posts(room)).toMatchObject([
      { codeBlocks: ["a < b"], links: ["https://example.com/a_b?x&y"], previews: false },
    ]);
    const [{ args }] = callsOf("chat.postMessage");
    expect(args.text).toBe("Go there (https://example.com/a_b?x&amp;y) * &lt;\n\nsaid\n\na &lt; b");
    const [prose, quote] = JSON.parse(args.blocks).map((block) => block.elements[0]);
    expect(prose.elements[0]).toEqual({ type: "text", text: "Go", style: { bold: true } });
    expect(quote.type).toBe("rich_text_quote");
  });

  it("pings nobody, and leaves other brackets alone", async () => {
    const { slack, send, callsOf, room } = await workspace();
    await send(
      { chat: room.id },
      "`<!channel> <!everyone> <!subteam^S1> <@U1>` `<`!here>\n\n```\n<!DOCTYPE html>\n```",
    );
    expect(slack.posts(room)[0].pings).toEqual([]);
    expect(callsOf("chat.postMessage")[0].args.blocks).toContain("<!DOCTYPE html>");
  });

  it.each([
    ["wide characters", "汉&".repeat(3000)],
    ["many paragraphs", "p\n\n".repeat(120)],
    ["many spans", "**a** b ".repeat(500)],
    ["a link of ampersands", `[x](https://example.com/?${"&".repeat(950)})`],
  ])("splits %s into pages that can all be edited, buttons last", async (_, markdown) => {
    const { slack, channel, room } = await workspace();
    const row = ["A", "B", "C"].map((id) => ({ id, label: id }));
    for (const page of channel.render(parseMarkdown(markdown), [row, []])) {
      await channel.edit(room.id, await channel.send({ chat: room.id }, page), page);
    }
    const posts = slack.posts(room);
    const letters = (text) => text.replaceAll(/\]\(.*|[\s*[]/g, "");
    expect(letters(posts.map(({ text }) => text).join(""))).toBe(letters(markdown));
    expect(posts.map(({ buttons }) => buttons.length).reverse()).toEqual(posts.map((_, index) => (index ? 0 : 3)));
  });

  it("makes one valid page of nothing but oversized buttons", async () => {
    const { slack, send, room } = await workspace();
    const row = Array.from({ length: 30 }, (_, index) => ({ id: `k${index}`, label: "L".repeat(index * 4) }));
    await send({ chat: room.id }, "", [row]);
    expect(slack.posts(room).map(({ buttons }) => buttons.length)).toEqual([30]);
  });

  it("puts files and the status in the thread, and reaches a person who has not written yet", async () => {
    const { slack, channel, send, callsOf, ira, room } = await workspace();
    const thread = await slack.openThread(ira, room, "report?");
    await channel.typing({ chat: room.id, thread });
    await channel.upload({ chat: room.id, thread }, { name: "report.md", text: "# 报告" });
    expect(slack.posts(room)).toMatchObject([{ thread, file: { name: "report.md", text: "# 报告" } }]);
    await channel.typing({ chat: ira.id });
    await send({ chat: ira.id }, "one");
    await send({ chat: ira.id }, "two");
    expect([slack.typings(room), slack.typings(ira)]).toEqual([1, 0]);
    expect(slack.posts(ira)).toHaveLength(2);
    expect(callsOf("conversations.open")).toHaveLength(1);
  });

  it("tries once, and says why Slack refused", async () => {
    const { slack, channel, send, callsOf, ira, room } = await workspace();
    const attempt = () => send({ chat: room.id }, "hi").catch((error) => error);
    slack.fail("send", room, { retryAfter: 30 });
    expect((await attempt()).reason).toEqual({ because: "rateLimited", waitMs: 30_000 });
    slack.fail("send", room, {});
    expect(await attempt()).toSatisfy((error) => error instanceof Error && !(error instanceof Refusal));
    expect(callsOf("chat.postMessage")).toHaveLength(2);
    await expect(channel.remove(room.id, "1.000000")).rejects.toMatchObject({ reason: { because: "postGone" } });
    await slack.removeBot(ira, room);
    expect((await attempt()).reason).toEqual({ because: "final" });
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

describe("the manifest", () => {
  const { oauth_config, settings, features } = parse(readFileSync("docs/slack-manifest.yaml", "utf8"));
  const everywhere = (right) => ["channels", "groups", "im", "mpim"].map((kind) => `${kind}:${right}`);
  const scopesOf = {
    "apps.connections.open": [],
    "assistant.threads.setStatus": ["chat:write"],
    "auth.test": [],
    "chat.delete": ["chat:write"],
    "chat.postEphemeral": ["chat:write"],
    "chat.postMessage": ["chat:write"],
    "chat.update": ["chat:write"],
    "conversations.history": everywhere("history"),
    "conversations.info": everywhere("read"),
    "conversations.members": everywhere("read"),
    "conversations.open": ["im:write"],
    "conversations.replies": everywhere("history"),
    "files.info": ["files:read"],
    filesUploadV2: ["files:write"],
    "users.info": ["users:read"],
  };

  it("grants the scopes of every method that the adapter calls, and no others", () => {
    const folder = "src/channels/slack";
    const source = readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, "utf8"));
    const calls = source
      .join("")
      .replaceAll(/\s+\./g, ".")
      .matchAll(/(?<!receiver\.)\bclient\.([\w.]+)\(/g);
    expect(new Set([...calls].map(([, method]) => method))).toEqual(new Set(Object.keys(scopesOf)));
    const needed = [...Object.values(scopesOf).flat(), "app_mentions:read", "reactions:read", "commands"];
    expect(new Set(oauth_config.scopes.bot)).toEqual(new Set(needed));
  });

  it("subscribes to every event that the adapter reads, and offers its command", () => {
    const read = slackEvent.options
      .flatMap((option) => [...option.shape.type.values])
      .flatMap((type) =>
        type === "message" ? ["channels", "groups", "im", "mpim"].map((kind) => `message.${kind}`) : type,
      );
    expect(new Set(settings.event_subscriptions.bot_events)).toEqual(new Set(read));
    expect(settings.interactivity.is_enabled).toBe(true);
    expect(features.slash_commands).toMatchObject([{ command: "/samovar", should_escape: true }]);
  });
});

it("posts, edits, uploads and reads back on an emulator that other people wrote", async () => {
  const tokens = ["bot", "ira"].map((user) => ({ token: `xoxb-${user}`, type: "bot", user }));
  const seed = { slack: { users: [{ name: "bot" }, { name: "ira" }], tokens } };
  const emulator = await createEmulator({ service: "slack", port: 0, hostname: "127.0.0.1", seed });
  onTestFinished(() => emulator.close());
  const apiUrl = `http://127.0.0.1:${new URL(emulator.url).port}/api/`;
  async function asIra(method, args) {
    const headers = { authorization: "Bearer xoxb-ira" };
    return (await fetch(apiUrl + method, { method: "POST", headers, body: new URLSearchParams(args) })).json();
  }
  const channel = slackChannel(
    { botToken: "xoxb-bot", signingSecret: "unused", apiUrl },
    { clock: testClock(), log: testLog().log },
  );
  const pageOf = (markdown) => channel.render(parseMarkdown(markdown), [])[0];
  await channel.connect();
  const { id } = (await asIra("conversations.list", {})).channels[0];
  const { ts } = await asIra("chat.postMessage", { channel: id, text: "When &amp; where?" });
  const place = { chat: `slack:${id}`, thread: ts };

  await channel.edit(place.chat, await channel.send(place, pageOf("Thinking")), pageOf("**Friday** <here>"));
  await channel.upload(place, { name: "plan.md", text: "# Plan" });

  const { messages } = await asIra("conversations.replies", { channel: id, ts });
  expect(messages).toMatchObject([{ ts }, { text: "Friday &lt;here&gt;" }, { files: [{ name: "plan.md" }] }]);
  expect(await channel.pastOf(place)).toMatchObject([{ text: "When & where?", author: { handle: "ira" } }]);
  await expect(channel.send({ chat: "slack:C0NONE" }, pageOf("hi"))).rejects.toMatchObject({
    reason: { because: "final" },
  });
});
