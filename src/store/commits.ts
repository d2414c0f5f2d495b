import { setImmediate } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import type { Outages } from "./outages.ts";
import type { Statements } from "./statements.ts";

/** This many commits in one turn of the event loop are made at once. A question takes three to reach the model. */
const UNGATHERED = 3;

interface Transaction {
  /** Does the work, and returns the way to hand over its result. */
  run(): Promise<() => void>;
  fail(error: unknown): void;
}

/**
 * Gives out the one connection. A commit costs more than most transactions do, so under load they wait for the
 * event loop to come round, and share one. Each still succeeds or fails alone, and nobody sees or hears of it before
 * the commit.
 */
export class Commits {
  readonly #sqlite: Sqlite.Database;
  readonly #write: (command: string) => void;
  readonly #waiting: Transaction[] = [];
  #actions: (() => void)[] = [];
  /** Set while the connection is in a transaction. */
  #busy: Promise<void> | undefined;
  #draining: Promise<void> | undefined;
  #nextTurn: Promise<void> | undefined;
  #inThisTurn = 0;

  constructor(sqlite: Sqlite.Database, statement: Statements, outages: Outages) {
    this.#sqlite = sqlite;
    this.#write = (command) => outages.write(() => statement(command).run());
  }

  atomically<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      this.#waiting.push({ run: () => work().then((result) => () => resolve(result)), fail });
      this.#draining ??= this.#drain();
    });
  }

  /** For the transaction that is running. */
  afterCommit(action: () => void): void {
    this.#actions.push(action);
  }

  /** Does something at once, or as soon as the connection is in no transaction. */
  async between<T>(action: () => T): Promise<T> {
    while (this.#busy) await this.#busy;
    return action();
  }

  /** Resolves when every transaction that was asked for has ended. */
  async idle(): Promise<void> {
    while (this.#draining) await this.#draining;
  }

  async #drain(): Promise<void> {
    do {
      await this.#gather();
      this.#busy = this.#commit(this.#waiting.splice(0)).finally(() => {
        this.#busy = undefined;
      });
      await this.#busy;
    } while (this.#waiting.length > 0);
    this.#draining = undefined;
  }

  /** Waits for company, unless there has been so little to commit that none is likely. */
  async #gather(): Promise<void> {
    this.#nextTurn ??= setImmediate().then(() => {
      this.#nextTurn = undefined;
      this.#inThisTurn = 0;
    });
    if (++this.#inThisTurn > UNGATHERED) await this.#nextTurn;
  }

  async #commit(group: Transaction[]): Promise<void> {
    try {
      this.#write("BEGIN IMMEDIATE");
      const endings = [];
      for (const one of group) endings.push(await (group.length > 1 ? this.#apart(one) : this.#run(one)));
      this.#write("COMMIT");
      for (const end of endings) end();
    } catch (error) {
      for (const one of group) one.fail(error);
    } finally {
      if (this.#sqlite.inTransaction) this.#sqlite.exec("ROLLBACK");
    }
  }

  /** Returns what to do once it is committed. */
  async #run({ run, fail }: Transaction): Promise<() => void> {
    const actions: (() => void)[] = [];
    this.#actions = actions;
    const handOver = await run();
    return () => {
      try {
        for (const action of actions) action();
        handOver();
      } catch (error) {
        fail(error);
      }
    };
  }

  /** An outage fails the whole group, since even undoing is then refused. */
  async #apart(one: Transaction): Promise<() => void> {
    this.#write("SAVEPOINT one");
    const end = await this.#run(one).catch((error) => {
      // After some faults SQLite has rolled everything back by itself.
      if (!this.#sqlite.inTransaction) throw error;
      this.#write("ROLLBACK TO one");
      return () => one.fail(error);
    });
    this.#write("RELEASE one");
    return end;
  }
}
