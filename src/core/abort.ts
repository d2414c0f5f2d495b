import { once } from "node:events";

export const untilAborted = async (signal: AbortSignal): Promise<unknown> => signal.aborted || once(signal, "abort");

/** Stops waiting when `signal` aborts, and throws its reason. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
