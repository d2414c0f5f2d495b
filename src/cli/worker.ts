import { SECOND, systemClock } from "../core/clock.ts";
import { messageOf, SetupError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { DbosEngine } from "../runs/dbos/engine.ts";
import { openQueues } from "../runs/dbos/queues.ts";
import { nameOf, refusalOf, Unreachable } from "../store/postgres/connection.ts";
import { openPostgres, type PostgresStore } from "../store/postgres/store.ts";
import { sharedWorkspaces } from "../tools/workspace/shared.ts";
import { inFolder } from "./folder.ts";
import type { Footing, FootingDeps } from "./footing.ts";
import { keepFolderPrivate } from "./privacy.ts";
import type { Settings } from "./settings.ts";

/** How long a start waits for Postgres, which may be restarting. */
const PATIENCE = 30 * SECOND;
/** How often a worker looks for dead workers, and for duties that nobody has. */
const ROUND = SECOND;
/** Twice the model's slots keeps those full, and leaves the other lanes to the other workers. */
const LANES = { perSlot: 2, least: 16, most: 1000 };

/** Makes this process one of the workers of a Postgres. */
export async function joinWorkers(
  url: string,
  settings: Settings,
  deps: FootingDeps,
  alone: boolean,
): Promise<Footing> {
  const { home, model } = settings;
  const { log, clock } = deps;
  await inFolder(home, async () => {
    for (const warning of keepFolderPrivate(home)) log.warn({}, warning);
  });
  const store = await patiently(url, alone ? 0 : PATIENCE, log);
  const { db, peers } = store;
  if (!(await store.serve(alone ? "alone" : "together"))) {
    await store.close();
    throw new SetupError(
      alone
        ? `Samovar is already running on ${nameOf(url)}, and other workers cannot reach this terminal. Stop them, talk to the bot on a platform, or use samovar search.`
        : `A terminal chat or a restore has ${nameOf(url)} to itself. Start this when that has ended.`,
    );
  }
  log.info({ worker: peers.self, database: nameOf(url) }, "Joined the workers");

  const queues = await openQueues(url, log);
  const mostLanes = Math.min(LANES.most, Math.max(LANES.least, LANES.perSlot * model.concurrency));
  const runs = new DbosEngine({ ...deps, store, queues, mostLanes });
  await runs.connect().catch((error) => Promise.reject(refusalOf(url, error)));
  const workspaces = sharedWorkspaces(home, { db, peers, clock, log });
  const closing = new AbortController();
  const lost = store.lost.then((loss) => Promise.reject(loss));
  // During start-up, the next query reports it.
  lost.catch(() => {});

  const held = new Set<string>();
  async function has(duty: string): Promise<boolean> {
    if (!held.has(duty) && (await peers.claim(duty))) {
      held.add(duty);
      log.info({ duty }, "Took a duty that one worker has at a time");
    }
    return held.has(duty);
  }

  /** A failure is tried again in the next round. */
  async function inRounds(what: string, every: number, work: () => Promise<unknown>): Promise<void> {
    for (;;) {
      await systemClock.sleep(every, closing.signal);
      if (closing.signal.aborted || db.outage()) return;
      await work().catch((error) => db.outage() || log.warn({ error: messageOf(error) }, `${what} failed`));
    }
  }

  return {
    db,
    runs,
    workspaces,
    peers,
    lost,
    async begin({ sender, library }) {
      // Looking again finds a reply whose writer died before it could tell.
      const send = async (): Promise<unknown> => (await has("outbox")) && sender.begin();
      peers.hear("reply", (chat) => held.has("outbox") && sender.nudge(chat));
      // The next tick tries again, and reports a failure.
      peers.hear("library", () => library.refresh(db).catch(() => {}));
      await Promise.all([send(), store.writeOffCalls()]);
      void inRounds("Looking for replies", ROUND, send);
      void inRounds("Adopting", ROUND, () => store.writeOffCalls().then(() => runs.adopt()));
      void inRounds("Tidying", 10 * ROUND, async () => {
        await workspaces.tidy();
        if (await has("tidying")) await queues.clearEnded();
      });
    },
    async turnAt(duty, signal) {
      while (!signal.aborted && !(await has(duty))) await systemClock.sleep(ROUND, signal);
      return !signal.aborted;
    },
    async close() {
      closing.abort();
      await store.close();
      await workspaces.close();
    },
  };
}

async function patiently(url: string, patienceMs: number, log: Log): Promise<PostgresStore> {
  const deadline = systemClock.now() + patienceMs;
  for (let tries = 1; ; tries++) {
    try {
      return await openPostgres(url);
    } catch (error) {
      if (!(error instanceof Unreachable) || systemClock.now() >= deadline) throw error;
      if (tries === 1) log.warn({ problem: error.message }, `Waiting up to ${patienceMs / SECOND} s for Postgres`);
      await systemClock.sleep(ROUND / 2);
    }
  }
}
