import { SECOND, systemClock, within } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Db } from "../../store/db.ts";
import type { PostgresStore } from "../../store/postgres/store.ts";
import { type EngineDeps, JournalEngine } from "../journal/engine.ts";
import * as journal from "../journal/journal.ts";
import type { Engine, OnBadEnd, Workflow } from "../port.ts";
import type { Queues } from "./queues.ts";

/** A run that another worker put to sleep is woken at most this late, if that worker has died. */
const LOOK_EVERY = 5 * SECOND;
const IDLE_POLL_MS = 15;

export interface DbosDeps extends Omit<EngineDeps, "db"> {
  store: PostgresStore;
  queues: Queues;
  /** How many lanes one worker serves at once. */
  mostLanes: number;
}

/** Runs workflows on whichever worker DBOS gives them to. A process can have only one such engine going. */
export class DbosEngine extends JournalEngine implements Engine {
  readonly #store: PostgresStore;
  readonly #queues: Queues;
  readonly #mostLanes: number;
  #letBegin = (): void => {};
  readonly #begun = new Promise<void>((resolve) => {
    this.#letBegin = resolve;
  });
  #abandoned = false;
  #adopting: Promise<void> | undefined;
  #idling: Promise<void> | undefined;
  #stopped: Promise<void> | undefined;

  constructor({ store, queues, mostLanes, ...deps }: DbosDeps) {
    super({ ...deps, db: store.db });
    this.#store = store;
    this.#queues = queues;
    this.#mostLanes = mostLanes;
  }

  /** Sets DBOS up in the database, which starting a run needs. Legs that it hands over wait for `begin`. */
  connect(): Promise<void> {
    const { peers } = this.#store;
    const advance = (id: string): Promise<void> => this.#begun.then(() => this.#leg(id));
    // DBOS's migrations fail if two workers run them at once.
    return peers.inTurn("launch", () => this.#queues.serve(peers.self, this.#mostLanes, advance));
  }

  async begin(workflows: Record<string, Workflow>, onBadEnd: OnBadEnd): Promise<void> {
    const { peers, lost, db } = this.#store;
    this.workflows = workflows;
    this.onBadEnd = onBadEnd;
    this.open = true;
    void lost.then(() => this.#abandon());
    peers.hear("cancelled", (id) => this.running.get(id)?.abort());
    this.#letBegin();
    // A restore queues nothing, and a leg that could not record its run's end has left it active.
    await db.atomically(async (tx) => {
      const queued = new Set((await this.#queues.unfinished()).map(({ run }) => run));
      for (const run of await journal.activeRuns(tx)) if (!queued.has(run.id)) await this.dispatch(tx, run);
    });
    await this.adopt();
    void this.keepTime(LOOK_EVERY);
  }

  /** Puts the legs of dead workers back in their queues. DBOS does not do that by itself. */
  adopt(): Promise<void> {
    // One at a time: an advisory lock does not keep out its own holder, and a leg must not be queued twice.
    this.#adopting ??= this.#adopt().finally(() => {
      this.#adopting = undefined;
    });
    return this.#adopting;
  }

  async #adopt(): Promise<void> {
    for (const worker of new Set((await this.#queues.taken()).map((leg) => leg.worker))) {
      await this.#store.peers.ifDead(worker, async () => {
        // Listed again, since another worker may have adopted them before this one had the lock.
        const legs = (await this.#queues.taken()).filter((leg) => leg.worker === worker);
        await this.#queues.requeue(legs);
        if (legs.length > 0) this.deps.log.info({ from: worker, runs: legs.length }, "Adopted a stopped worker's runs");
      });
    }
  }

  /** Waits for the runs of every worker. */
  idle(): Promise<void> {
    this.#idling ??= this.#untilIdle();
    return this.#idling;
  }

  stop(graceMs: number): Promise<void> {
    this.#stopped ??= this.#stop(graceMs);
    return this.#stopped;
  }

  override cancel(id: string, db: Db = this.deps.db): Promise<boolean> {
    return db.atomically(async (tx) => {
      const cancelled = await super.cancel(id, tx);
      if (cancelled) await this.#store.peers.tell("cancelled", id, tx);
      return cancelled;
    });
  }

  protected dispatch(_tx: Db, run: journal.RunRow): Promise<void> {
    return this.#store.withWriter((writer) => this.#queues.enqueue(writer, run));
  }

  protected release({ id }: journal.RunRow): void {
    this.running.get(id)?.abort();
  }

  /** A leg may find that an earlier one has done its work, and then does nothing. */
  async #leg(id: string): Promise<void> {
    const running = new AbortController();
    const released = new Promise((resolve) => running.signal.addEventListener("abort", resolve));
    this.running.begin(id, running);
    try {
      if (!this.#abandoned) await Promise.race([this.#advance(id, running.signal), released]);
    } catch (error) {
      if (this.deps.db.outage()) this.#abandon();
      else this.deps.log.error({ run: id, error: messageOf(error) }, "A run could not be recorded");
    }
    running.abort();
    this.running.end(id);
    // DBOS must not hear of an end, or nobody would adopt the run.
    if (this.#abandoned) await new Promise(() => {});
  }

  async #advance(id: string, signal: AbortSignal): Promise<void> {
    // In a transaction, which a worker that has lost its lock cannot begin.
    const [run, steps] = await this.deps.db.atomically(
      async (tx) => [await journal.activeRun(tx, id), await journal.recordedSteps(tx, id)] as const,
    );
    if (run && !signal.aborted) await this.execute(run, steps, signal);
  }

  async #untilIdle(): Promise<void> {
    try {
      while (await this.deps.db.atomically(journal.anyActive)) await systemClock.sleep(IDLE_POLL_MS);
    } finally {
      this.#idling = undefined;
    }
  }

  async #stop(graceMs: number): Promise<void> {
    this.open = false;
    this.alarm.ring.abort();
    const grace = this.#abandoned ? 0 : graceMs;
    // Without Postgres, DBOS would wait for it to come back.
    await within(systemClock, grace + SECOND / 2, this.#queues.close(grace));
    this.#abandon();
    this.#queues.disconnect();
  }

  #abandon(): void {
    this.#abandoned = true;
    this.open = false;
    this.alarm.ring.abort();
    for (const running of this.running.all()) running.abort();
  }
}
