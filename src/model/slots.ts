import { type Clock, SECOND } from "../core/clock.ts";

/** Background work queues as if it had come this much later: people go first, but not for ever. */
const BACKGROUND_DELAY = 30 * SECOND;

interface Slots {
  /** Rejects if `signal` aborts first. Otherwise the slot must be given back. */
  take(background: boolean, signal: AbortSignal): Promise<void>;
  giveBack(): void;
}

/** Limits how many calls are under way at once. */
export function slots(limit: number, clock: Clock): Slots {
  const queue: { rank: number; admit(): void }[] = [];
  let taken = 0;

  const wait = (rank: number, signal: AbortSignal): Promise<void> =>
    new Promise((resolve, reject) => {
      const leave = (): void => {
        queue.splice(queue.indexOf(waiter), 1);
        reject(signal.reason);
      };
      const waiter = {
        rank,
        admit(): void {
          signal.removeEventListener("abort", leave);
          resolve();
        },
      };
      signal.addEventListener("abort", leave, { once: true });
      queue.splice(queue.findLastIndex((other) => other.rank <= rank) + 1, 0, waiter);
    });

  return {
    async take(background, signal) {
      signal.throwIfAborted();
      if (taken < limit) taken++;
      else await wait(clock.now() + (background ? BACKGROUND_DELAY : 0), signal);
    },
    giveBack() {
      const next = queue.shift();
      if (next) next.admit();
      else taken--;
    },
  };
}
