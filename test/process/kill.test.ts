import { describe, expect, it } from "vitest";
import { CHANNELS, startProcess } from "../support/process.ts";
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
