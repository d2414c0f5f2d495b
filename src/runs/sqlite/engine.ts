import { MINUTE, within } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Db } from "../../store/db.ts";
import { JournalEngine } from "../journal/engine.ts";
import * as journal from "../journal/journal.ts";
import type { Engine, OnBadEnd, Workflow } from "../port.ts";

type RunRow = journal.RunRow;

/** Stands among the running while the engine is paused, since it is not idle then. No run has this id. */
const PAUSE = "";

/** Runs workflows in this process, from a journal in the database. The data folder's lock keeps others out. */
export class SqliteEngine extends JournalEngine implements Engine {
  /** Each lane's unfinished runs. The first is running. */
  readonly #lanes = new Map<string, RunRow[]>();
  #stopped = false;

  begin(workflows: Record<string, Workflow>, onBadEnd: OnBadEnd): Promise<void> {
    this.workflows = workflows;
    this.onBadEnd = onBadEnd;
    return this.resume();
  }

  /** For when the journal cannot be written. Abandons what is running, as a kill would, until `resume`. */
  pause(): void {
    if (!this.#stopped) this.running.begin(PAUSE, new AbortController());
    this.open = false;
    this.alarm.ring.abort();
    for (const [id, running] of this.running.entries()) {
      running.abort();
      if (id !== PAUSE) this.running.end(id);
    }
  }

  /** Takes up every run that the journal has as active. */
  async resume(): Promise<void> {
    await this.deps.db.atomically(async (tx) => {
      await journal.wakeDueRuns(tx, this.deps.clock.now());
      const unfinished = await journal.activeRuns(tx);
      tx.afterCommit(() => {
        this.open = !this.#stopped;
        this.#lanes.clear();
        for (const run of unfinished) this.#enqueue(run);
        this.running.end(PAUSE);
      });
    });
    // The machine may sleep through a longer wait.
    void this.keepTime(MINUTE);
  }

  idle(): Promise<void> {
    return this.running.idle();
  }

  async stop(graceMs: number): Promise<void> {
    this.#stopped = true;
    this.open = false;
    this.alarm.ring.abort();
    this.running.end(PAUSE);
    await within(this.deps.clock, graceMs, this.idle());
    for (const running of this.running.all()) running.abort();
  }

  protected async dispatch(tx: Db, run: RunRow, steps?: journal.Recorded[]): Promise<void> {
    tx.afterCommit(() => this.#enqueue(run, steps));
  }

  protected release(run: RunRow): void {
    this.running.get(run.id)?.abort();
    const queue = (run.lane && this.#lanes.get(run.lane)) || [];
    const place = queue.findIndex((queued) => queued.id === run.id);
    if (place >= 0) queue.splice(place, 1);
    if (place === 0 && queue[0]) this.#launch(queue[0]);
    if (run.lane && queue.length === 0) this.#lanes.delete(run.lane);
    this.running.end(run.id);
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
    if (!this.open) return;
    const running = new AbortController();
    this.running.begin(run.id, running);
    this.execute(run, steps, running.signal).catch((error) => {
      if (running.signal.aborted) return;
      // The run stays active in the journal, and resumes at the next start.
      this.logOf(run).error({ error: messageOf(error) }, "A run could not be recorded");
      this.release(run);
    });
  }
}
