import { execFileSync, spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { startProcess } from "../support/process.ts";
import { gate, PLATFORMS } from "../support/team.ts";

/** The kernel then fails each of that process's writes to a file, as it does on a full disk. */
const limit = ({ child }, bytes) => execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${bytes}:`]);
const fillDisk = (bot) => limit(bot, 1);
const makeRoom = (bot) => limit(bot, "unlimited");

describe.skipIf(spawnSync("prlimit", ["--version"]).error)("while nothing can be written", () => {
  it.each(Object.entries(PLATFORMS))(
    "acknowledges nothing on %s, and goes on without a restart",
    async (_, platform) => {
      const bot = await startProcess(platform);
      const { ira, group, model } = bot;
      await bot.say(ira, group, "@bot hello");
      const thinking = gate();
      model.on("first", () => thinking.passed.then(() => "Answer one."));
      model.on("second", "Answer two.");
      await bot.send(ira, ira, "first");
      await expect.poll(() => model.lastPrompt).toContain("first");
      await bot.platform.acknowledged();

      fillDisk(bot);
      thinking.open();
      await bot.child.prints("Make room on its disk");
      await bot.send(ira, ira, "second");
      let acknowledged = false;
      void bot.platform.acknowledged().then(() => {
        acknowledged = true;
      });
      await expect.poll(bot.output).toMatch(/Could not take updates|was not acknowledged/);
      expect([acknowledged, bot.screen(ira)]).toEqual([false, ""]);

      makeRoom(bot);
      await bot.seen(ira, "Answer two.");
      await bot.settle();
      expect(bot.screen(ira)).toBe("Answer one.\n\nAnswer two.");
      expect(bot.query("select id from runs where status = 'failed'")).toEqual([]);
    },
  );

  it("sends no reply twice for want of its record, and still stops when asked", async () => {
    const bot = await startProcess();
    bot.platform.fail("send", bot.ira, { retryAfter: 1 });
    await bot.send(bot.ira, bot.ira, "hello");
    await bot.child.prints("asks this chat to wait");
    fillDisk(bot);
    await bot.seen(bot.ira, "OK.");
    await bot.child.prints("Make room on its disk");
    makeRoom(bot);
    await bot.settle();
    expect(bot.screen(bot.ira)).toBe("OK.");

    fillDisk(bot);
    await bot.send(bot.ira, bot.ira, "again");
    await bot.child.prints("Could not take updates");
    expect(await bot.kill("SIGTERM")).toMatchObject({ code: 0 });
    await bot.start();
    await bot.settle();
    expect(bot.screen(bot.ira)).toBe("OK.\n\nOK.");
  });
});
