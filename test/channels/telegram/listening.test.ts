import TelegramServer from "telegram-test-api";
import { describe, expect, it, onTestFinished } from "vitest";
import { SetupError } from "../../../src/core/errors.ts";
import { parseMarkdown } from "../../../src/core/markdown/parse.ts";
import { recordingHost } from "../../fakes/host.ts";
import { channelFor, failure, setUp } from "./support.ts";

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
    host.gate = async () => {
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
    host.gate = async () => {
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
