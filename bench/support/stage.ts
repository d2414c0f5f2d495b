import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { fakeModel } from "../../test/fakes/model.ts";
import { fakeTelegram } from "../../test/fakes/telegram.ts";
import { SAMOVAR, spawnNode } from "../../test/support/child.ts";

const PROGRAMS = { samovar: [SAMOVAR, "start"], floor: [fileURLToPath(new URL("floor.mjs", import.meta.url))] };

export type Stage = Awaited<ReturnType<typeof openStage>>;

/**
 * One bot with a fake Telegram, a model that answers at once and a working folder, all its own. Ira owns it.
 * `settings` go over those of the fakes.
 */
export async function openStage(program: keyof typeof PROGRAMS, settings: Record<string, string | undefined> = {}) {
  const [telegram, model] = await Promise.all([fakeTelegram(), fakeModel()]);
  const people = ["Ira", "Max", "Lin", "Noor", "Tomás"].map((name) => telegram.person(name));
  const [ira] = people;
  const group = telegram.group("Launch", people);
  const cwd = mkdtempSync(join(tmpdir(), "samovar-bench-"));
  const env = { ...telegram.env, ...model.env, SAMOVAR_OWNERS: ira.id, ...settings };
  let child: ReturnType<typeof spawnNode> | undefined;

  const callSince = (index: number, method: string) =>
    telegram.calls.slice(index).find((call) => call.method === method);

  /** Times come from the fakes' own records, so the pace of looking does not enter them. */
  async function until<T>(found: () => T | undefined, { patienceMs = 30_000, everyMs = 10 } = {}): Promise<T> {
    const deadline = Date.now() + patienceMs;
    while (!found()) {
      if (!child?.alive || Date.now() > deadline)
        throw new Error(`${program} is stuck or dead. ${child?.printed.stdout.slice(-2000)}${child?.printed.stderr}`);
      await sleep(everyMs);
    }
    return found();
  }

  return {
    telegram,
    model,
    people,
    group,
    home: join(cwd, "data"),
    until,
    query(sql: string) {
      const sqlite = new Sqlite(join(cwd, "data", "samovar.db"), { readonly: true });
      try {
        return sqlite.prepare(sql).all();
      } finally {
        sqlite.close();
      }
    },
    /** Milliseconds from spawning to the first poll. */
    async start() {
      await child?.kill("SIGTERM");
      const [calls, began] = [telegram.calls.length, performance.now()];
      child = spawnNode(PROGRAMS[program], { cwd, env });
      return (await until(() => callSince(calls, "getUpdates"))).time - began;
    },
    stop: (signal: NodeJS.Signals = "SIGTERM") => child.kill(signal),
    /** Ira says something in a group, and gets a reply. */
    async ask(text: string, where = group) {
      await telegram.polling();
      const [calls, requests, began] = [telegram.calls.length, model.requests.length, performance.now()];
      await telegram.say(ira, where, text);
      await until(() => callSince(calls, "sendMessage"));
      const request = model.requests[requests];
      return { request, delayMs: request?.at - began };
    },
    residentMegabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024,
    async close() {
      await child?.kill();
      await Promise.all([telegram.close(), model.close()]);
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
