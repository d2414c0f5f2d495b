import type { Amount } from "../../core/budget.ts";
import type { Account } from "./accounts.ts";

export interface Hold {
  accounts: Pick<Account, "name">[];
  cost: Amount;
}

export type Tried = { hold: Hold } | { crowded: string; turn: Promise<void> };

/** The reservations of calls that are under way in this process, and the calls that wait for their room. */
export class Holds {
  readonly #live = new Set<Hold>();
  readonly #totals = new Map<string, Amount>();
  readonly #waiting = new Map<string, (() => void)[]>();

  add(hold: Hold): void {
    this.#live.add(hold);
    this.#count(hold, 1);
  }

  release(hold: Hold): void {
    if (!this.#live.delete(hold)) return;
    this.#count(hold, -1);
    for (const { name } of hold.accounts) this.#wake(name);
  }

  /**
   * For an attempt that was not committed. It may have taken a place in a queue, where a turn would now be lost on it,
   * so all who wait try again.
   */
  undo(hold: Hold): void {
    this.release(hold);
    for (const wake of [...this.#waiting.values()].flat()) wake();
    this.#waiting.clear();
  }

  /** An account as it would stand if every call under way turned out free. */
  without(account: Account): Account {
    const { tokens = 0, micros = 0 } = this.#totals.get(account.name) ?? {};
    return { ...account, spent: { tokens: account.spent.tokens - tokens, micros: account.spent.micros - micros } };
  }

  /** Resolves when some room in that account has come free. */
  nextTurn(account: string): Promise<void> {
    return new Promise((wake) => this.#waiting.set(account, [...(this.#waiting.get(account) ?? []), wake]));
  }

  /** Repeats `attempt` until it holds or throws. A waiter that leaves a queue wakes the next, so none is left behind. */
  async acquire(attempt: () => Promise<Tried>): Promise<Hold> {
    let wokenFor: string | undefined;
    for (;;) {
      const tried = await attempt().catch((error) => {
        this.#wake(wokenFor);
        throw error;
      });
      if ("hold" in tried || tried.crowded !== wokenFor) this.#wake(wokenFor);
      if ("hold" in tried) return tried.hold;
      await tried.turn;
      wokenFor = tried.crowded;
    }
  }

  #wake(account = ""): void {
    const queue = this.#waiting.get(account);
    queue?.shift()?.();
    if (queue?.length === 0) this.#waiting.delete(account);
  }

  #count({ accounts, cost }: Hold, sign: 1 | -1): void {
    for (const { name } of accounts) {
      const { tokens = 0, micros = 0 } = this.#totals.get(name) ?? {};
      const total = { tokens: tokens + sign * cost.tokens, micros: micros + sign * cost.micros };
      if (total.tokens > 0) this.#totals.set(name, total);
      else this.#totals.delete(name);
    }
  }
}
