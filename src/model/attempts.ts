import { backoff, type Clock, SECOND } from "../core/clock.ts";
import { Failure, type Trouble } from "../core/errors.ts";
import type { Step } from "../runs/port.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault } from "./fault.ts";
import type { Ledger } from "./ledger.ts";
import type { ModelSettings } from "./settings.ts";
import { slots } from "./slots.ts";
import type { Usage } from "./usage.ts";

const ATTEMPTS = 3;
const FIRST_WAIT = SECOND / 2;
const LONGEST_WAIT = 20 * SECOND;

/** One request to one endpoint. */
export interface Attempt<T> {
  /** For the trace. */
  input: unknown;
  worstCase: Usage;
  /** Throws a `Fault` if the provider fails, or a `Failure` if this endpoint will never take the request. */
  send(signal: AbortSignal): Promise<T>;
  /** What it has cost, whether or not `send` succeeded. */
  spent(): Usage;
}

type Plan<T> = (endpoint: Endpoint) => Attempt<T>;

/** Tries each endpoint in turn, with retries. If none answers, fails with the trouble of the first. */
export type Ask = <T>(plan: Plan<T>) => Promise<T>;

/** Every request to a model passes through here: it takes a slot, is reserved, sent under a deadline, and settled. */
export function attempts(
  settings: ModelSettings,
  calls: Ledger,
  clock: Clock,
): (step: Step, endpoints: Endpoint[], mostTries?: number) => Ask {
  const places = slots(settings.concurrency, clock);

  async function withDeadline<T>(attempt: Attempt<T>, stopped: AbortSignal): Promise<T> {
    stopped.throwIfAborted();
    const request = new AbortController();
    const timer = new AbortController();
    const hangUp = (): void => request.abort();
    stopped.addEventListener("abort", hangUp);
    void clock.sleep(settings.timeoutMs, timer.signal).then(() => timer.signal.aborted || hangUp());
    try {
      return await attempt.send(request.signal);
    } catch (error) {
      stopped.throwIfAborted();
      throw request.signal.aborted ? new Fault(`no whole answer in ${settings.timeoutMs / SECOND} s`) : error;
    } finally {
      timer.abort();
      stopped.removeEventListener("abort", hangUp);
    }
  }

  async function recorded<T>(step: Step, endpoint: Endpoint, attempt: Attempt<T>): Promise<T> {
    const reservation = await calls.reserve(step, endpoint, attempt.worstCase);
    let outcome: "answered" | "failed" = "failed";
    try {
      const result = await withDeadline(attempt, step.signal);
      outcome = "answered";
      return result;
    } finally {
      const usage = attempt.spent();
      step.trace({ input: attempt.input, tokens: usage.inputTokens + usage.outputTokens });
      await reservation.settle(outcome, usage);
    }
  }

  async function inSlot<T>(step: Step, work: () => Promise<T>): Promise<T> {
    await places.take(step.origin.background ?? false, step.signal);
    try {
      return await work();
    } finally {
      places.giveBack();
    }
  }

  async function withRetries<T>(step: Step, endpoint: Endpoint, plan: Plan<T>, mostTries: number): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await inSlot(step, () => recorded(step, endpoint, plan(endpoint)));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        const trouble = error.troubleOf(settings.secrets);
        step.log.warn({ model: endpoint.label, attempt: tries, ...trouble }, "A model call failed");
        if (!error.transient || tries === mostTries) throw new Failure(trouble);
        const asked = Math.min(error.waitMs(clock.now()), LONGEST_WAIT);
        await clock.sleep(Math.max(asked, backoff(tries, FIRST_WAIT, LONGEST_WAIT)), step.signal);
      }
    }
  }

  return (step, endpoints, mostTries = ATTEMPTS) =>
    async (plan) => {
      let first: Trouble | undefined;
      for (const endpoint of endpoints) {
        try {
          return await withRetries(step, endpoint, plan, mostTries);
        } catch (error) {
          if (!(error instanceof Failure) || step.signal.aborted) throw error;
          first ??= error.trouble;
        }
      }
      throw new Failure(first ?? { kind: "noModel" });
    };
}
