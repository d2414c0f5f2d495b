import { setMaxListeners } from "node:events";
import { backoff, type Clock, MINUTE, SECOND } from "../../core/clock.ts";
import { Failure, messageOf, type Trouble, troubleOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Origin } from "../../core/origin.ts";
import { type Redact, redactAll } from "../../core/redact.ts";
import { asSource } from "../../core/source.ts";
import type { Db } from "../../store/db.ts";
import { type Note, withNotes } from "../notes.ts";
import type { Run, Step, StepOptions, Trace } from "../port.ts";
import { parkRun, type Recorded, type RunRow, type StepRow, takeSignal } from "./journal.ts";

export type Outcome = { value: unknown } | { trouble: Trouble };

/** What an execution needs of its engine. */
export interface Surroundings {
  db: Db;
  clock: Clock;
  log: Log;
  redact: Redact;
  signal: AbortSignal;
  record(db: Db, step: StepRow): Promise<void>;
  startChild(id: string, name: string, input: unknown): Promise<void>;
  parked(until: number): void;
  outdated(): Promise<void>;
}

export const throughJson = <T>(value: T): T => JSON.parse(JSON.stringify({ value })).value;

/** Leaves a workflow where it stands. No `catch` can swallow this, and the garbage collector takes the rest. */
const halt = (): Promise<never> => new Promise(() => {});

/** One pass of a workflow over its journal: recorded steps are replayed, and the others are run and recorded. */
export class Execution implements Run {
  readonly id: string;
  readonly origin: Origin;
  /** Where the latest step, or group of parallel steps, began. */
  latestPosition = 0;
  readonly #row: RunRow;
  readonly #journal: Map<number, Recorded>;
  readonly #around: Surroundings;
  #nextPosition = 0;
  #busyWith: string | undefined;

  constructor(row: RunRow, journal: Recorded[], around: Surroundings) {
    this.id = row.id;
    this.origin = row.origin;
    this.#row = row;
    this.#journal = new Map(journal.map((step) => [step.position, step]));
    this.#around = around;
    setMaxListeners(0, around.signal);
  }

  /** Whether the journal holds steps that the code never reached. */
  get leftSteps(): boolean {
    return [...this.#journal.keys()].some((position) => position >= this.#nextPosition);
  }

  step<T>(name: string, work: (step: Step) => Promise<T>, options: StepOptions<T> = {}): Promise<T> {
    return this.#occupy(name, 1, (position) => this.#step(position, name, work, options));
  }

  parallel<Item, T>(
    name: string,
    items: readonly Item[],
    work: (item: Item, step: Step) => Promise<T>,
    options: StepOptions<T> = {},
  ): Promise<PromiseSettledResult<T>[]> {
    return this.#occupy(name, items.length, (first) =>
      Promise.allSettled(
        items.map((item, index) =>
          this.#step(first + index, `${name} ${index + 1}`, (step) => work(item, step), options),
        ),
      ),
    );
  }

  async child<T>(name: string, input: unknown): Promise<{ result(): Promise<T> }> {
    const id = `${this.id}/${this.#nextPosition}`;
    await this.step(`start ${name}`, () => this.#around.startChild(id, name, input));
    return {
      result: async () => unwrap<T>((await this.waitFor<Outcome>(id, Number.MAX_SAFE_INTEGER)) ?? { value: undefined }),
    };
  }

  async sleep(until: number): Promise<void> {
    await this.waitFor("time", until);
  }

  waitFor<T>(topic: string, deadline: number): Promise<T | undefined> {
    const name = `wait for ${topic}`;
    return this.#occupy(name, 1, async (position) => {
      if (this.#row.lane) throw new Error(`A run that holds a lane may not ${name}.`);
      const recorded = await this.#recorded(position, name);
      if (recorded) return (recorded.output ?? undefined) as T | undefined;
      const { db, clock } = this.#around;
      const ended = await db.atomically(async (tx) => {
        const signal = await takeSignal(tx, this.id, topic);
        if (!signal && clock.now() < deadline) {
          await parkRun(tx, this.id, topic, deadline);
          tx.afterCommit(() => this.#around.parked(deadline));
          return undefined;
        }
        const reason = signal ? "signalled" : "deadline";
        await this.#record(tx, { position, name, status: "done", output: signal?.value }, { reason }, clock.now());
        return { value: (signal?.value ?? undefined) as T | undefined };
      });
      return ended ? ended.value : halt();
    });
  }

  async #occupy<T>(name: string, positions: number, work: (first: number) => Promise<T>): Promise<T> {
    if (this.#busyWith) throw new Error(`Step "${name}" began inside or beside step "${this.#busyWith}".`);
    this.#busyWith = name;
    this.latestPosition = this.#nextPosition;
    this.#nextPosition += positions;
    try {
      return await work(this.latestPosition);
    } finally {
      this.#busyWith = undefined;
    }
  }

  async #recorded(position: number, name: string): Promise<Recorded | undefined> {
    const recorded = this.#journal.get(position);
    if (recorded && recorded.name !== name) await this.#around.outdated();
    return this.#around.signal.aborted ? halt() : recorded;
  }

  async #step<T>(
    position: number,
    name: string,
    work: (step: Step) => Promise<T>,
    options: StepOptions<T>,
  ): Promise<T> {
    const recorded = await this.#recorded(position, name);
    if (recorded?.status === "done") return (recorded.output ?? undefined) as T;
    if (recorded?.status === "failed") throw new Failure(recorded.output as Trouble);

    const { db, clock, signal, log } = this.#around;
    const startedAt = clock.now();
    const trace: Trace = {};
    let notes: Note[] = [];
    const step: Step = {
      key: `${this.id}#${position}`,
      run: { id: this.id, name: this.#row.name },
      origin: this.origin,
      signal,
      log,
      trace({ tokens = 0, sources, calls, ...fields }) {
        Object.assign(trace, fields, { tokens: (trace.tokens ?? 0) + tokens });
        if (sources) trace.sources = [...(trace.sources ?? []), ...sources];
        if (calls) trace.calls = [...(trace.calls ?? []), ...calls];
      },
      async note(name, read) {
        const value = await read();
        notes.push({ name, value: throughJson(value) });
        return value;
      },
    };
    // A replay follows the last attempt alone.
    const attempt = (): Promise<T> => {
      notes = [];
      trace.calls = [];
      return work(step);
    };
    if (options.once && !recorded) {
      const mark = { position, name, status: "started", output: null } as const;
      await db.atomically((tx) => this.#record(tx, mark, trace, startedAt), { synced: true });
      if (signal.aborted) return halt();
    }
    const outcome: Outcome = recorded
      ? { trouble: { kind: "interrupted", step: name } }
      : await this.#attempt(step, attempt, options.once ? 0 : (options.retries ?? 0));
    if (signal.aborted) return halt();
    const result =
      "trouble" in outcome
        ? ({ status: "failed", output: outcome.trouble } as const)
        : ({ status: "done", output: outcome.value } as const);
    await this.#record(db, { position, name, ...result }, { ...trace, input: withNotes(trace, notes) }, startedAt);
    return unwrap(outcome);
  }

  async #attempt(step: Step, work: () => Promise<unknown>, retries: number): Promise<Outcome> {
    for (let failures = 1; ; failures++) {
      try {
        return { value: redactAll(this.#around.redact, await work()) ?? undefined };
      } catch (error) {
        if (error instanceof Failure || failures > retries)
          return { trouble: redactAll(this.#around.redact, troubleOf(error)) };
        step.log.warn({ error: messageOf(error), failures }, "A step failed and will be tried again");
        await this.#around.clock.sleep(backoff(failures, SECOND, MINUTE), step.signal);
        if (step.signal.aborted) return halt();
      }
    }
  }

  #record(db: Db, step: Recorded, trace: Trace, startedAt: number): Promise<void> {
    const { input = null, reason = null, tokens = 0, sources = null } = trace;
    const context = { run: this.id, event: this.origin.event, startedAt, endedAt: this.#around.clock.now() };
    return this.#around.record(db, {
      ...step,
      ...context,
      output: step.output ?? null,
      input: redactAll(this.#around.redact, input),
      reason,
      tokens,
      // A source may be a whole row, whose words do not belong in the journal.
      sources: sources?.map(asSource) ?? null,
    });
  }
}

function unwrap<T>(outcome: Outcome): T {
  if ("trouble" in outcome) throw new Failure(outcome.trouble);
  return outcome.value as T;
}
