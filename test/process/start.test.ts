import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { freePort } from "../support/port.ts";
import { installation, startProcess } from "../support/process.ts";

async function using(starting) {
  const fake = await starting;
  onTestFinished(fake.close);
  return fake;
}

/** The one line with which start-up stopped. */
function refusal({ code, stderr }) {
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^.+\n$/)]);
  return stderr;
}

it.each([
  ["TELEGRAM_BOT_TOKEN", fakeTelegram, "7000001:AAWrongToken", /Telegram refused TELEGRAM_BOT_TOKEN.*BotFather/],
  ["SLACK_BOT_TOKEN", fakeSlack, "xoxb-wrong-token", /Slack refused SLACK_BOT_TOKEN.*OAuth/],
  ["SLACK_APP_TOKEN", fakeSlack, "xapp-wrong-token", /Slack refused SLACK_APP_TOKEN.*connections:write/],
  ["SLACK_APP_TOKEN", fakeSlack, undefined, /not enough. Set SLACK_APP_TOKEN/],
])("stops at a wrong or missing %s, and touches no data", async (name, fake, value, message) => {
  const site = installation((await using(fake())).env);
  expect(refusal(await site.run("start", { [name]: value }))).toMatch(message);
  expect(site.output()).not.toMatch(/wrong.?token/i);
  expect(readdirSync(site.folder)).toEqual([]);
});

it("stops at a corrupt database, and leaves it as it is", async () => {
  const site = installation();
  const file = join(site.home, "samovar.db");
  mkdirSync(site.home);
  await site.run("chat", {}, "/note launch: 12 March\n");
  const damaged = readFileSync(file).fill(0xff, 8192, 40_960);
  writeFileSync(file, damaged);

  const telegram = await using(fakeTelegram());
  expect(refusal(await site.run("start", telegram.env))).toMatch(/samovar.db is corrupt.*Restore it from a backup/);
  expect(readFileSync(file).equals(damaged)).toBe(true);
  expect(telegram.calls.map(({ method }) => method)).toEqual(["getMe"]);
});

it("stops when its port is taken", async () => {
  const squatter = createServer().listen(0, "127.0.0.1");
  await once(squatter, "listening");
  onTestFinished(() => void squatter.close());
  const site = installation((await using(fakeTelegram({ webhook: true }))).env);
  const ending = await site.run("start", { SAMOVAR_PORT: String(squatter.address().port) });
  expect(refusal(ending)).toMatch(/Cannot listen on 127.0.0.1.*SAMOVAR_PORT/);
});

it("refuses a second process by naming the first, which goes on", async () => {
  const bot = await startProcess();
  expect(refusal(await bot.run("start"))).toMatch(new RegExp(`process ${bot.child.pid}\\b.*SAMOVAR_HOME`));
  await bot.say(bot.ira, bot.ira, "still there?");
  expect(bot.screen(bot.ira)).toBe("OK.");
});

it("prints a pairing code apart from its log, and says how to add a model", async () => {
  const bot = await startProcess(fakeTelegram, { env: { SAMOVAR_OWNERS: undefined, SAMOVAR_MODEL: undefined } });
  const { printed } = bot.child;
  await expect.poll(() => printed.stderr).toMatch(/set OPENAI_API_KEY and SAMOVAR_MODEL.*pair \S+\n/s);
  const [, code] = /pair (\S+)/.exec(printed.stderr);
  await bot.say(bot.ira, bot.ira, `pair ${code}`);
  expect(bot.screen(bot.ira)).toContain("You are now my owner");
  expect(printed.stdout).not.toContain(code);
});

it("logs failures with their ids, and without the token or key that they quote", async () => {
  const bot = await startProcess();
  const { ira, model, platform } = bot;
  model.on("hello", { status: 400, message: `No such model for ${model.env.OPENAI_API_KEY}` });
  platform.refuse("sendMessage", 502, `Bad gateway for /bot${platform.env.TELEGRAM_BOT_TOKEN}`);
  await bot.say(ira, ira, "hello");

  const { stdout } = await bot.kill("SIGTERM");
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines.find(({ msg }) => msg === "A run failed")).toMatchObject({
    event: expect.any(String),
    run: expect.any(String),
  });
  expect(stdout).toContain("No such model for");
  expect(stdout).toContain("Bad gateway for");
  expect(stdout + bot.screen(ira)).not.toMatch(/sk-fake|AAFakeToken/);
});

it("loads neither the Postgres client nor DBOS, unless DATABASE_URL is set", async () => {
  const site = installation({ NODE_OPTIONS: `--import ${new URL("forbid-postgres.mjs", import.meta.url)}` });
  expect(await site.run("chat", {}, "/help\n")).toMatchObject({ code: 0 });
  for (const command of [["search", "help"], ["runs"], ["backup", "copy.db"], ["restore", "copy.db"]])
    expect(await site.run(command), command[0]).toMatchObject({ code: 0 });
  const DATABASE_URL = `postgres://bot@127.0.0.1:${await freePort()}/bot`;
  expect((await site.run("chat", { DATABASE_URL })).stderr).toMatch(/It loaded (pg|@dbos-inc)/);
});

it("stops at a Postgres that is not there, and does not show its password", async () => {
  const DATABASE_URL = `postgres://bot:hunter22@127.0.0.1:${await freePort()}/team`;
  const site = installation({ DATABASE_URL });
  expect(refusal(await site.run("runs"))).toMatch(/team on 127\.0\.0\.1.*ECONNREFUSED.*Start Postgres/);
  expect(site.output()).not.toContain("hunter22");
});
