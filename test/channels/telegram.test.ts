import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import TelegramServer from "telegram-test-api";
import { describe, expect, it, onTestFinished } from "vitest";
import { telegramChannel } from "../../src/channels/telegram/index.ts";
import { Refusal } from "../../src/core/channel.ts";
import { SetupError } from "../../src/core/errors.ts";
import { localPart } from "../../src/core/ids.ts";
import { parseMarkdown } from "../../src/core/markdown/parse.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { testLog } from "../support/log.ts";

/** Stands in for the rest of the program: it records what a channel accepts, and serves its routes on loopback. */
async function recordingHost() {
  const routes = new Map();
  const cursors = new Map<string, string>();
  const server = createServer((request, response) =>
    routes.has(request.url) ? routes.get(request.url)(request, response) : response.writeHead(404).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    batches: [],
    /** Runs before a batch is stored. Replace it to make storage slow or broken. */
    beforeStoring: async () => {},
    async accept(events) {
      await host.beforeStoring();
      host.batches.push(JSON.parse(JSON.stringify(events)));
    },
    route: async (path, handler) => void routes.set(path, handler),
    cursors: { get: async (name) => cursors.get(name), set: async (name, value) => void cursors.set(name, value) },
    chats: async () => [],
    menus: [],
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return host;
}

/** A channel whose waits are recorded and cut short. */
async function channelFor(settings) {
  const host = await recordingHost();
  const { log, lines } = testLog();
  const waits: number[] = [];
  const sleep = (ms) => new Promise<void>((resolve) => waits.push(ms) && setTimeout(resolve, 5));
  const channel = telegramChannel(settings, { clock: { now: Date.now, sleep }, log });
  const stopping = new AbortController();
  let listening: Promise<void>;
  const listen = () => {
    listening = channel.listen(host, stopping.signal);
  };
  const stop = async () => {
    stopping.abort();
    await listening;
  };
  onTestFinished(async () => {
    await stop();
    host.close();
    expect(lines.join()).not.toContain(settings.token);
  });
  return { channel, host, waits, listen, stop, logged: () => lines.join() };
}

async function setUp({ webhook = false, privacyMode = false, listening = true, settings = {} } = {}) {
  const telegram = await fakeTelegram({ webhook, privacyMode });
  onTestFinished(async () => {
    await telegram.close();
    expect(telegram.violations).toEqual([]);
  });
  const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_API_ROOT: apiRoot, TELEGRAM_WEBHOOK_SECRET: secret } = telegram.env;
  const hook = webhook ? { url: "https://bot.example/telegram/webhook", secret } : undefined;
  const bot = await channelFor({ token, apiRoot, webhook: hook, ...settings });
  telegram.deliverTo(bot.host.url);
  if (listening) {
    await bot.channel.connect();
    bot.listen();
    await (webhook ? expect.poll(bot.logged).toContain("Listening") : telegram.polling());
  }
  const [ira, max] = [telegram.person("Ira", { language: "ru" }), telegram.person("Max")];
  const team = telegram.group("Team", [ira, max]);
  const chat = { id: Number(localPart(team.id)), type: "group", title: "Team" };
  let lastId = 9000;
  return {
    ...bot,
    telegram,
    token,
    ira,
    max,
    team,
    /** The events since the last call, once everything has been acknowledged. */
    async heard() {
      await telegram.acknowledged();
      return bot.host.batches.splice(0).flat();
    },
    /** A group message as the Bot API writes it, for what the fake has no verb for. */
    raw: (fields) => ({ message_id: ++lastId, date: 1700000000, chat, from: KIM, ...fields }),
    async send(to, markdown, buttons = [], replyTo?) {
      const ids: string[] = [];
      for (const page of bot.channel.render(parseMarkdown(markdown), buttons)) {
        ids.push(await bot.channel.send(to, JSON.parse(JSON.stringify(page)), replyTo));
      }
      return ids;
    },
    payloads: (method) => telegram.calls.filter((call) => call.method === method).map((call) => call.payload),
    callApi: (method, payload) =>
      fetch(`${apiRoot}/bot${token}/${method}`, { method: "POST", body: JSON.stringify(payload) }),
  };
}

const KIM = { id: 42, is_bot: false, first_name: "Kim", last_name: "Lee" };
const file = (kind, name, mime, more = {}) => ({ kind, name, mime, data: Buffer.from(`all of ${name}`), ...more });
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const never = new AbortController().signal;

describe("connecting", () => {
  it("learns the bot's handle, also from an API root with a trailing slash", async () => {
    const { telegram, token } = await setUp({ listening: false });
    const { channel } = await channelFor({ token, apiRoot: `${telegram.env.TELEGRAM_API_ROOT}/` });
    await channel.connect();
    expect(channel.handle()).toBe("@samovar_bot");
  });

  it.each([
    [{ token: "1:revoked" }, /TELEGRAM_BOT_TOKEN.*BotFather/],
    [{ token: "no token at all" }, /TELEGRAM_BOT_TOKEN.*BotFather/],
    [{ apiRoot: "127.0.0.1" }, /TELEGRAM_API_ROOT/],
    [{ webhook: { url: "https://bot.example", secret: "has spaces" } }, /TELEGRAM_WEBHOOK_SECRET/],
  ])("stops start-up for %j", async (settings, fix) => {
    const { channel } = await setUp({ listening: false, settings });
    const error = await failure(channel.connect());
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(fix);
  });

  it("starts during an outage, and then hears what was said meanwhile", async () => {
    const { telegram, channel, listen, heard, waits, ira, token } = await setUp({ listening: false });
    telegram.down(true);
    const error = await failure(channel.connect());
    expect(error).not.toBeInstanceOf(SetupError);
    expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toContain(token);
    listen();
    await telegram.say(ira, ira, "anyone there?");
    await expect.poll(() => waits.slice(0, 3)).toEqual([500, 1000, 2000]);
    telegram.down(false);
    expect(await heard()).toMatchObject([{ text: "anyone there?" }]);
  });

  it("registers a menu per language, and goes on when one is refused", async () => {
    const { telegram, host, listen, heard, logged, ira } = await setUp({ listening: false });
    const commands = [
      { name: "help", description: "x".repeat(300) },
      { name: "not-valid", description: "Skipped" },
    ];
    host.menus = ["en", "de", "zh-CN"].map((language) => ({ language, commands }));
    telegram.refuse("setMyCommands", 500, "Internal Server Error");
    listen();
    await telegram.say(ira, ira, "hi");
    expect(await heard()).toHaveLength(1);
    await expect.poll(() => Object.keys(telegram.commands)).toEqual(["de", "zh"]);
    expect(telegram.commands.zh).toMatchObject([{ command: "help" }]);
    expect(logged()).toContain("command menu");
  });
});

describe("polling", () => {
  it("removes a webhook, keeps what was pending, and stores it as one batch", async () => {
    const { telegram, host, listen, callApi, logged, ira } = await setUp({ listening: false });
    await callApi("setWebhook", { url: "https://bot.example/old" });
    await telegram.say(ira, ira, "one");
    await telegram.say(ira, ira, "two");
    listen();
    await telegram.acknowledged();
    expect(host.batches).toMatchObject([[{ text: "one" }, { text: "two" }]]);
    expect(logged().match(/Listening on Telegram/g)).toHaveLength(1);
  });

  it("confirms nothing until it is stored", async () => {
    const { telegram, host, heard, payloads, waits, ira } = await setUp();
    const offsets = [];
    host.beforeStoring = async () => {
      if (offsets.push(payloads("getUpdates").at(-1).offset) < 3) throw new Error("disk full");
    };
    await telegram.say(ira, ira, "keep this");
    expect(await heard()).toMatchObject([{ text: "keep this" }]);
    expect(offsets).toEqual([undefined, undefined, undefined]);
    expect(waits).toEqual([500, 1000]);
  });

  it("hears updates whose ids have started over", async () => {
    const { telegram, heard, ira } = await setUp();
    await telegram.say(ira, ira, "before the holidays");
    await heard();
    await telegram.polling();
    telegram.restartIds();
    await telegram.polling();
    await telegram.say(ira, ira, "after");
    expect(await heard()).toMatchObject([{ text: "after" }]);
  });

  it("gives a redelivered message the same key", async () => {
    const { telegram, heard, ira, max } = await setUp();
    await telegram.redeliver(await telegram.say(ira, ira, "hi"));
    await telegram.say(max, max, "hi");
    const [first, again, other] = await heard();
    expect(again.key).toBe(first.key);
    expect(other.key).not.toBe(first.key);
  });

  it("skips malformed and unknown updates", async () => {
    const { telegram, heard, raw, logged, ira } = await setUp();
    telegram.inject({ invented_next_year: {} });
    for (const broken of [{ date: undefined }, { from: undefined }, { chat: {} }, { entities: 7 }, { text: 7 }]) {
      telegram.inject({ message: raw({ text: "broken", ...broken }) });
    }
    await telegram.say(ira, ira, "fine");
    expect(await heard()).toMatchObject([{ text: "fine" }]);
    expect(logged()).toContain("malformed");
  });

  it("names the cause of a 409, backs off and recovers", async () => {
    const { telegram, heard, logged, waits, callApi, ira } = await setUp();
    telegram.conflict(true);
    await expect.poll(() => waits.slice(0, 2)).toEqual([500, 1000]);
    expect(logged()).toContain("second poller");
    telegram.conflict(false);
    await callApi("setWebhook", { url: "https://bot.example/other" });
    await expect.poll(logged).toContain("set a webhook");
    await callApi("deleteWebhook", {});
    await telegram.say(ira, ira, "back");
    expect(await heard()).toMatchObject([{ text: "back" }]);
  });

  it("takes over from a poller that stopped in mid-poll", async () => {
    const { telegram, stop, token, ira } = await setUp();
    await stop();
    const next = await channelFor({ token, apiRoot: telegram.env.TELEGRAM_API_ROOT });
    next.listen();
    await telegram.say(ira, ira, "hello again");
    await telegram.acknowledged();
    expect(next.host.batches).toMatchObject([[{ text: "hello again" }]]);
    expect(next.logged()).not.toContain("409");
  });
});

describe("a webhook", () => {
  it("answers 200 only once the update is stored", async () => {
    const { telegram, host, heard, payloads, ira } = await setUp({ webhook: true });
    let attempts = 0;
    host.beforeStoring = async () => {
      if (++attempts < 3) throw new Error("disk full");
    };
    await telegram.say(ira, ira, "keep this");
    expect(await heard()).toMatchObject([{ text: "keep this" }]);
    expect(attempts).toBe(3);
    expect(payloads("setWebhook")).toMatchObject([{ url: "https://bot.example/telegram/webhook" }]);
    expect(payloads("getUpdates")).toEqual([]);
  });

  it("stores nothing that lacks the secret, is too large, is no update or comes too late", async () => {
    const { telegram, host, raw, stop } = await setUp({ webhook: true });
    const update = JSON.stringify({ update_id: 1, message: raw({ text: "hi" }) });
    const post = async (body, secret = telegram.env.TELEGRAM_WEBHOOK_SECRET) => {
      const headers = secret ? { "x-telegram-bot-api-secret-token": secret } : {};
      return (await fetch(`${host.url}/telegram/webhook`, { method: "POST", headers, body })).status;
    };
    expect(await post(update, "")).toBe(401);
    expect(await post(update, "wrong")).toBe(401);
    expect(await post(update.padEnd(1024 * 1024 + 1))).toBe(413);
    expect(await post("{")).toBe(400);
    expect(await post('{"update_id":2,"message":{"chat":{}}}')).toBe(200);
    await stop();
    expect(await post(update)).toBe(503);
    expect(host.batches).toEqual([]);
  });
});

describe("what people say", () => {
  it("says who wrote what, where and when", async () => {
    const { telegram, heard, ira, team } = await setUp();
    const said = await telegram.say(ira, team, "ship it", { time: 1700000000000 });
    expect(await heard()).toEqual([
      {
        type: "message",
        key: expect.stringMatching(/^telegram:/),
        chat: { id: team.id, type: "group", title: "Team", exposed: false },
        time: 1700000000000,
        post: said.id,
        author: { id: ira.id, is: "person", name: "Ira", handle: "Ira", language: "ru" },
        text: "ship it",
      },
    ]);
  });

  it.each([
    ["@bot, when do we launch?", "when do we launch?", "us"],
    ["when do we launch? @SAMOVAR_BOT", "when do we launch?", "us"],
    ["👩‍💻🎉 @bot look", "👩‍💻🎉 @samovar_bot look", "us"],
    ["@bot", "", "us"],
    ["@bot ask @Max", "ask @Max", "us"],
    ["@Max and @Анна, look", "@Max and @Анна, look", "others"],
    ["@samovar_bot_fan hi", "@samovar_bot_fan hi", "others"],
    ["write to team@samovar_bot.example", "write to team@samovar_bot.example", undefined],
    ["/admin@Samovar_Bot promote @Max", "/admin promote @Max", "us"],
    ["@bot /help all", "/help all", "us"],
    ["/ban@other_bot @bot", "/ban@other_bot", "others"],
  ])("reads %j as %j, naming %s", async (typed, text, names) => {
    const { telegram, heard, ira, team } = await setUp();
    telegram.person("Анна");
    await telegram.say(ira, team, typed);
    await telegram.say(ira, team, typed, { files: [file("image", "cat.jpg", "image/jpeg")] });
    const read = (await heard()).map((event) => [event.text, event.names]);
    expect(read).toEqual([
      [text, names],
      [text, names],
    ]);
  });

  it("goes by Telegram's marks: bare commands, names picked from a list, hidden links and code", async () => {
    const { telegram, heard, raw } = await setUp();
    const say = (text, ...entities) => telegram.inject({ message: raw({ text, entities }) });
    say("/admin @max", { type: "bot_command", offset: 0, length: 6 }, { type: "mention", offset: 7, length: 4 });
    say("Samovar hello", { type: "text_mention", offset: 0, length: 7, user: telegram.bot });
    say(
      "the plan",
      { type: "bold", offset: 0, length: 8 },
      { type: "text_link", offset: 4, length: 4, url: "https://a.example/" },
    );
    say("@samovar_bot", { type: "code", offset: 0, length: 12 });
    expect((await heard()).map((event) => [event.text, event.names])).toEqual([
      ["/admin @max", undefined],
      ["hello", "us"],
      ["the plan (https://a.example/)", undefined],
      ["@samovar_bot", undefined],
    ]);
  });

  it("flattens a rich message", async () => {
    const { telegram, heard, raw } = await setUp();
    const paragraph = (text) => ({ type: "paragraph", text });
    const blocks = [
      paragraph([
        { type: "mention", text: "@samovar_bot", username: "samovar_bot" },
        " ",
        { type: "bold", text: "Plan" },
      ]),
      { type: "divider" },
      {
        type: "list",
        items: [{ label: "1.", blocks: [paragraph({ type: "url", text: "spec", url: "https://a.example" })] }],
      },
      { type: "table", cells: [[{ text: "a" }, { text: "b" }]] },
      { type: "photo", photo: [], caption: { text: "the office" } },
    ];
    telegram.inject({ message: raw({ rich_message: { blocks } }) });
    expect(await heard()).toMatchObject([
      { names: "us", text: "Plan\n1. spec (https://a.example)\na | b\n[photo]\nthe office" },
    ]);
  });

  it("is not named by forwarded words", async () => {
    const { telegram, heard, ira, max, team } = await setUp();
    await telegram.say(ira, team, "/mute @bot", { forwardedFrom: max });
    const [event] = await heard();
    expect(event).toMatchObject({ forwardedFrom: "Max", text: "/mute@samovar_bot @samovar_bot" });
    expect(event.names).toBeUndefined();
  });

  it("tells topics from reply chains, and a topic's creation from a quote", async () => {
    const { telegram, heard, ira } = await setUp();
    const forum = telegram.group("Forum", [ira], { threads: true });
    await telegram.say(ira, forum, "reply in General", { replyTo: await telegram.say(ira, forum, "General") });
    const ours = await telegram.botTopic(forum);
    await telegram.say(ira, forum, "plain talk", { thread: ours });
    const inPrivate = await telegram.openThread(ira, ira, "private topic");
    expect((await heard()).map(({ text, thread, quote }) => [text, thread, quote?.text])).toEqual([
      ["General", undefined, undefined],
      ["reply in General", undefined, "General"],
      ["plain talk", ours, undefined],
      ["private topic", inPrivate, undefined],
    ]);
  });

  it("quotes our posts, files, selections and other chats", async () => {
    const { telegram, heard, send, raw, ira, max, team } = await setUp();
    const [post] = await send({ chat: team.id }, "It is **Friday**.");
    await telegram.say(ira, team, "sure?", { replyTo: telegram.posts(team)[0] });
    const plan = await telegram.say(max, team, "plan", { files: [file("file", "plan.pdf", "application/pdf")] });
    await telegram.say(ira, team, "@bot sum up", { replyTo: plan });
    const quote = { text: "this part", position: 0 };
    telegram.inject({ message: raw({ text: "?", quote, reply_to_message: raw({ text: "this part and more" }) }) });
    const origin = { type: "hidden_user", sender_user_name: "Zed", date: 1 };
    telegram.inject({
      message: raw({ text: "?", quote, external_reply: { origin, chat: { id: -5 }, message_id: 3 } }),
    });
    expect((await heard()).flatMap((event) => event.quote ?? [])).toEqual([
      { post, author: "Samovar", ours: true, text: "It is Friday." },
      {
        post: plan.id,
        author: "Max",
        ours: false,
        text: "plan",
        attachments: [expect.objectContaining({ name: "plan.pdf" })],
      },
      { post: expect.any(String), author: "Kim Lee", ours: false, text: "this part" },
      { author: "Zed", ours: false, text: "this part" },
    ]);
  });

  it("groups an album, and sorts media by kind", async () => {
    const { telegram, heard, raw, ira } = await setUp();
    const files = [file("image", "a.jpg", "image/jpeg"), file("file", "b.png", "image/png")];
    await telegram.say(ira, ira, "two", { files });
    await telegram.say(ira, ira, "", { files: [file("voice", "c.ogg", "audio/ogg")] });
    const sizes = [320, 1280, 2560].map((width) => ({ file_id: `w${width}`, width, height: 200 }));
    const gif = { file_id: "gif", mime_type: "image/gif" };
    for (const media of [{ photo: sizes }, { audio: { file_id: "song" } }, { animation: gif, document: gif }]) {
      telegram.inject({ message: raw(media) });
    }
    const events = await heard();
    expect(events.map((event) => event.attachments[0].kind).join()).toBe("image,image,voice,image,voice,file");
    expect(events.slice(0, 2)).toMatchObject([
      { text: "two", album: expect.any(String) },
      { text: "", album: events[0].album },
    ]);
    expect(events[3].attachments[0].ref).toBe("w1280");
  });

  it("puts into words what is neither text nor a file", async () => {
    const { telegram, heard, raw } = await setUp();
    for (const fields of [
      { sticker: { emoji: "👍" } },
      { location: { latitude: 52.5, longitude: 13.4 } },
      { poll: { question: "Lunch?", options: [{ text: "Yes" }, { text: "No" }] } },
      { contact: { first_name: "Bo", phone_number: "+100" } },
      { pinned_message: raw({ text: "a service message" }) },
    ]) {
      telegram.inject({ message: raw(fields) });
    }
    expect((await heard()).map((event) => event.text)).toEqual([
      "[sticker 👍]",
      "[location: 52.5, 13.4]",
      "[poll: Lunch? (Yes / No)]",
      "[contact: Bo, +100]",
    ]);
  });

  it("reports each edit under a key of its own", async () => {
    const { telegram, heard, ira, team } = await setUp();
    const said = await telegram.say(ira, team, "@bot Monday");
    await telegram.edit(said, "@bot Tuesday");
    await telegram.edit(said, "@bot Friday");
    const events = await heard();
    expect(events.slice(1)).toMatchObject(["Tuesday", "Friday"].map((text) => ({ type: "edit", post: said.id, text })));
    expect(new Set(events.map((event) => event.key)).size).toBe(3);
  });

  it("takes no placeholder for a person, and ignores broadcast channels", async () => {
    const { telegram, heard, raw, team } = await setUp();
    const news = { id: -1009, type: "channel", title: "News" };
    await telegram.sayAnonymously(team, "from above");
    telegram.inject({ message: raw({ text: "news", sender_chat: news, is_automatic_forward: true }) });
    telegram.inject({ channel_post: raw({ text: "news", chat: news }) });
    const [old_chat_member, new_chat_member] = ["left", "administrator"].map((status) => ({
      status,
      user: telegram.bot,
    }));
    telegram.inject({ my_chat_member: raw({ chat: news, old_chat_member, new_chat_member }) });
    expect((await heard()).map((event) => event.author)).toEqual([
      { id: team.id, is: "anonymous", name: "Team" },
      { id: "telegram:-1009", is: "bot", name: "News" },
    ]);
  });
});

describe("a group's life", () => {
  it("reports one adding, no promotion, and removal or blocking", async () => {
    const { telegram, heard, ira, max, team } = await setUp();
    await telegram.addBot(ira, team);
    await telegram.promoteBot(ira, team);
    await telegram.removeBot(ira, team);
    await telegram.removeBot(max, max);
    await telegram.addBot(max, max);
    expect(await heard()).toMatchObject([
      { type: "added", chat: { id: team.id }, by: { id: ira.id } },
      { type: "removed", chat: { id: team.id } },
      { type: "removed", chat: { id: max.id, type: "private" } },
    ]);
  });

  it("reports who comes and goes, also where only admins are told", async () => {
    const { telegram, heard, raw, max, team } = await setUp();
    await telegram.leave(max, team);
    await telegram.join(max, team);
    const [old_chat_member, new_chat_member] = [true, false].map((is_member) => ({
      status: "restricted",
      is_member,
      user: KIM,
    }));
    telegram.inject({ chat_member: raw({ old_chat_member, new_chat_member }) });
    expect((await heard()).map(({ type, person }) => `${person.name} ${type}`)).toEqual([
      "Max left",
      "Max joined",
      "Kim Lee left",
    ]);
  });

  it("follows an upgrade, and notices a public name", async () => {
    const { telegram, heard, send, ira, team } = await setUp();
    const upgraded = await telegram.upgrade(team);
    const events = await heard();
    const moved = { type: "moved", key: events[0].key, chat: { id: team.id }, to: upgraded.id };
    expect(events).toMatchObject([moved, moved]);
    expect((await failure(send({ chat: team.id }, "hi"))).reason).toEqual({ because: "moved", to: upgraded.id });
    await telegram.expose(upgraded);
    await telegram.say(ira, upgraded, "hello world");
    expect(await heard()).toMatchObject([{ chat: { id: upgraded.id, exposed: true } }]);
  });

  it("asks who is a member, and rejects when Telegram cannot say", async () => {
    const { telegram, channel, ira, max, team } = await setUp();
    await telegram.leave(max, team, { quietly: true });
    const answers = [ira.id, max.id, "telegram:5"].map((person) => channel.isMember(team.id, person));
    expect(await Promise.all(answers)).toEqual([true, false, false]);
    telegram.fail("isMember", team, {});
    await expect(channel.isMember(team.id, ira.id)).rejects.toThrow("500");
  });

  it("is deaf under privacy mode until it is made an admin", async () => {
    const { telegram, channel, heard, ira, team } = await setUp({ privacyMode: true });
    await telegram.say(ira, team, "@bot unheard");
    await telegram.say(ira, team, "/help");
    expect([await channel.isDeafIn(team.id), await channel.isDeafIn(ira.id)]).toEqual([true, false]);
    await telegram.promoteBot(ira, team);
    await telegram.say(ira, team, "heard");
    expect(await channel.isDeafIn(team.id)).toBe(false);
    expect(await heard()).toMatchObject([{ text: "/help" }, { text: "heard" }]);

    const open = await setUp();
    expect(await open.channel.isDeafIn(open.team.id)).toBe(false);
  });
});

describe("what the bot sends", () => {
  it("renders Markdown as HTML, with no preview", async () => {
    const { telegram, send, payloads, team } = await setUp();
    await send({ chat: team.id }, "**a** * <b> & https://example.com/a_b?x&y\n\n> ~~no~~ **`x`**\n\n```ts\n1 < 2\n```");
    expect(payloads("sendMessage")[0].text.split("\n\n")).toEqual([
      '<b>a</b> * &lt;b&gt; &amp; <a href="https://example.com/a_b?x&amp;y">https://example.com/a_b?x&amp;y</a>',
      "<blockquote><s>no</s> <code>x</code></blockquote>",
      '<pre><code class="language-ts">1 &lt; 2</code></pre>',
    ]);
    expect(telegram.posts(team)).toMatchObject([{ previews: false, links: ["https://example.com/a_b?x&y"] }]);
  });

  it("pings nobody, and leaves addresses whole", async () => {
    const { telegram, send, team } = await setUp();
    await send({ chat: team.id }, "@Ira @**Max** [@Max](https://a.example/) ira@a.example https://a.example/@ira");
    expect(telegram.posts(team)).toMatchObject([
      {
        pings: [],
        text: "@Ira @Max @\u2060Max ira@a.example https://a.example/@ira",
        links: ["https://a.example/", "https://a.example/@ira", "mailto:ira@a.example"],
      },
    ]);
  });

  it.each([
    ["length", `intro\n\n\`\`\`\n${"a < b && c\n".repeat(500)}\`\`\``],
    ["surrogate pairs", `x${"🎉".repeat(3000)}`],
    ["entities", "**bold** plain ".repeat(150)],
    ["raw size", `[x](https://a.example/${"y".repeat(900)}) `.repeat(50)],
  ])("splits at the limit on %s, with the buttons last", async (_, markdown) => {
    const { telegram, send, team } = await setUp();
    await send({ chat: team.id }, markdown, [[{ id: "b1", label: "More" }]]);
    const posts = telegram.posts(team);
    const bare = (text) => text.replaceAll(/[\s*`[\]]|\(.*?\)/g, "");
    expect(posts.map((post) => post.buttons)).toEqual([[], ["More"]]);
    expect(bare(posts.map((post) => post.text).join(""))).toBe(bare(markdown));
  });

  it.each([
    ["", "…"],
    ["\u200b", "…"],
    ["half \ud83c", "half \ufffd"],
  ])("makes a valid page of %j", async (markdown, text) => {
    const { telegram, send, team } = await setUp();
    await send({ chat: team.id }, markdown, [[]]);
    expect(telegram.posts(team)).toMatchObject([{ text }]);
  });

  it("falls back to plain text, still without pings", async () => {
    const { telegram, send, team } = await setUp();
    telegram.refuse("sendMessage", 400, "Bad Request: can't parse entities: unexpected end tag");
    await send({ chat: team.id }, "**@Ira**: 1 < 2, [see](https://a.example/?a&b)", [[{ id: "b1", label: "OK" }]]);
    expect(telegram.posts(team)).toMatchObject([
      { text: "＠Ira: 1 < 2, see (https://a.example/?a&b)", pings: [], previews: false, buttons: ["OK"] },
    ]);
  });

  it("stays in the topic, and quotes only in groups", async () => {
    const { telegram, channel, send, payloads, ira } = await setUp();
    const forum = telegram.group("Forum", [ira], { threads: true });
    const place = { chat: forum.id, thread: await telegram.openThread(ira, forum, "Launch") };
    await channel.typing(place);
    await send(place, "answer to a deleted question", [], "1");
    await channel.upload(place, { name: 'the "plan";\n.md', text: "# 计划" });
    await send({ chat: ira.id }, "in private", [], "1");
    expect(telegram.typings(forum)).toBe(1);
    expect(telegram.posts(forum)).toMatchObject([
      { thread: place.thread },
      { thread: place.thread, file: { name: "the _plan___.md", text: "# 计划" } },
    ]);
    expect(payloads("sendMessage").map((payload) => payload.reply_parameters?.message_id)).toEqual([1, undefined]);
    expect(channel.draftPace(forum.id).everyMs).toBeGreaterThan(channel.draftPace(ira.id).everyMs);
  });

  it("edits and removes posts", async () => {
    const { telegram, channel, send, team } = await setUp();
    const [post] = await send({ chat: team.id }, "draft", [[{ id: "b1", label: "Stop" }]]);
    const [final] = channel.render(parseMarkdown("final"), []);
    await channel.edit(team.id, post, final);
    await channel.edit(team.id, post, final);
    expect(telegram.posts(team)).toMatchObject([{ versions: ["draft", "final"], buttons: [] }]);
    await channel.remove(team.id, post);
    expect(telegram.posts(team)).toEqual([]);
    expect((await failure(channel.edit(team.id, post, final))).reason).toEqual({ because: "postGone" });
    expect((await failure(channel.remove(team.id, post))).reason).toEqual({ because: "postGone" });
  });

  it("hears clicks, also on a post that is gone, and clips the toast", async () => {
    const { telegram, channel, heard, send, ira } = await setUp();
    const thread = await telegram.openThread(ira, ira, "Deploy");
    const keys = Array.from({ length: 10 }, (_, index) => ({ id: `b${index}`, label: `Option ${index}` }));
    await send({ chat: ira.id, thread }, "Which?", [keys]);
    const [post] = telegram.posts(ira);
    await telegram.click(ira, post, "Option 9");
    await channel.remove(ira.id, post.id);
    await telegram.click(ira, post, "Option 0");
    const [, click, late] = await heard();
    expect(click).toMatchObject({ type: "click", button: "b9", thread, author: { id: ira.id } });
    expect(late).toMatchObject({ type: "click", button: "b0", chat: { id: ira.id } });
    await channel.acknowledge(click, "n".repeat(300));
    await channel.acknowledge(late);
    expect(telegram.notices(ira)).toEqual([`${"n".repeat(199)}…`]);
  });

  it("tells refusals from passing trouble, and keeps the token out of both", async () => {
    const { telegram, send, token, ira, team } = await setUp();
    const attempt = () => failure(send({ chat: team.id }, "hi"));
    telegram.fail("send", team, { retryAfter: 30 });
    expect((await attempt()).reason).toEqual({ because: "rateLimited", waitMs: 30_000 });
    telegram.refuse("sendMessage", 502, `No upstream for /bot${token}/sendMessage`);
    const passing = await attempt();
    expect(passing).not.toBeInstanceOf(Refusal);
    expect(passing.message).toContain("/bot<token>/sendMessage");
    telegram.refuse("sendMessage", 400, "Bad Request: TOPIC_CLOSED");
    expect((await attempt()).reason).toEqual({ because: "final" });
    await telegram.removeBot(ira, team);
    expect((await attempt()).reason).toEqual({ because: "final" });
  });
});

describe("links", () => {
  it.each([
    [{ chat: "telegram:-1001234567890" }, "7", "https://t.me/c/1234567890/7"],
    [{ chat: "telegram:-1001234567890", thread: "3" }, "7", "https://t.me/c/1234567890/3/7"],
    [{ chat: "telegram:-1001234567890" }, "moved:7", undefined],
    [{ chat: "telegram:-1004567" }, "7", undefined],
    [{ chat: "telegram:42" }, "7", undefined],
    [{ chat: "telegram:42+43" }, "7", undefined],
  ])("in %j to post %s: %s", async (place, post, link) => {
    const telegram = await fakeTelegram();
    onTestFinished(telegram.close);
    const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_API_ROOT: apiRoot } = telegram.env;
    const { channel } = await channelFor({ token, apiRoot });
    expect(channel.linkTo(place, post)).toBe(link);
  });
});

describe("downloads", () => {
  it("fetches a file, and stops at the cap whatever size was reported", async () => {
    const { telegram, channel, heard, ira } = await setUp();
    const files = [
      file("image", "cat.jpg", "image/jpeg"),
      file("file", "honest.txt", "text/plain", { bytes: 5000 }),
      file("file", "understated.txt", "text/plain", { data: Buffer.alloc(5000), bytes: 10 }),
    ];
    await telegram.say(ira, ira, "", { files });
    const [cat, honest, understated] = (await heard()).flatMap((event) => event.attachments);
    expect(Buffer.from(await channel.download(cat, 100, never)).toString()).toBe("all of cat.jpg");
    await expect(channel.download(honest, 100, never)).rejects.toThrow("larger than 100");
    await expect(channel.download(understated, 100, never)).rejects.toThrow("larger than 100");
    expect(telegram.downloads).toEqual(["cat.jpg", "understated.txt"]);
  });
});

describe("the fake itself", () => {
  it.each([
    [{ text: "<b>open", parse_mode: "HTML" }, "can't parse"],
    [{ text: "a & b", parse_mode: "HTML" }, "can't parse"],
    [{ text: "<b> </b>", parse_mode: "HTML" }, "empty"],
    [{ text: "x".repeat(4097) }, "too long"],
    [{ message_thread_id: 1 }, "thread not found"],
    [{ reply_markup: { inline_keyboard: [[{ text: "OK", callback_data: "я".repeat(33) }]] } }, "BUTTON_DATA_INVALID"],
  ])("refuses bad message %#", async (fields, problem) => {
    const { telegram, callApi, team } = await setUp({ listening: false });
    expect((await callApi("sendMessage", { chat_id: localPart(team.id), text: "hi", ...fields })).status).toBe(400);
    expect(telegram.violations.splice(0)).toEqual([expect.stringContaining(problem)]);
  });
});

it("talks to telegram-test-api, and pauses between its instant empty polls", async () => {
  // The emulator reads port 0 as 9000, so a free port is found for it.
  const probe = await recordingHost();
  probe.close();
  const emulator = new TelegramServer({ host: "127.0.0.1", port: Number(new URL(probe.url).port) });
  await emulator.start();
  onTestFinished(async () => void (await emulator.stop()));
  const token = "1:emulated";
  const { channel, host, listen, waits } = await channelFor({ token, apiRoot: emulator.config.apiURL });
  await channel.connect();
  listen();
  await expect.poll(() => waits[0]).toBe(200);

  const client = emulator.getClient(token, { type: "supergroup", chatId: -100, userId: 42 });
  const entities = [{ type: "mention", offset: 0, length: 12 }];
  await client.sendMessage(client.makeMessage("@TestNameBot when?", { entities }));
  await expect
    .poll(() => host.batches.flat())
    .toMatchObject([{ text: "when?", names: "us", chat: { id: "telegram:-100" } }]);

  const [page] = channel.render(parseMarkdown("**Friday**"), [[{ id: "b1", label: "Thanks" }]]);
  await channel.send({ chat: "telegram:-100" }, page);
  expect((await client.getUpdates()).result).toMatchObject([
    { message: { text: "<b>Friday</b>", parse_mode: "HTML" } },
  ]);
  await client.sendCallback(client.makeCallbackQuery("b1"));
  await expect
    .poll(() => host.batches.flat()[1])
    .toMatchObject({ type: "click", button: "b1", author: { id: "telegram:42" } });
});
