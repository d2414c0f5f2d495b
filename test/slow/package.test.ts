// These installs are npm's own, with every script, and need its registry.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { CHANNELS, startProcess } from "../support/process.ts";
import { tempFolder } from "../support/store.ts";
import { scriptTable } from "../support/table.ts";

const MOST_MB = 200;
const ADDON = "node_modules/better-sqlite3";

/** Without what the npm that runs this test has said about its own package. */
const outside = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|command|config_(local_)?prefix)/.test(name)),
);

const sh = async (cwd, [command, ...args], env = {}) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...outside, ...env } })).stdout.trim();

/** A repository of the files as they are now, with nothing installed or built. */
async function freshClone() {
  const clone = tempFolder();
  const files = await sh(".", ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter(existsSync)) cpSync(file, join(clone, file));
  const git = (...args) => sh(clone, ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--message=Samovar");
  return clone;
}

/** Offers better-sqlite3's installer the binary that is built already. Should that not fit, it compiles one. */
async function prebuilt() {
  const folder = tempFolder();
  const { version } = JSON.parse(readFileSync(join(ADDON, "package.json"), "utf8"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await sh(ADDON, ["tar", "czf", join(folder, name), "build/Release/better_sqlite3.node"]);
  const empty = createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
  await once(empty, "listening");
  onTestFinished(() => void empty.close());
  return {
    npm_config_better_sqlite3_local_prebuilds: folder,
    npm_config_better_sqlite3_binary_host: `http://127.0.0.1:${empty.address().port}`,
  };
}

const SOURCES = {
  "npm pack": async (clone) => join(clone, (await sh(clone, ["npm", "pack", "--silent"])).split("\n").at(-1)),
  "a git URL": async (clone) => `git+file://${clone}`,
};

it.each(Object.entries(SOURCES))("does its main job when installed from %s", { timeout: 900_000 }, async (_, from) => {
  const [source, folder] = [await from(await freshClone()), tempFolder()];
  await sh(folder, ["npm", "install", "--prefix", folder, "--prefer-offline", source], await prebuilt());
  const megabytes = Number.parseInt(await sh(folder, ["du", "-sm", "node_modules"]), 10);
  console.log(`The install takes ${megabytes} MB.`);
  expect(megabytes).toBeLessThan(MOST_MB);

  const program = realpathSync(join(folder, "node_modules/.bin/samovar"));
  for (const shipped of ["skills", "personas", "rules", "deploy"]) {
    const filesIn = (root) => readdirSync(join(root, shipped), { recursive: true }).sort();
    expect(filesIn(join(folder, "node_modules/samovar"))).toEqual(filesIn("."));
  }
  const bot = await startProcess(CHANNELS.Telegram, { program });
  const { ira, max, group, model } = bot;
  await bot.say(ira, group, "@bot hello");
  await bot.say(max, group, "We launch on 12 March.");
  model.on("launch date", "12 March, as Max said.");
  await bot.say(ira, group, "@bot what did we settle on for the launch date?");
  await bot.seen(group, "12 March, as Max said.");
  expect(model.lastPrompt).toMatch(/Max.*We launch on 12 March/);

  scriptTable(model);
  await bot.say(ira, group, "@bot roundtable Postgres or SQLite?");
  await bot.seen(group, "Dissent (Sceptic): Nobody has measured");
  expect(await bot.run(["search", "launch"])).toMatchObject({ code: 0, stdout: expect.stringContaining("12 March") });
  expect(await bot.run(["backup", "copy.db"])).toMatchObject({ code: 0 });
});
