import { expect, it } from "vitest";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { CHANNELS, startProcess } from "../support/process.ts";
import { scriptTable } from "../support/table.ts";

const WAYS_IN = {
  ...CHANNELS,
  "Telegram's webhook": () => fakeTelegram({ webhook: true }),
  "Slack over HTTP": () => fakeSlack({ http: true }),
};

it.each(Object.entries(WAYS_IN))("answers from the talk and holds a roundtable on %s", async (_, channel) => {
  const bot = await startProcess(channel);
  const { ira, max, group, model } = bot;
  await bot.say(ira, group, "@bot hello");
  await bot.say(max, group, "We launch on 12 March.");

  model.on("launch date", "12 March, as was said above.");
  await bot.say(ira, group, "@bot what did we settle on for the launch date?");
  await bot.seen(group, "12 March, as was said above.");
  expect(model.lastPrompt).toMatch(new RegExp(`${max?.name ?? "Ira"}.*We launch on 12 March`));

  scriptTable(model);
  await bot.say(ira, group, "@bot roundtable Postgres or SQLite?");
  await bot.seen(group, "Dissent (Sceptic): Nobody has measured");
  expect(bot.screen()).toMatch(/SQLite: Architect, Operator, Product.*Postgres: Sceptic/s);
  const hearing = model.requests.filter(({ prompt }) => prompt.includes("Nobody has measured"));
  expect(new Set(hearing.map(({ schema }) => schema))).toEqual(new Set(["challenge", "summary"]));
  expect(await bot.kill("SIGTERM")).toMatchObject({ code: 0 });
});
