import type { Trouble } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Origin } from "../core/origin.ts";
import type { Source } from "../core/source.ts";
import type { Db } from "../store/db.ts";

/** Durable work. Inputs, outputs and signals pass through JSON, the first time as on every replay. */
export interface Runs {
  /** Starting an id that exists does nothing. */
  start(name: string, input: unknown, options: StartOptions): Promise<void>;
  /** Kept until the run waits for `topic`. */
  signal(id: string, topic: string, value: unknown, tx?: Db): Promise<void>;
  /** Ends a run and its children, and aborts their steps. False if it had ended already. */
  cancel(id: string, tx?: Db): Promise<boolean>;
  /** Takes a failed run up again where it failed. False if it is not a failed run. */
  retry(id: string, tx?: Db): Promise<boolean>;
  /** The runs of a chat, or for a person, that have not ended, oldest first. `active` leaves out those that wait. */
  unfinished(whose: Whose, tx?: Db): Promise<Unfinished[]>;
  /** The events whose runs, since then, traced one of `items` among their sources. */
  eventsThatSaw(items: ReadonlySet<string>, since: number, tx: Db): Promise<string[]>;
  /** Ends the runs of some events, and deletes their records. Runs of a `LASTING` workflow go on. */
  erase(events: string[], tx: Db): Promise<void>;
}

/** Workflows whose inputs and results hold nobody's words, so that forgetting need not end them. */
export const LASTING = ["session", "retain", "forget"];

export interface Unfinished {
  id: string;
  name: string;
  origin: Origin;
  lane: string | null;
}

export type Whose = { chat: string } | { person: string; active?: true };

export interface Engine extends Runs {
  /** Takes up what was left unfinished, and from then on whatever is started. */
  begin(workflows: Record<string, Workflow>, onBadEnd: OnBadEnd): Promise<void>;
  /** Resolves once every run has ended or is waiting. */
  idle(): Promise<void>;
  /** Starts nothing more, and after `graceMs` abandons what is still running to the next start. */
  stop(graceMs: number): Promise<void>;
}

export interface StartOptions {
  id: string;
  origin: Origin;
  /** Runs of one lane go one at a time, in order. They must be short, so they may not wait or sleep. */
  lane?: string;
  /** The run exists only if this transaction commits. */
  tx?: Db;
}

/**
 * A workflow must be deterministic: after a restart it runs again from the top, and its finished steps return what
 * they returned before. A change to the order or names of its steps needs a new name.
 */
export type Workflow<Input = never> = (run: Run, input: Input) => Promise<unknown>;

export interface Run {
  readonly id: string;
  readonly origin: Origin;
  /** Steps match the journal by position and name, and neither nest nor overlap. A failed one throws a `Failure`. */
  step<T>(name: string, work: (step: Step) => Promise<T>, options?: StepOptions<T>): Promise<T>;
  /** One step for each item, started in order. Waits for all of them, whether they succeed or fail. */
  parallel<Item, T>(
    name: string,
    items: readonly Item[],
    work: (item: Item, step: Step) => Promise<T>,
    options?: StepOptions<T>,
  ): Promise<PromiseSettledResult<T>[]>;
  /** Starts a branch of several steps. */
  child<T>(name: string, input: unknown): Promise<{ result(): Promise<T> }>;
  /** The oldest unread signal on `topic`, or undefined at `deadline`. A waiting run holds no memory. */
  waitFor<T>(topic: string, deadline: number): Promise<T | undefined>;
  sleep(until: number): Promise<void>;
}

export interface StepOptions<T = unknown> {
  /** Further attempts, with backoff, after an error that is not a `Failure`. */
  retries?: number;
  /** For work that must not happen twice: if it is cut short, it fails as `interrupted` and does not run again. */
  once?: boolean;
  /**
   * What `samovar replay` does here. By default the recorded result stands, and a step that asked a model runs again
   * for the sake of its requests. A `skip` step never runs. A step whose result comes from the library, or that starts
   * a run, is a `redo`, and today's result is used. A function brings the recorded result up to date instead.
   */
  onReplay?: "skip" | "redo" | ((recorded: T) => Promise<T>);
}

export interface Step {
  /** The same each time this step runs. Use it to make the work idempotent. */
  readonly key: string;
  readonly run: { id: string; name: string };
  readonly origin: Origin;
  /** Aborts when the run is cancelled or the process stops. */
  readonly signal: AbortSignal;
  readonly log: Log;
  /** Adds to the step's record. Tokens, sources and calls add up; the other fields are replaced. */
  trace(fields: Trace): void;
  /** See `noted`. Work that belongs to no run has none. */
  note?<T>(name: string, read: () => Promise<T>): Promise<T>;
}

export interface Trace {
  input?: unknown;
  /** Why the step did what it did. */
  reason?: string;
  tokens?: number;
  sources?: Source[];
  /** What was asked of a model, and what came of it. */
  calls?: { messages: unknown[] }[];
}

/** Called in the transaction that ends a run badly, so that its chat can be told exactly once. */
export type OnBadEnd = (
  tx: Db,
  run: { id: string; name: string; origin: Origin },
  why: Trouble | "cancelled",
) => Promise<void>;

/** What one of several parallel steps gave, unless it failed. */
export const resultOf = <T>(settled: PromiseSettledResult<T> | undefined): T | undefined =>
  settled?.status === "fulfilled" ? settled.value : undefined;
