import { expect, it } from "vitest";
import { fakeSlack } from "../fakes/slack.ts";
import { installation, startProcess } from "../support/process.ts";
import { gate } from "../support/team.ts";

/** Stops it as a service manager does: SIGTERM, and SIGKILL after ten seconds. */
async function terminate(child) {
  const patience = setTimeout(() => child.kill(), 10_000);
  return child.kill("SIGTERM").finally(() => clearTimeout(patience));
}

it("finishes what it can on SIGTERM, and parks the rest for the next start", async () => {
  const bot = await startProcess();
  const { ira, group, model } = bot;
  const quick = gate();
  model.on("quick", () => quick.passed);
  model.on("slow", () => gate().passed, { times: 1 });
  await bot.send(ira, group, "@bot a quick one");
  await bot.send(ira, ira, "a slow one");
  await expect.poll(() => model.requests).toHaveLength(2);

  const ending = terminate(bot.child);
  await bot.child.prints("Samovar is stopping");
  quick.open("Just in time.");
  expect(await ending).toMatchObject({ code: 0, stderr: "" });
  expect(bot.screen(group)).toContain("Just in time.");
  expect(bot.screen(ira)).toBe("");

  await bot.start();
  await bot.settle();
  expect(bot.screen(ira)).toBe("OK.");
  expect(model.requests).toHaveLength(3);
});

it("stops on SIGTERM while a platform hangs at start-up", async () => {
  const slack = await fakeSlack();
  slack.stall("auth.test");
  const child = installation(slack.env).launch("start");
  await expect.poll(() => slack.calls).toHaveLength(1);
  expect(await terminate(child)).toMatchObject({ code: 0, stderr: "" });
  expect(child.printed.stdout).not.toContain("ready");
  await slack.close();
});
