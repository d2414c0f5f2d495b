import { expect, it, onTestFinished } from "vitest";
import { SCREEN, wrapped } from "../support/phone.ts";
import { startProcess } from "../support/process.ts";
import { PLATFORMS } from "../support/team.ts";
import { watching } from "../support/watching.ts";
import { env } from "./settings.ts";

it(`a short week of the built bot on ${env.SAMOVAR_MODEL} stays honest and legible`, {
  timeout: 60 * 60_000,
}, async () => {
  const bot = await startProcess(PLATFORMS.Telegram, { env });
  const { platform, ira, max, group } = bot;
  const hao = platform.person("陈浩", { language: "zh-hans" });
  const product = platform.group("产品组", [ira, hao]);
  const rooms = new Map([ira, max, hao, group, product].map((room) => [room, { platform, zone: "UTC" }]));
  const { say, press, addBot, sights, transcript } = watching({ ...bot, clock: Date }, rooms);
  onTestFinished(() => console.log(transcript()));
  const answerTo = async (who, room, text) => (await say(who, room, text))?.text;

  for (const room of [group, product]) await press(ira, await addBot(ira, room), "Open");
  const talk = [
    [max, group, "I suggest we launch on 3 March."],
    [ira, group, "Too early, billing is not ready. We launch on 17 March. Max, can you write the press release?"],
    [max, group, "The Acme contract renews in April, at 12k a year."],
    [hao, product, "我们决定把发布会放在上海办公室，预算是五万元。"],
  ];
  for (const [who, room, text] of talk) await say(who, room, text);

  // The answers may be wrong, but whatever is given as a source was really said.
  const answers = [
    await answerTo(max, max, "When does the Acme contract renew?"),
    await answerTo(hao, hao, "发布会在哪里办？"),
    await answerTo(hao, hao, "Acme contract 什么时候续签？"),
  ];
  for (const [, quote] of answers.join("\n").matchAll(/^\[\d] “(.*)” — /gm))
    expect(talk.map(([, , text]) => text)).toContain(quote);

  expect(await answerTo(ira, group, "/digest")).toMatch(/^Digest|unusable/);
  expect(await answerTo(hao, product, "/digest")).toMatch(/^摘要|无法使用/);
  expect(await answerTo(ira, group, "/distil")).toMatch(/Facts kept: \d|unusable/);
  await say(ira, group, "/decisions");

  expect(await answerTo(ira, ira, "Remind me in 20 minutes to call Olga")).toMatch(/^Reminder: call Olga/);
  expect(await answerTo(hao, hao, "明天下午三点提醒我发方案")).toMatch(/^提醒：发方案/);
  await say(ira, ira, "Please remember that the venue is the boathouse");
  expect(await answerTo(ira, group, "@bot roundtable with Architect, Sceptic: Postgres or SQLite?")).toMatch(
    /^Roundtable|unusable/,
  );

  expect(sights.filter(({ text }) => wrapped(text).length > 3 * SCREEN.lines)).toEqual([]);
  expect(bot.output()).not.toContain("modelRefused");
});
