import { Activity } from "../../core/activity.ts";
import { type Clock, MINUTE, within } from "../../core/clock.ts";
import { messageOf, troubleOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Redact } from "../../core/redact.ts";
import type { Db } from "../../store/db.ts";
import type { Engine, OnBadEnd, StartOptions, Unfinished, Workflow } from "../port.ts";
import { LASTING } from "../port.ts";
import { eraseRuns, eventsThatSaw } from "./erasing.ts";
import { Execution, type Outcome, throughJson } from "./execution.ts";
import * as journal from "./journal.ts";

type RunRow = journal.RunRow;

/** Stands among the running while the engine is paused, since it is not idle then. No run has this id. */
const PAUSE = "";

/** Runs workflows in this process, from a journal in the database. The data folder's lock keeps others out. */
export class SqliteEngine implements Engine {
  readonly #db: Db;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #redact: Redact;
  readonly #running = new Activity<AbortController>();
  /** Each lane's unfinished runs. The first is running. */
  readonly #lanes = new Map<string, RunRow[]>();
  #workflows: Record<string, Workflow> = {};
  #onBadEnd: OnBadEnd | undefined;
  #open = false;
  #stopped = false;
  #alarm = { at: 0, ring: new AbortController() };

  constructor({ db, clock, log, redact }: { db: Db; clock: Clock; log: Log; redact: Redact }) {
    this.#redact = redact;
    this.#db = db;
    this.#clock = clock;
    this.#log = log;
  }

  begin(workflows: Record<string, Workflow>, onBadEnd: OnBadEnd): Promise<void> {
    this.#workflows = workflows;
    this.#onBadEnd = onBadEnd;
    return this.resume();
  }

  /** For when the journal cannot be written. Abandons what is running, as a kill would, until `resume`. */
  pause(): void {
    if (!this.#stopped) this.#running.begin(PAUSE, new AbortController());
    this.#open = false;
    this.#alarm.ring.abort();
    for (const [id, running] of this.#running.entries()) {
      running.abort();
      if (id !== PAUSE) this.#running.end(id);
    }
  }

  /** Takes up every run that the journal has as active. */
  async resume(): Promise<void> {
    await this.#db.atomically(async (tx) => {
      await journal.wakeDueRuns(tx, this.#clock.now());
      const unfinished = await journal.activeRuns(tx);
      tx.afterCommit(() => {
        this.#open = !this.#stopped;
        this.#lanes.clear();
        for (const run of unfinished) this.#enqueue(run);
        this.#running.end(PAUSE);
      });
    });
    void this.#keepTime();
  }

  idle(): Promise<void> {
    return this.#running.idle();
  }

  async stop(graceMs: number): Promise<void> {
    this.#stopped = true;
    this.#open = false;
    this.#alarm.ring.abort();
    this.#running.end(PAUSE);
    await within(this.#clock, graceMs, this.idle());
    for (const running of this.#running.all()) running.abort();
  }

  start(name: string, input: unknown, { id, origin, lane, tx }: StartOptions): Promise<void> {
    return this.#add({ id, name, input, origin, lane: lane ?? null, parent: null }, tx ?? this.#db);
  }

  signal(id: string, topic: string, value: unknown, db: Db = this.#db): Promise<void> {
    return db.atomically(async (tx) => {
      const woken = await journal.addSignal(tx, id, topic, value);
      if (woken) tx.afterCommit(() => this.#enqueue(woken));
    });
  }

  cancel(id: string, db: Db = this.#db): Promise<boolean> {
    return this.#end(db, id, "cancelled");
  }

  retry(id: string, db: Db = this.#db): Promise<boolean> {
    return db.atomically(async (tx) => {
      const revived = await journal.reviveRun(tx, id);
      if (revived) tx.afterCommit(() => this.#enqueue(revived));
      return revived !== undefined;
    });
  }

  unfinished(whose: { chat: string } | { person: string }, db: Db = this.#db): Promise<Unfinished[]> {
    return "chat" in whose
      ? journal.unfinishedInChat(db).all({ id: whose.chat })
      : journal.unfinishedForPerson(db).all({ id: whose.person });
  }

  eventsThatSaw(items: ReadonlySet<string>, since: number, tx: Db): Promise<string[]> {
    return eventsThatSaw(tx, items, since);
  }

  erase(events: string[], tx: Db): Promise<void> {
    return eraseRuns(tx, events, LASTING, (id) => this.cancel(id, tx));
  }

  async #add(run: RunRow, db: Db): Promise<void> {
    if (await journal.addRun(db, run, this.#clock.now())) db.afterCommit(() => this.#enqueue(throughJson(run), []));
  }

  #enqueue(run: RunRow, steps?: journal.Recorded[]): void {
    if (run.lane) {
      const queue = this.#lanes.get(run.lane) ?? [];
      this.#lanes.set(run.lane, queue);
      if (queue.push(run) > 1) return;
    }
    this.#launch(run, steps);
  }

  #launch(run: RunRow, steps?: journal.Recorded[]): void {
    if (!this.#open) return;
    const running = new AbortController();
    this.#running.begin(run.id, running);
    const log = this.#log.child({ event: run.origin.event, session: run.origin.session, run: run.id });
    this.#execute(run, steps, running.signal, log).catch((error) => {
      if (running.signal.aborted) return;
      // The run stays active in the journal, and resumes at the next start.
      log.error({ error: messageOf(error) }, "A run could not be recorded");
      this.#release(run);
    });
  }

  async #execute(run: RunRow, steps: journal.Recorded[] | undefined, signal: AbortSignal, log: Log): Promise<void> {
    const db = this.#db;
    const outdated = async (): Promise<void> => void (await this.#end(db, run.id, { trouble: { kind: "outdated" } }));
    const workflow = this.#workflows[run.name];
    if (!workflow) return outdated();
    const execution = new Execution(run, steps ?? (await journal.recordedSteps(db, run.id)), {
      db,
      clock: this.#clock,
      log,
      redact: this.#redact,
      signal,
      outdated,
      startChild: (id, name, input) =>
        this.#add({ id, name, input, origin: run.origin, lane: null, parent: run.id }, db),
      parked: (until) => {
        this.#release(run);
        if (until < this.#alarm.at) this.#alarm.ring.abort();
      },
    });
    const outcome: Outcome = await workflow(execution, run.input as never).then(
      (value) => (execution.leftSteps ? { trouble: { kind: "outdated" } } : { value }),
      (error) => ({ trouble: troubleOf(error) }),
    );
    if (signal.aborted) return;
    if ("trouble" in outcome) log.warn({ workflow: run.name, ...outcome.trouble }, "A run failed");
    else log.info({ workflow: run.name }, "A run finished");
    await this.#end(db, run.id, outcome, execution.latestPosition);
  }

  #end(db: Db, id: string, how: Outcome | "cancelled", failedAt?: number): Promise<boolean> {
    const why = how === "cancelled" ? how : "trouble" in how ? how.trouble : undefined;
    const ending: journal.Ending = !why
      ? { status: "done" }
      : why === "cancelled"
        ? { status: why }
        : { status: "failed", trouble: why, failedAt };
    return db.atomically(async (tx) => {
      const run = await journal.endRun(tx, id, ending, this.#clock.now());
      if (!run) return false;
      tx.afterCommit(() => this.#release(run));
      if (run.parent)
        await this.signal(run.parent, id, how === "cancelled" ? { trouble: { kind: "cancelled" } } : how, tx);
      else if (why) await this.#onBadEnd?.(tx, run, why);
      if (why === "cancelled")
        for (const child of await journal.unfinishedChildren(tx, run)) await this.cancel(child.id, tx);
      return true;
    });
  }

  #release(run: RunRow): void {
    this.#running.get(run.id)?.abort();
    const queue = (run.lane && this.#lanes.get(run.lane)) || [];
    const place = queue.findIndex((queued) => queued.id === run.id);
    if (place >= 0) queue.splice(place, 1);
    if (place === 0 && queue[0]) this.#launch(queue[0]);
    if (run.lane && queue.length === 0) this.#lanes.delete(run.lane);
    this.#running.end(run.id);
  }

  /** One timer serves every waiting run. It looks at least once a minute, in case the machine slept. */
  async #keepTime(): Promise<void> {
    while (this.#open) {
      const alarm = { at: this.#clock.now() + MINUTE, ring: new AbortController() };
      this.#alarm = alarm;
      await this.#db
        .atomically(async (tx) => {
          for (const run of await journal.wakeDueRuns(tx, this.#clock.now())) tx.afterCommit(() => this.#enqueue(run));
          alarm.at = Math.min(alarm.at, await journal.nextWakeAt(tx));
        })
        .catch((error) => this.#log.error({ error: messageOf(error) }, "Waiting runs could not be woken"));
      await this.#clock.sleep(alarm.at - this.#clock.now(), alarm.ring.signal);
    }
  }
}
