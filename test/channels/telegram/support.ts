import { expect, onTestFinished } from "vitest";
import { telegramChannel } from "../../../src/channels/telegram/index.ts";
import { localPart } from "../../../src/core/ids.ts";
import { parseMarkdown } from "../../../src/core/markdown/parse.ts";
import { recordingHost } from "../../fakes/host.ts";
import { fakeTelegram } from "../../fakes/telegram.ts";
import { testLog } from "../../support/log.ts";

/** A channel whose waits are recorded and cut short. */
export async function channelFor(settings) {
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

export async function setUp({ webhook = false, privacyMode = false, listening = true, settings = {} } = {}) {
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

export const KIM = { id: 42, is_bot: false, first_name: "Kim", last_name: "Lee" };
export const file = (kind, name, mime, more = {}) => ({
  kind,
  name,
  mime,
  data: Buffer.from(`all of ${name}`),
  ...more,
});
export const failure = (promise) => promise.then(expect.unreachable, (error) => error);
export const never = new AbortController().signal;
