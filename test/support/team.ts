import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished } from "vitest";
import { startBot } from "../../src/cli/bot.ts";
import { platformChannels } from "../../src/cli/channels.ts";
import { createLog } from "../../src/cli/log.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { fakeModel } from "../fakes/model.ts";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { testClock } from "./clock.ts";
import { freePort } from "./port.ts";
import { dumpAt, rowsAt } from "./postgres.ts";
import { ON_POSTGRES, tempFolder, tempPostgres } from "./store.ts";

export { freePort };

export const PLATFORMS = { Telegram: () => fakeTelegram(), Slack: () => fakeSlack() };

/** Every way in which a platform can reach the bot. */
export const MODES = {
  ...PLATFORMS,
  "a Telegram webhook": () => fakeTelegram({ webhook: true }),
  "Slack over HTTP": () => fakeSlack({ http: true }),
};

/** A promise that a test settles by hand, to hold a fake in mid-answer. */
export function gate() {
  let open: (value?) => void;
  const passed = new Promise((resolve) => {
    open = resolve;
  });
  return { passed, open };
}

export function query(home, sql, ...params) {
  const sqlite = new Sqlite(join(home, "samovar.db"), { readonly: true });
  try {
    return sqlite.prepare(sql).all(...params);
  } finally {
    sqlite.close();
  }
}

/** Every row of every table, for asking whether some text is stored anywhere at all. */
const dump = (home) =>
  JSON.stringify(
    query(home, "select name from sqlite_master where type = 'table' and sql not like 'create virtual%'").map(
      ({ name }) => query(home, `select * from "${name}"`),
    ),
  );

/**
 * The whole bot in this process, with real clients and storage, against a fake platform and a scripted model.
 * Ira owns it. Ira, Max and Lin are in `group`, which is enabled as `kind` unless that is null.
 * In `npm run test:cluster` it is a worker on Postgres, unless it is to be `onSqlite`.
 */
export async function startTeam(
  makePlatform = PLATFORMS.Telegram,
  {
    kind = "open",
    env = {},
    yaml = "",
    also = [],
    extras = {},
    home = tempFolder(),
    clock = testClock(),
    onSqlite = false,
    database = ON_POSTGRES && !onSqlite ? tempPostgres() : undefined,
  } = {},
) {
  const [platform, model] = await Promise.all([makePlatform(), fakeModel()]);
  const platforms = [platform, ...also];
  const [ira, max, lin] = ["Ira", "Max", "Lin"].map((name) => platform.person(name));
  const group = platform.group("Launch", [ira, max, lin], { threads: true });
  const logLines: string[] = [];
  const port = await freePort();
  if (yaml) writeFileSync(join(home, "samovar.yaml"), yaml);
  const base = {
    DATABASE_URL: database,
    SAMOVAR_HOME: home,
    SAMOVAR_OWNERS: ira.id,
    SAMOVAR_PORT: String(port),
    SAMOVAR_TIMEZONE: "UTC",
    SAMOVAR_LOG_LEVEL: "debug",
  };
  const platformOf = (room) =>
    platforms.find((one) => (one.name ?? Object.keys(one.env)[0]).toLowerCase().startsWith(room.id.split(":")[0]));
  let bot: Awaited<ReturnType<typeof startBot>> | undefined;

  const team = {
    platform,
    model,
    clock,
    home,
    database,
    url: `http://127.0.0.1:${port}`,
    logLines,
    ira,
    max,
    lin,
    group,
    get bot() {
      return bot;
    },
    query: (sql, ...params) => (database ? rowsAt(database, sql, ...params) : query(home, sql, ...params)),
    dump: () => (database ? dumpAt(database) : dump(home)),

    async start(more = {}) {
      const settings = readSettings(Object.assign({}, base, ...platforms.map((one) => one.env), model.env, env, more));
      const deps = { clock, log: createLog(settings, { write: (line) => logLines.push(line) }) };
      const channels = [
        ...(await platformChannels(settings, deps)),
        ...platforms.flatMap((one) => one.channel?.(deps) ?? []),
      ];
      bot = await startBot(settings, channels, { ...deps, ticking: false, ...extras });
      for (const one of platforms) one.deliverTo(`http://127.0.0.1:${port}`);
    },
    async stop() {
      await bot?.stop();
      bot = undefined;
    },

    /** Waits until the bot has taken in everything, and done and said all that follows from it. */
    async settle() {
      await Promise.all(platforms.map((one) => one.acknowledged()));
      await bot.idle();
    },
    /** Lets time pass, and waits for whatever falls due. */
    async pass(ms) {
      clock.jump(ms);
      await bot.tick();
      // Runs whose sleep is over are woken by a timer.
      await expect
        .poll(() => team.query("select id from runs where status = 'waiting' and wake_at <= ?", clock.now()))
        .toEqual([]);
      await team.settle();
    },
    /** The posts that `act` caused in `room`. */
    async postsAfter(room, act) {
      const before = new Set(
        platformOf(room)
          .posts(room)
          .map((post) => post.id),
      );
      await act();
      await team.settle();
      return platformOf(room)
        .posts(room)
        .filter((post) => !before.has(post.id));
    },
    /** Says something without waiting for the bot. */
    send: (author, room, text, extras = {}) =>
      platformOf(room).say(author, room, text, { time: clock.now(), ...extras }),
    /** Says something, and returns what the bot posted there in answer. */
    say: (author, room, text, extras = {}) => team.postsAfter(room, () => team.send(author, room, text, extras)),
    /** Like `say`, for the text of an answer that must be exactly one post. */
    async ask(author, room, text, extras = {}) {
      const posts = await team.say(author, room, text, extras);
      expect(posts.map((post) => post.text)).toHaveLength(1);
      return posts[0].text;
    },
    inGroup: (author, text, extras = {}) => team.ask(author, group, text, extras),
    inPrivate: (author, text, extras = {}) => team.ask(author, author, text, extras),
    /** Returns the post as it is afterwards. */
    async click(who, post, label) {
      await platformOf(post.room).click(who, post, label);
      await team.settle();
      return team.now(post);
    },
    now: (post) =>
      platformOf(post.room)
        .posts(post.room)
        .find(({ id }) => id === post.id),
    /** Waits for a post that `test` accepts, while the bot may still be busy. */
    async seen(room, test) {
      await expect.poll(() => platformOf(room).posts(room).some(test)).toBe(true);
      return platformOf(room).posts(room).find(test);
    },
    async enable(room, as, by = ira) {
      const card = (await team.postsAfter(room, () => platformOf(room).addBot(by, room))).at(-1);
      if (as !== "guest") await team.click(by, card, as === "open" ? "Open" : "Private");
      return room;
    },
    newGroup: (title, members, as) => team.enable(platform.group(title, members, { threads: true }), as),
  };

  onTestFinished(async () => {
    await model.close();
    await team.stop();
    await Promise.all(platforms.map((one) => one.close()));
    expect(platforms.flatMap((one) => one.violations)).toEqual([]);
    expect(logLines.filter((line) => line.includes('"kind":"bug"'))).toEqual([]);
  });
  await team.start();
  if (kind) await team.enable(group, kind);
  return team;
}
