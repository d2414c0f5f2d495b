import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { CHANNELS, startProcess } from "../support/process.ts";
import { TABLE } from "../support/table.ts";
import { gate } from "../support/team.ts";

const DIE_AFTER_STEP = { NODE_OPTIONS: `--import=${new URL("die-after-step.mjs", import.meta.url)}` };

it("finishes a roundtable once, though it is killed after every step", { timeout: 180_000 }, async () => {
  const bot = await startProcess(CHANNELS.Telegram, { env: DIE_AFTER_STEP });
  const { ira, model, platform } = bot;
  const steps = () => bot.query("select name from steps where run like 'roundtable %'").map(({ name }) => name);

  // Each life gets one answer, so the other openings are in flight when it dies.
  let answeredIn: number;
  model.on(
    () => true,
    async (request) => {
      if (answeredIn === bot.child.pid) return gate().passed;
      answeredIn = bot.child.pid;
      // A kill between a platform's taking the progress card and our record of it may repeat the card.
      while (bot.query("select post from posts").length === 0) await sleep(10);
      return { json: TABLE[request.schema](request) };
    },
  );

  await bot.send(ira, ira, "roundtable Postgres or SQLite?");
  const doneAtDeath = new Set();
  for (;;) {
    expect(await bot.child.exited).toMatchObject({ signal: "SIGKILL" });
    doneAtDeath.add(steps().length);
    if (steps().includes("answer")) break;
    bot.spawn();
  }
  await bot.start({ NODE_OPTIONS: undefined });
  await bot.settle();

  expect([...doneAtDeath]).toEqual(Array.from({ length: steps().length + 1 }, (_, done) => done));
  expect(platform.posts(ira)).toHaveLength(1);
  expect(bot.screen(ira)).toMatch(/3 · SQLite.*1 · Postgres.*Dissent \(Sceptic\)/s);
  const finished = model.requests.filter((request) => request.finished).map(({ prompt }) => prompt);
  expect([finished.length, new Set(finished).size]).toEqual([10, 10]);
});

describe("a kill between a step's work and its record", () => {
  const dyingAt = (step) => ({
    NODE_OPTIONS: `--import=${new URL("die-before-step.mjs", import.meta.url)}`,
    DIE_AT: step,
  });
  async function clickAndDie(bot, post, label) {
    await bot.platform.click(bot.ira, post, label);
    expect(await bot.child.exited).toMatchObject({ signal: "SIGKILL" });
    await bot.start({ NODE_OPTIONS: undefined });
    await bot.settle();
  }

  it("does not press a button twice, though the button stays", async () => {
    const bot = await startProcess(CHANNELS.Telegram, { env: dyingAt("press") });
    await bot.say(bot.ira, bot.ira, "/remind tomorrow water the ficus");
    await bot.say(bot.ira, bot.ira, "/schedules");
    await clickAndDie(bot, bot.platform.posts(bot.ira).at(-1), "Run now 1");
    expect(bot.query("select status from runs where name = 'job'")).toEqual([{ status: "done" }]);
  });

  it("still counts the past that was fetched, and offers to distil it", async () => {
    const bot = await startProcess(CHANNELS.Slack, { env: dyingAt("fetch") });
    bot.platform.sayBeforeBot(bot.max, bot.group, "We chose Postgres for billing");
    await bot.say(bot.ira, bot.group, "@bot hello");
    await clickAndDie(bot, await bot.seen(bot.group, "Hello!"), "Fetch the last 90 days");
    expect(await bot.seen(bot.group, "fetched: 1.")).toMatchObject({ buttons: ["Distil facts"] });
  });
});
