import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { fakeModel } from "../fakes/model.ts";
import { SAMOVAR, spawnNode } from "./child.ts";
import { tempFolder } from "./store.ts";
import { freePort, PLATFORMS, query } from "./team.ts";

/** An empty working folder for the built `samovar`. When the test ends, so does every process started in it. */
export function installation(env = {}, program = SAMOVAR) {
  const folder = tempFolder();
  const home = join(folder, "data");
  const children: ReturnType<typeof spawnNode>[] = [];
  onTestFinished(() => Promise.all(children.map((child) => child.kill())).then(() => {}));

  function launch(command, more = {}) {
    const child = spawnNode([program, command].flat(), { cwd: folder, env: { SAMOVAR_PORT: "0", ...env, ...more } });
    children.push(child);
    return child;
  }

  return {
    folder,
    home,
    children,
    launch,
    /** Runs a command to its end, with `input` piped in. */
    run(command, more = {}, input = "") {
      const child = launch(command, more);
      child.stdin.end(input);
      return child.exited;
    },
    query: (sql, ...params) => query(home, sql, ...params),
    /** Everything that any of the processes printed or logged. */
    output() {
      const log = join(home, "samovar.log");
      const printed = children.flatMap(({ printed }) => [printed.stdout, printed.stderr]);
      return [...printed, existsSync(log) ? readFileSync(log, "utf8") : ""].join("\n");
    },
  };
}

/** The terminal has no platform: one person types into the process, and reads what it prints. */
export const CHANNELS = { ...PLATFORMS, "the terminal": () => undefined };

/**
 * The built `samovar start` as a child process, against a fake platform and a scripted model. Ira owns it.
 * Ira and Max are in `group`, which is enabled as a guest group by the first thing that Ira asks there.
 */
export async function startProcess(makePlatform = CHANNELS.Telegram, { env = {}, program = SAMOVAR } = {}) {
  const [platform, model, port] = await Promise.all([makePlatform(), fakeModel(), freePort()]);
  const [ira, max] = ["Ira", "Max"].map((name) => platform?.person(name));
  const group = platform?.group("Launch", [ira, max]);
  const settings = {
    ...platform?.env,
    ...model.env,
    SAMOVAR_OWNERS: ira?.id,
    SAMOVAR_PORT: String(port),
    SAMOVAR_TIMEZONE: "UTC",
    SAMOVAR_LOG_LEVEL: "debug",
    USER: "Ira",
    ...env,
  };
  const site = installation(settings, program);
  const count = (rows) => site.query(`select count(*) as n from ${rows}`)[0].n;
  let typed = 0;
  let child: ReturnType<typeof spawnNode>;

  const bot = {
    ...site,
    url: `http://127.0.0.1:${port}`,
    platform,
    model,
    ira,
    max,
    group,
    get child() {
      return child;
    },

    /** Starts a process without waiting for it to be ready. */
    spawn(more = {}) {
      child = site.launch("start", more);
      platform?.deliverTo(`http://127.0.0.1:${port}`);
      return child;
    },
    async start(more = {}) {
      bot.spawn(more);
      if (platform) await Promise.all([child.prints("Samovar is ready"), child.prints("Listening on")]);
      else await expect.poll(() => child.printed.stderr).toContain("only the terminal is served");
    },
    /** `kill -9`, unless another signal is named. Resolves with how the process ended. */
    kill: (signal?) => child.kill(signal),
    async restart(more = {}) {
      await bot.kill();
      await bot.start(more);
    },

    /** Says something without waiting for the bot. On a platform it may be down. */
    async send(author, room, text, extras = {}) {
      if (platform) return platform.say(author, room, text, extras);
      typed++;
      child.stdin.write(`${text}\n`);
    },
    /** Waits until the bot has taken in everything, and done and said all that follows from it. */
    async settle() {
      if (platform) await platform.acknowledged();
      else await expect.poll(() => count("events")).toBeGreaterThanOrEqual(typed);
      const busy =
        "(select id from runs where status = 'active' union all select id from replies where status = 'pending')";
      await expect.poll(() => count(busy)).toBe(0);
    },
    /** Says something and waits for all that follows. */
    async say(author, room, text, extras = {}) {
      await bot.send(author, room, text, extras);
      await bot.settle();
    },
    /** Presses a button on a platform, and waits for all that follows. */
    async click(who, post, label) {
      await platform.click(who, post, label);
      await bot.settle();
    },
    /** What people see of the bot in `room`, as one text. In the terminal, all that it has printed. */
    screen: (room = group) =>
      platform
        ? platform
            .posts(room)
            .map((post) => post.text)
            .join("\n\n")
        : site.children.map(({ printed }) => printed.stdout).join(""),
    /** Waits until `text` is on the screen, and returns the post that holds it. */
    async seen(room, text) {
      await expect.poll(() => bot.screen(room)).toContain(text);
      return platform?.posts(room).findLast((post) => post.text.includes(text));
    },
  };

  onTestFinished(async () => {
    await bot.kill();
    await Promise.all([model.close(), platform?.close()]);
    expect(platform?.violations ?? []).toEqual([]);
    expect(site.output()).not.toContain('"kind":"bug"');
    for (const [name, value] of Object.entries(settings)) {
      if (value && /_(TOKEN|KEY|SECRET)$/.test(name)) expect(site.output()).not.toContain(value);
    }
  });
  await bot.start();
  return bot;
}
