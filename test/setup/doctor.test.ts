import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it } from "vitest";
import { telegramGuide } from "../../src/channels/telegram/guide.ts";
import { checkDatabase } from "../../src/cli/doctor/data.ts";
import { checkModels } from "../../src/cli/doctor/models.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { examine } from "../../src/store/examine.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { installation, startProcess } from "../support/process.ts";
import { hasSandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/store.ts";
import { ableModel, using } from "./support.ts";

const FILESYSTEM = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

const told = (findings) => findings.map(({ grade, text }) => `${grade}: ${text}`);
const tried = async (env, home = tempFolder()) => told(await checkModels(readSettings({ ...env, SAMOVAR_HOME: home })));

it("finds a running bot well, takes none of its events, and pays for its probes", async () => {
  const slack = await using(fakeSlack());
  const bot = await startProcess(fakeTelegram, { env: slack.env });
  await Promise.all([slack.connected(), bot.platform.polling()]);
  bot.model.on("get_weather", { toolCalls: [{ name: "get_weather", arguments: { city: "Oslo" } }] });

  const { code, stdout } = await bot.run("doctor", { PATH: process.env.PATH });
  expect([code, stdout]).toEqual([0, expect.stringContaining("0 failures")]);
  expect(stdout).toContain(`running, as process ${bot.child.pid}`);
  expect(stdout).toMatch(/database is sound.*Privacy mode is off.*all 16 scopes.*calls tools.*gives JSON/s);
  expect(stdout.includes("A command ran in the sandbox")).toBe(hasSandbox);
  expect(bot.query("select outcome from model_calls where workflow = 'probe'")).toHaveLength(3);

  await bot.say(bot.ira, bot.ira, "still there?");
  expect(bot.screen(bot.ira)).toBe("OK.");
  expect(bot.child.printed.stdout).not.toContain("409:");
  expect(slack.socketsOpened()).toBe(1);
});

it("names everything that is wrong at once, each with its fix and none with a secret", async () => {
  const [telegram, slack, model] = await Promise.all([using(fakeTelegram()), using(fakeSlack()), ableModel()]);
  const site = installation({ ...telegram.env, ...slack.env, ...model.env });
  slack.scopes.delete("im:history");
  mkdirSync(site.home);
  const dotenv = "SAMOVAR_PORT=many\nSAMOVAR_LANGUAGE=tlh\nSAMOVAR_OWNER=telegram:1\nSAMOVAR_MODEL=older\n";
  writeFileSync(join(site.folder, ".env"), dotenv);
  for (const path of [site.home, join(site.folder, ".env")]) chmodSync(path, 0o755);
  const node = (...args) => ({ command: process.execPath, args, env: { TOKEN: "an-mcp-secret" } });
  const mcpServers = {
    files: { ...node(FILESYSTEM, site.folder), tools: { reed_file: "read" } },
    dies: node("-e", "console.error('\\x1b[2JBad token', process.env.TOKEN)"),
  };
  writeFileSync(join(site.home, "samovar.yaml"), JSON.stringify({ mcpServers }));

  const wrong = { TELEGRAM_BOT_TOKEN: "7000001:AAWrongToken", OPENAI_API_KEY: "a-wrong-key", PATH: site.folder };
  const { code, stdout, stderr } = await site.run("doctor", { ...wrong, SAMOVAR_PORT: undefined });
  expect([code, stderr]).toEqual([1, ""]);
  for (const finding of [
    /FAIL {2}SAMOVAR_PORT cannot be "many".\n +Fix: Use a port/,
    /FAIL {2}SAMOVAR_LANGUAGE .*\n +Fix: Use en or zh/,
    /WARN {2}SAMOVAR_OWNER is no setting/,
    /WARN {2}The environment's SAMOVAR_MODEL overrides/,
    /WARN .*\.env is open to other users.*\n +Fix: Run: chmod 600/,
    /WARN .*data is open to other users.*\n +Fix: Run: chmod 700/,
    /WARN {2}The bot has no owner/,
    /FAIL {2}Telegram refused TELEGRAM_BOT_TOKEN.\n +Fix: .*BotFather/,
    /FAIL {2}The app lacks these scopes: im:history.\n +Fix: .*reinstall/,
    /FAIL .* refused the key.\n +Fix: .*OPENAI_API_KEY/,
    /WARN {2}The bot cannot run commands.*bubblewrap/,
    /ok {4}files offers \d+ tools.\n +WARN .*reed_file/,
    /FAIL {2}dies is down .*Bad token \[secret]\n +Fix: .*mcpServers.dies/,
  ]) {
    expect(stdout).toMatch(finding);
  }
  expect(stdout).not.toMatch(/wrong.?(token|key)|mcp-secret|xoxb-1/i);
  expect(stdout).not.toContain("\x1b");
  expect(readdirSync(site.home)).toEqual(["samovar.yaml"]);
});

it("reports a broken samovar.yaml once, and checks what does not need it", async () => {
  const site = installation((await using(fakeTelegram())).env);
  mkdirSync(site.home);
  writeFileSync(join(site.home, "samovar.yaml"), "mcpServer: {}\n");
  const { code, stdout } = await site.run("doctor");
  expect(code).toBe(1);
  expect(stdout).toMatch(/samovar.yaml is wrong.*belongs to @samovar_bot.*Model\n +note {2}Not checked.*1 failure,/s);
});

it("tries each model by itself, and tells tools from JSON", async () => {
  const model = await ableModel();
  model.on(({ body, tools }) => body.model === "plain" && tools.length > 0, { status: 400, message: "No tools." });
  model.on(({ body, schema }) => body.model === "fake-model" && schema, "Oslo, of course.");
  model.on(({ body }) => body.model === "absent", { status: 404, message: "No such model." });
  const tiers = { SAMOVAR_MODEL_FAST: "absent", SAMOVAR_MODEL_FALLBACK: "plain", SAMOVAR_MODEL_EMBEDDING: "vectors" };
  expect(await tried({ ...model.env, ...tiers })).toEqual([
    "ok: fake-model answers.",
    "ok: fake-model calls tools.",
    "failure: fake-model does not give JSON that fits a schema.",
    "failure: absent does not answer (404 No such model.).",
    "ok: plain answers.",
    "failure: plain does not call tools (400 No tools.).",
    "ok: plain gives JSON that fits a schema.",
    "ok: vectors makes embeddings.",
  ]);
});

it("makes no call that the day's budget has no room for", async () => {
  const model = await ableModel();
  expect(await tried({ ...model.env, SAMOVAR_DAILY_TOKENS: "100" })).toEqual([
    "warning: fake-model was not tried, since the day budget has no room.",
  ]);
  expect(model.requests).toEqual([]);
});

it.each([
  [1, /older format/],
  [999, /failure: .*newer Samovar/],
])("leaves a database of format %i as it is", async (format, finding) => {
  const [home, model] = [tempFolder(), await ableModel()];
  const file = join(home, "samovar.db");
  await openSqlite(file).close();
  new Sqlite(file).exec(`PRAGMA user_version = ${format}`).close();
  const before = readFileSync(file);

  expect(told(checkDatabase(examine(home, { forDamage: true }), false)).join()).toMatch(finding);
  expect(await tried(model.env, home)).toContain("ok: fake-model answers.");
  expect(readFileSync(file).equals(before)).toBe(true);
});

it("finds damage in a database", async () => {
  const home = tempFolder();
  const file = join(home, "samovar.db");
  await openSqlite(file).close();
  writeFileSync(file, readFileSync(file).fill(0xff, 8192, 40_960));
  expect(() => examine(home, { forDamage: true })).toThrow(/corrupt.*samovar restore/);
});

it("names the groups that privacy mode keeps the bot from hearing", async () => {
  const telegram = await using(fakeTelegram({ privacyMode: true }));
  const ira = telegram.person("Ira");
  const rooms = ["Launch", "Lunch"].map((title) => telegram.group(title, [ira]));
  const review = async () =>
    told(await telegramGuide(telegram.env).review(rooms.map(({ id, name }) => ({ id, title: name }))));

  await telegram.promoteBot(ira, rooms[0]);
  expect(await review()).toEqual([expect.stringMatching(/^warning: .* mentions in Lunch\.$/)]);
  await telegram.promoteBot(ira, rooms[1]);
  expect(await review()).toEqual([expect.stringMatching(/^ok: .* admin of its groups/)]);
});

it("finds a webhook that is another program's, and one of its own that cannot be reached", async () => {
  const bot = await startProcess(() => fakeTelegram({ webhook: true }));
  const { TELEGRAM_WEBHOOK_SECRET: _, ...polling } = bot.platform.env;
  const review = async (env) => told(await telegramGuide(env).review([])).at(-1);
  expect(await review(bot.platform.env)).toBe("ok: The webhook is set.");
  expect(await review(polling)).toMatch(/^warning: .* webhook at bot.example/);

  await bot.kill();
  await bot.send(bot.ira, bot.ira, "hello?");
  await expect.poll(() => review(bot.platform.env)).toMatch(/^failure: .*Connection refused/);
});
