import { Failure, type Trouble, troubleOf } from "../../core/errors.ts";
import type { Origin } from "../../core/origin.ts";
import type { Run, Step, StepOptions, Workflow } from "../port.ts";
import type { RunRecord, StepRecord } from "./record.ts";

/** Where today's code leaves the recorded order of steps. Nothing after that can be compared. */
export type Departure =
  { at: "step"; position: number; was?: string; now?: string } | { at: "end"; was?: Trouble; now?: Trouble };

/** What a rerun leaves to its owner. */
export interface Stage<Call> {
  /** Gives a step's result: the recorded one, or what `work` makes of the record. */
  play<T>(recorded: StepRecord<Call>, work: (step: Step) => Promise<T>, options: StepOptions<T>): Promise<T>;
  child(id: string, name: string, input: unknown): Promise<void>;
}

/** What a step gave, or throws what it threw. */
export function outputOf<T>({ status, output }: StepRecord<unknown>): T {
  if (status === "failed") throw new Failure(output as Trouble);
  return structuredClone(output ?? undefined) as T;
}

/** Takes a workflow through a record, one step at a time, and writes nothing. Undefined if it keeps to that record. */
export function rerun<Call>(
  workflow: Workflow,
  record: RunRecord<Call>,
  input: unknown,
  stage: Stage<Call>,
): Promise<Departure | undefined> {
  return new Promise((finish) => {
    const run = new Rerun(record, stage, finish);
    workflow(run, structuredClone(input) as never).then(
      () => finish(run.ended()),
      (error) => finish(run.ended(troubleOf(error))),
    );
  });
}

class Rerun<Call> implements Run {
  readonly id: string;
  readonly origin: Origin;
  readonly #record: RunRecord<Call>;
  readonly #stage: Stage<Call>;
  readonly #finish: (departure?: Departure) => void;
  /** The record of a run that was stopped, or is still going, simply breaks off. */
  readonly #isWhole: boolean;
  #position = 0;

  constructor(record: RunRecord<Call>, stage: Stage<Call>, finish: (departure?: Departure) => void) {
    this.id = record.id;
    this.origin = record.origin;
    this.#record = record;
    this.#stage = stage;
    this.#finish = finish;
    this.#isWhole = record.status === "done" || record.status === "failed";
  }

  async step<T>(name: string, work: (step: Step) => Promise<T>, options: StepOptions<T> = {}): Promise<T> {
    return this.#stage.play(await this.#next(name), work, options);
  }

  async parallel<Item, T>(
    name: string,
    items: readonly Item[],
    work: (item: Item, step: Step) => Promise<T>,
    options?: StepOptions<T>,
  ): Promise<PromiseSettledResult<T>[]> {
    const settled = [];
    for (const [index, item] of items.entries())
      settled.push(
        ...(await Promise.allSettled([this.step(`${name} ${index + 1}`, (step) => work(item, step), options)])),
      );
    return settled;
  }

  async child<T>(name: string, input: unknown): Promise<{ result(): Promise<T> }> {
    const id = `${this.id}/${this.#position}`;
    await this.#recorded(`start ${name}`);
    await this.#stage.child(id, name, input);
    return {
      result: async () => {
        const outcome = await this.waitFor<{ value: T; trouble?: Trouble }>(id);
        if (outcome?.trouble) throw new Failure(outcome.trouble);
        return outcome?.value as T;
      },
    };
  }

  waitFor<T>(topic: string): Promise<T | undefined> {
    return this.#recorded(`wait for ${topic}`);
  }

  sleep(): Promise<void> {
    return this.#recorded("wait for time");
  }

  ended(now?: Trouble): Departure | undefined {
    const was = this.#record.trouble ?? undefined;
    const left = this.#record.steps.find(({ position }) => position >= this.#position);
    if (left && !now) return { at: "step", position: left.position, was: left.name };
    return left || (this.#isWhole && was?.kind !== now?.kind) ? { at: "end", was, now } : undefined;
  }

  #recorded<T>(name: string): Promise<T> {
    return this.step<T>(name, () => Promise.reject(new Error("The engine's own steps never run.")), {
      onReplay: "skip",
    });
  }

  /** Where it does not fit, the workflow is left standing, since it could catch an error. */
  #next(name: string): Promise<StepRecord<Call>> {
    const position = this.#position++;
    const recorded = this.#record.steps.find((step) => step.position === position && step.status !== "started");
    if (recorded?.name === name) return Promise.resolve(recorded);
    this.#finish(recorded || this.#isWhole ? { at: "step", position, was: recorded?.name, now: name } : undefined);
    return new Promise(() => {});
  }
}
