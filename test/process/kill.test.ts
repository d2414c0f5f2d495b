import { describe, expect, it } from "vitest";
import { CHANNELS, startProcess } from "../support/process.ts";
import { call, script } from "../support/scripts.ts";
import { gate, PLATFORMS } from "../support/team.ts";

it.each(Object.entries(CHANNELS))(
  "answers once after kills in the model call and in mid-stream on %s",
  async (_, channel) => {
    const bot = await startProcess(channel);
    const { ira, group, model, platform } = bot;
    const calls = () => model.requests.filter(({ last }) => last.includes("launch?"));
    await bot.say(ira, group, "@bot hello");

    model.on("launch?", () => gate().passed);
    await bot.send(ira, group, "@bot when do we launch?");
    await expect.poll(calls).toHaveLength(1);

    model.on("launch?", { chunks: ["Perhaps in", gate().passed] });
    await bot.restart();
    await expect.poll(calls).toHaveLength(2);
    // The terminal shows no drafts.
    const draft = platform && (await bot.seen(group, "Perhaps in"));
    if (draft) await expect.poll(() => bot.query("select post from posts where post = ?", draft.id)).toHaveLength(1);

    model.on("launch?", "On 12 March.");
    await bot.restart();
    const answer = await bot.seen(group, "On 12 March.");
    await bot.settle();
    expect(answer?.id).toBe(draft?.id);
    expect(bot.screen().match(/On 12 March|Perhaps/g)).toEqual(["On 12 March"]);
    expect(model.requests.map(({ finished }) => finished)).toEqual([true, false, false, true]);
  },
);

describe.each(Object.entries(PLATFORMS))("while it is down on %s", (_, platform) => {
  it("misses no private message, and the buttons that it had shown still work", async () => {
    const bot = await startProcess(platform);
    const { ira, group, model } = bot;
    await bot.say(ira, group, "@bot hello");
    const card = bot.platform.posts(group).at(-1);
    await bot.kill();

    model.on("there?", "Back again.");
    await bot.send(ira, ira, "are you there?");
    await bot.start();
    await bot.click(ira, card, "Open");
    expect(bot.screen(ira)).toBe("Back again.");
    expect(bot.screen(group)).toContain("Ira made this an open group");
    expect(model.requests).toHaveLength(2);
  });
});

it("runs an approved action once: request, kill -9, restart, click", async () => {
  const bot = await startProcess(CHANNELS.Telegram);
  await bot.say(bot.ira, bot.group, "@bot hello");
  script(bot.model, "announce", call("post", { chat: bot.group.id, text: "Cake at four" }));
  await bot.send(bot.ira, bot.ira, "announce the cake");
  const card = await bot.seen(bot.ira, "May I do this");
  await bot.settle();
  await bot.restart();
  await bot.click(bot.ira, card, "Approve");
  await bot.seen(bot.group, "Cake at four");
  await bot.settle();
  await bot.restart();
  await bot.click(bot.ira, card, "Approve");
  await bot.settle();
  expect(bot.platform.posts(bot.group).filter((post) => post.text.includes("Cake"))).toHaveLength(1);
});

it("charges in full a reservation that a kill has orphaned", async () => {
  const bot = await startProcess(CHANNELS.Telegram);
  bot.model.on("hello", { chunks: [new Promise(() => {})] }, { times: 1 });
  await bot.send(bot.ira, bot.ira, "hello");
  await expect.poll(() => bot.model.requests.length).toBe(1);
  await bot.restart();
  await bot.seen(bot.ira, "OK.");
  const [lost, answered] = bot.query(
    "select outcome, input_tokens + output_tokens tokens from model_calls order by id",
  );
  expect([lost.outcome, lost.tokens > 4096]).toEqual(["lost", true]);
  expect(bot.query("select tokens from accounts where name like '% day'")).toEqual([
    { tokens: lost.tokens + answered.tokens },
  ]);
});
