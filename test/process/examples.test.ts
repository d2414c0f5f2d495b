import { expect, it } from "vitest";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { CHANNELS, startProcess } from "../support/process.ts";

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

  let seat = 0;
  model.on(
    ({ schema }) => schema === "opening",
    () => ({ json: { stance: `Stance ${++seat}.`, reasons: "Because.", risk: "Growth." } }),
  );
  model.on(({ schema }) => schema === "summary", { json: { summary: "SQLite.", dissent: "One writer only." } });
  await bot.say(ira, group, "@bot roundtable Postgres or SQLite?");
  await bot.seen(group, "Dissent: One writer only.");
  expect(
    bot
      .screen()
      .match(/Stance \d/g)
      .sort(),
  ).toEqual(["Stance 1", "Stance 2", "Stance 3", "Stance 4"]);
  expect(model.requests.filter(({ prompt }) => prompt.includes("Stance")).map(({ schema }) => schema)).toEqual([
    "summary",
  ]);
  expect(await bot.kill("SIGTERM")).toMatchObject({ code: 0 });
});
