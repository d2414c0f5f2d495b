import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { parse as parseEnv } from "dotenv";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { parse as parseYaml } from "yaml";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { installation } from "../support/process.ts";
import { hasTerminal, inTerminal, KEYS } from "../support/terminal.ts";
import { ableModel, using } from "./support.ts";

const ANOTHER = "Another OpenAI-compatible server";

/** An empty folder, in which both platforms' addresses lead to fakes. */
async function newcomer({ privacyMode = false, listed = [] } = {}) {
  const [telegram, slack, model] = await Promise.all([
    using(fakeTelegram({ privacyMode })),
    using(fakeSlack()),
    ableModel({ listed }),
  ]);
  const { TELEGRAM_API_ROOT, SLACK_API_URL } = { ...telegram.env, ...slack.env };
  const env = { TELEGRAM_API_ROOT, SLACK_API_URL, SAMOVAR_PORT: "0" };
  const site = installation(env);
  const file = join(site.folder, ".env");
  const open = (command, more = {}) => inTerminal(command, site.folder, { ...env, ...more });
  return { ...site, telegram, slack, model, file, open, saved: () => parseEnv(readFileSync(file)) };
}

const lines = (env) => Object.entries(env).map(([name, value]) => `${name}=${value}\n`);

async function codeOn(terminal) {
  await terminal.sees("Waiting for your message");
  return /pair (\w{5}-\w{5})/.exec(terminal.screen())[1];
}

describe.skipIf(!hasTerminal)("in a terminal", () => {
  it("leads from a first start, through slips, to an answered group mention", async () => {
    const site = await newcomer({ privacyMode: true, listed: ["fake-small", "fake-model", "text-embedding-3"] });
    const { telegram, model } = site;
    const { OPENAI_BASE_URL: address, OPENAI_API_KEY: key } = model.env;
    const token = telegram.env.TELEGRAM_BOT_TOKEN;
    const terminal = site.open("start");

    await terminal.answer("Nothing is set up yet");
    await terminal.choose("Who provides the model?", ANOTHER);
    await terminal.answer("The server's address", address);
    await terminal.answer("API key", "a-mistyped-key");
    await terminal.sees("refused the key");
    await terminal.choose("What now?", "Correct it");
    await terminal.answer("The server's address", KEYS.clearLine + new URL(address).host);
    await terminal.answer("API key", ` OPENAI_API_KEY="${key}" `);
    await terminal.sees(`${address} offers 2 models`);
    await terminal.answer("Which model?", "small");
    await terminal.sees("fake-small does not call tools");
    await terminal.choose("What now?", "Choose another model");
    await terminal.answer("Which model?", "MODEL");

    await terminal.choose("Where does your team talk?", "Telegram");
    await terminal.answer("Paste it here", "7000001:AAMistyped");
    await terminal.sees("Telegram refused TELEGRAM_BOT_TOKEN");
    await terminal.choose("What now?", "Paste it again");
    await terminal.answer("Paste it here", token);
    await terminal.sees("Send /setprivacy to @BotFather");
    telegram.setPrivacyMode(false);
    await terminal.choose("What now?", "check again");
    await terminal.sees("Privacy mode is off");

    const ira = telegram.person("Ira");
    const code = await codeOn(terminal);
    expect(terminal.screen()).toContain(`https://t.me/samovar_bot?start=${code}`);
    expect(terminal.screen()).not.toContain("Paired");
    await telegram.say(ira, ira, `/start ${code}`);
    await terminal.sees("Paired. Samovar is owned by Ira.");

    const group = telegram.group("Launch", [ira]);
    model.on("are you there", "Here, and listening.");
    await telegram.addBot(ira, group);
    await telegram.say(ira, group, "@bot are you there?");
    await expect.poll(() => telegram.posts(group).map(({ text }) => text)).toContain("Here, and listening.");

    expect(await terminal.interrupt()).toBe(0);
    expect(site.saved()).toMatchObject({ ...model.env, TELEGRAM_BOT_TOKEN: token });
    expect(statSync(site.file).mode & 0o777).toBe(0o600);
    expect(terminal.screen()).not.toMatch(/mistyped|sk-fake|AAFakeToken/i);
  }, 60_000);

  it("mends broken settings, keeps its answers through Ctrl-C, and goes on to pair on Slack", async () => {
    const site = await newcomer();
    const { slack, model } = site;
    const own = "# Ask Max before changing this.\nEDITOR=vi\n";
    const broken = "set SAMOVAR_LANGUAGE=zh\nSAMOVAR_TIMEZONE=Mars\n";
    writeFileSync(site.file, own + broken + lines(model.env).join(""), { mode: 0o644 });

    const first = site.open("setup");
    await first.answer("Make line 3 a comment?");
    await first.answer("SAMOVAR_TIMEZONE", "Europe/Berlin");
    await first.answer("Keep the model fake-model?");
    await first.choose("Where does your team talk?", "Slack");
    await first.answer("Paste it here", slack.env.SLACK_BOT_TOKEN);
    await first.sees("connections:write");
    await first.asked("Paste it here");
    expect(await first.interrupt()).toBe(130);
    const link = new URL(/^https:\/\/api\.slack\.com\/apps\?\S+/m.exec(first.screen())[0]);
    const manifest = parseYaml(readFileSync("docs/slack-manifest.yaml", "utf8"));
    expect(JSON.parse(link.searchParams.get("manifest_json"))).toEqual(manifest);

    slack.scopes.delete("files:read");
    const second = site.open("setup", { SLACK_APP_TOKEN: "xapp-1-from-the-shell" });
    await second.answer("Keep the model fake-model?");
    await second.answer("Where does your team talk?");
    await second.answer("Slack bot token");
    await second.answer("Slack app-level token", slack.env.SLACK_APP_TOKEN);
    await second.sees("SLACK_APP_TOKEN is also set in the environment");
    await second.sees("lacks these scopes: files:read.");
    await second.choose("What now?", "Go on");
    const ira = slack.person("Ira");
    await slack.say(ira, ira, `pair ${await codeOn(second)}`);
    await second.sees("Paired. Samovar is owned by Ira.");
    expect(await second.interrupt()).toBe(0);

    const { SLACK_BOT_TOKEN, SLACK_APP_TOKEN } = slack.env;
    const after = lines({ SAMOVAR_TIMEZONE: "Europe/Berlin", ...model.env, SLACK_BOT_TOKEN, SLACK_APP_TOKEN });
    expect(readFileSync(site.file, "utf8")).toBe(`${own}# set SAMOVAR_LANGUAGE=zh\n${after.join("")}`);
    expect(statSync(site.file).mode & 0o777).toBe(0o600);
  }, 60_000);

  it("keeps a working model and its key to itself until another has proved itself", async () => {
    const site = await newcomer();
    const other = await ableModel({ key: "" });
    writeFileSync(site.file, lines(site.model.env).join(""));
    const terminal = site.open("setup");
    await terminal.asked("Keep the model");
    terminal.press("n");
    await terminal.choose("Who provides the model?", ANOTHER);
    await terminal.answer("The server's address", KEYS.clearLine + other.env.OPENAI_BASE_URL);
    await terminal.answer("API key");
    await terminal.asked("Which model?");
    expect(site.saved()).toEqual(site.model.env);

    terminal.press(KEYS.enter);
    await terminal.asked("Where does your team talk?");
    expect(site.saved()).toEqual({ OPENAI_BASE_URL: other.env.OPENAI_BASE_URL, SAMOVAR_MODEL: "fake-model" });
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined]);
  });

  it("leaves several machines to the operator, before it asks, writes or connects", async () => {
    const site = installation();
    const connected = vi.fn((socket) => socket.destroy());
    const postgres = createServer(connected).listen(0, "127.0.0.1");
    onTestFinished(() => void postgres.close());
    await once(postgres, "listening");
    const DATABASE_URL = `postgres://samovar:a-long-password@127.0.0.1:${postgres.address().port}/samovar`;
    const terminal = inTerminal("setup", site.folder, { DATABASE_URL });
    expect(await terminal.exited).toBe(1);
    expect(terminal.screen()).toContain("sets up one machine, and DATABASE_URL is set");
    expect(terminal.screen()).not.toContain("a-long-password");
    expect(readdirSync(site.folder)).toEqual([]);
    expect(connected).not.toHaveBeenCalled();
  });

  it("takes no for an answer, and does not ask again", async () => {
    const site = await newcomer();
    const first = site.open("start");
    await first.asked("Nothing is set up yet");
    first.press("n");
    await first.sees("terminal chat");
    first.press(`/quit${KEYS.enter}`);
    expect(await first.exited).toBe(0);

    const second = site.open("start");
    await second.sees("terminal chat");
    expect(second.screen()).not.toContain("Nothing is set up yet");
  });
});

it("asks nothing of a pipe", async () => {
  const site = installation();
  expect(await site.run("setup", {}, "y\n")).toMatchObject({ code: 1, stderr: expect.stringContaining("a terminal") });
  expect(readdirSync(site.folder)).toEqual([]);
});
