import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fakeModel } from "../fakes/model.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { SAMOVAR, spawnNode } from "./child.ts";
import { freePort } from "./port.ts";
import { rowsAt } from "./postgres.ts";

/** Budgets start anew at midnight, which is hours away in this zone. */
const NOON = 12 - new Date().getUTCHours();

/**
 * The built bot as workers on one database, each with a folder and a port of its own, against one fake platform and
 * one scripted model. Ira owns it. As under a service manager, a worker that exits with an error is started again.
 */
export async function openWorkers(url: string, { makePlatform = fakeTelegram, env = {}, yaml = (_ira) => "" } = {}) {
  const [platform, model] = await Promise.all([makePlatform(), fakeModel()]);
  const ira = platform.person("Ira");
  const folder = mkdtempSync(join(tmpdir(), "samovar-workers-"));
  const settings = {
    ...{ ...platform.env, ...model.env, DATABASE_URL: url, SAMOVAR_OWNERS: ira.id },
    ...{ SAMOVAR_TIMEZONE: `UTC${NOON < 0 ? "" : "+"}${NOON}`, ...env },
  };
  const workers = [];
  let closed = false;

  async function newWorker() {
    const [cwd, port] = [mkdtempSync(join(folder, "machine-")), await freePort()];
    mkdirSync(join(cwd, "data"), { mode: 0o700 });
    writeFileSync(join(cwd, "data", "samovar.yaml"), yaml(ira), { mode: 0o600 });
    const worker = {
      home: join(cwd, "data"),
      url: `http://127.0.0.1:${port}`,
      /** Every process that it has been. */
      lives: [] as ReturnType<typeof spawnNode>[],
      get child() {
        return worker.lives.at(-1);
      },
      /** The log of its present process. */
      log: () =>
        worker.child.printed.stdout
          .split("\n")
          .slice(0, -1)
          .map((line) => JSON.parse(line)),
      has: (duty) => worker.child.alive && worker.log().some((line) => line.duty === duty),
    };
    function launch() {
      worker.lives.push(spawnNode([SAMOVAR, "start"], { cwd, env: { ...settings, SAMOVAR_PORT: String(port) } }));
      void worker.child.exited.then(({ code }) => code === 1 && !closed && launch());
    }
    launch();
    workers.push(worker);
    await worker.child.prints("Samovar is ready");
    return worker;
  }

  async function until<T>(found: () => T, what: string, patienceMs = 60_000): Promise<T> {
    for (const deadline = Date.now() + patienceMs; !found(); await sleep(50))
      if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}.\n${crew.output().slice(-3000)}`);
    return found();
  }

  const crew = {
    ...{ platform, model, ira, workers, until },
    /** Starts that many at the same moment. */
    start: (count = 1) => Promise.all(Array.from({ length: count }, newWorker)),
    holderOf: (duty) => until(() => workers.find((worker) => worker.has(duty)), `a holder of ${duty}`),
    query: (sql, ...params) => rowsAt(url, sql, ...params),
    texts: (room) => platform.posts(room).map(({ text }) => text),
    seen: (room, text) => until(() => platform.posts(room).findLast((post) => post.text.includes(text)), text),
    /** Says something, and waits for the next post there. */
    async ask(author, room, text) {
      const before = platform.posts(room).length;
      await platform.say(author, room, text);
      return until(() => platform.posts(room)[before], `an answer to ${text}`);
    },
    /** Enabled groups, each with people of its own. */
    async groups(count, size) {
      const groups = Array.from({ length: count }, (_, n) => {
        const people = Array.from({ length: size }, (_, seat) => platform.person(`Member${n}x${seat}`));
        return { people, room: platform.group(`Group${n}`, [ira, ...people]) };
      });
      for (const { room } of groups) await platform.addBot(ira, room);
      await until(() => groups.every(({ room }) => platform.posts(room).length > 0), "every group's card");
      return groups;
    },
    output: () =>
      workers.flatMap(({ lives }) => lives.flatMap(({ printed }) => [printed.stdout, printed.stderr])).join("\n"),
    async close() {
      closed = true;
      await Promise.all(workers.map(({ child }) => child.kill()));
      await Promise.all([platform.close(), model.close()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return crew;
}
