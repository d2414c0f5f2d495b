import { Activity } from "../../core/activity.ts";
import type { Clock } from "../../core/clock.ts";
import { messageOf, troubleOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Redact } from "../../core/redact.ts";
import type { Db } from "../../store/db.ts";
import type { OnBadEnd, Runs, StartOptions, Unfinished, Whose, Workflow } from "../port.ts";
import { LASTING } from "../port.ts";
import { eraseRuns, eventsThatSaw } from "./erasing.ts";
import { Execution, type Outcome, throughJson } from "./execution.ts";
import * as journal from "./journal.ts";

type RunRow = journal.RunRow;

export interface EngineDeps {
  db: Db;
  clock: Clock;
  log: Log;
  redact: Redact;
}

/** What both engines do alike: keep the journal, and take a workflow through it. Where and when a run goes on is theirs. */
export abstract class JournalEngine implements Runs {
  protected readonly deps: EngineDeps;
  protected readonly running = new Activity<AbortController>();
  protected workflows: Record<string, Workflow> = {};
  protected onBadEnd: OnBadEnd | undefined;
  protected open = false;
  protected alarm = { at: 0, ring: new AbortController() };

  constructor(deps: EngineDeps) {
    this.deps = deps;
  }

  /** Sees to it that a run which has become active goes on, if `tx` commits. `steps` are given where they are known. */
  protected abstract dispatch(tx: Db, run: RunRow, steps?: journal.Recorded[]): Promise<void>;

  /** The run has ended or is waiting, and that is committed. */
  protected abstract release(run: RunRow): void;

  start(name: string, input: unknown, { id, origin, lane, tx }: StartOptions): Promise<void> {
    return this.#add({ id, name, input, origin, lane: lane ?? null, parent: null }, tx ?? this.deps.db);
  }

  signal(id: string, topic: string, value: unknown, db: Db = this.deps.db): Promise<void> {
    return db.atomically(async (tx) => {
      const woken = await journal.addSignal(tx, id, topic, value);
      if (woken) await this.dispatch(tx, woken);
    });
  }

  cancel(id: string, db: Db = this.deps.db): Promise<boolean> {
    return this.#end(db, id, "cancelled");
  }

  retry(id: string, db: Db = this.deps.db): Promise<boolean> {
    return db.atomically(async (tx) => {
      const revived = await journal.reviveRun(tx, id);
      if (revived) await this.dispatch(tx, revived);
      return revived !== undefined;
    });
  }

  unfinished(whose: Whose, db: Db = this.deps.db): Promise<Unfinished[]> {
    if ("chat" in whose) return journal.unfinishedInChat(db).all({ id: whose.chat });
    return (whose.active ? journal.activeForPerson : journal.unfinishedForPerson)(db).all({ id: whose.person });
  }

  eventsThatSaw(items: ReadonlySet<string>, since: number, tx: Db): Promise<string[]> {
    return eventsThatSaw(tx, items, since);
  }

  erase(events: string[], tx: Db): Promise<void> {
    return eraseRuns(tx, events, LASTING, (id) => this.cancel(id, tx));
  }

  /** Goes on with a run until it ends, waits or is aborted. In the last two cases this may never settle. */
  protected async execute(run: RunRow, steps: journal.Recorded[] | undefined, signal: AbortSignal): Promise<void> {
    const { db, clock, redact } = this.deps;
    const log = this.logOf(run);
    const outdated = async (): Promise<void> => void (await this.#end(db, run.id, { trouble: { kind: "outdated" } }));
    const workflow = this.workflows[run.name];
    if (!workflow) return outdated();
    const execution = new Execution(run, steps ?? (await journal.recordedSteps(db, run.id)), {
      db,
      clock,
      log,
      redact,
      signal,
      outdated,
      record: (within, step) => this.#record(within, step),
      startChild: (id, name, input) =>
        this.#add({ id, name, input, origin: run.origin, lane: null, parent: run.id }, db),
      parked: (until) => {
        this.release(run);
        if (until < this.alarm.at) this.alarm.ring.abort();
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

  protected logOf({ id, origin }: RunRow): Log {
    return this.deps.log.child({ event: origin.event, session: origin.session, run: id });
  }

  /** One timer serves every waiting run. It looks at least every `patienceMs`. */
  protected async keepTime(patienceMs: number): Promise<void> {
    const { db, clock, log } = this.deps;
    while (this.open) {
      const alarm = { at: clock.now() + patienceMs, ring: new AbortController() };
      this.alarm = alarm;
      await db
        .atomically(async (tx) => {
          for (const run of await journal.wakeDueRuns(tx, clock.now())) await this.dispatch(tx, run);
          alarm.at = Math.min(alarm.at, await journal.nextWakeAt(tx));
        })
        .catch((error) => log.error({ error: messageOf(error) }, "Waiting runs could not be woken"));
      await clock.sleep(alarm.at - clock.now(), alarm.ring.signal);
    }
  }

  /** Word of a cancellation may still be on its way, and a run that was erased must leave no step behind. */
  #record(db: Db, step: journal.StepRow): Promise<void> {
    return db.atomically(async (tx) => {
      if (await journal.isActive(tx, step.run)) await journal.recordStep(tx, step);
      else this.running.get(step.run)?.abort();
    });
  }

  #add(run: RunRow, db: Db): Promise<void> {
    return db.atomically(async (tx) => {
      if (await journal.addRun(tx, run, this.deps.clock.now())) await this.dispatch(tx, throughJson(run), []);
    });
  }

  #end(db: Db, id: string, how: Outcome | "cancelled", failedAt?: number): Promise<boolean> {
    const why = how === "cancelled" ? how : "trouble" in how ? how.trouble : undefined;
    const ending: journal.Ending = !why
      ? { status: "done" }
      : why === "cancelled"
        ? { status: why }
        : { status: "failed", trouble: why, failedAt };
    return db.atomically(async (tx) => {
      const run = await journal.endRun(tx, id, ending, this.deps.clock.now());
      if (!run) return false;
      tx.afterCommit(() => this.release(run));
      if (run.parent)
        await this.signal(run.parent, id, how === "cancelled" ? { trouble: { kind: "cancelled" } } : how, tx);
      else if (why) await this.onBadEnd?.(tx, run, why);
      if (why === "cancelled")
        for (const child of await journal.unfinishedChildren(tx, run)) await this.cancel(child.id, tx);
      return true;
    });
  }
}
