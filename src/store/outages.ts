import Sqlite from "better-sqlite3";
import { backoff, type Clock, MINUTE, SECOND } from "../core/clock.ts";
import { SetupError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Outage } from "./db.ts";

type Fault = InstanceType<typeof Sqlite.SqliteError>;

/** An error that comes from the disk or from another process, and not from the query. */
export const isFault = (error: unknown): error is Fault =>
  error instanceof Sqlite.SqliteError && /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/.test(error.code);

export function unwritable(file: string, { code, message }: Fault): SetupError {
  const fix = code.startsWith("SQLITE_BUSY")
    ? "End the other program that is writing to it"
    : "Make room on its disk, and check that the disk can be written";
  return new SetupError(`The database ${file} cannot be written (${message}). ${fix}.`);
}

export interface Outlasting {
  clock: Clock;
  log: Log;
  /** `pause` is called before whoever made the failed write hears of it. */
  work: { pause(): void; resume(): Promise<void> };
}

/** An outage that comes back sooner than this counts as the same one, so that work is not begun again and again. */
const SETTLED_AFTER = 5 * MINUTE;

/**
 * From the first write that fails, none is made until a trial write succeeds. A small one might still fit, and record
 * as failed some work that only lacked room. So the database is left just as a kill would leave it.
 */
export class Outages {
  readonly #file: string;
  readonly #tryWriting: () => Promise<void>;
  readonly #closed = new AbortController();
  #outlasting: Outlasting | undefined;
  #current: Outage | undefined;
  #last = { endedAt: 0, tries: 0 };

  constructor(file: string, tryWriting: () => Promise<void>) {
    this.#file = file;
    this.#tryWriting = tryWriting;
  }

  get current(): Outage | undefined {
    return this.#current;
  }

  /** Until this is called, a failed write is only an error. */
  outlast(outlasting: Outlasting): void {
    this.#outlasting = outlasting;
  }

  close(): void {
    this.#closed.abort();
  }

  write<T>(action: () => T): T {
    if (this.#current) throw new SetupError(this.#current.message);
    try {
      return action();
    } catch (fault) {
      if (!isFault(fault)) throw fault;
      const error = unwritable(this.#file, fault);
      if (this.#outlasting) this.#begin(error.message, this.#outlasting);
      throw error;
    }
  }

  #begin(message: string, outlasting: Outlasting): void {
    this.#current = { message, over: new Promise((end) => void this.#waitOut(outlasting, end)) };
    outlasting.work.pause();
    outlasting.log.error({}, `${message} Until then, nothing is acknowledged and work waits`);
  }

  async #waitOut({ clock, log, work }: Outlasting, end: () => void): Promise<void> {
    let tries = clock.now() - this.#last.endedAt < SETTLED_AFTER ? this.#last.tries : 0;
    for (let written = false; !written; ) {
      await clock.sleep(backoff(++tries, SECOND / 4, 15 * SECOND), this.#closed.signal);
      if (this.#closed.signal.aborted) return;
      written = await this.#tryWriting().then(
        () => true,
        () => false,
      );
    }
    this.#last = { endedAt: clock.now(), tries };
    this.#current = undefined;
    log.info({}, "The database can be written again, and work goes on");
    end();
    // If that begins another outage, the end of that one resumes the work.
    await work.resume().catch((error) => this.#current ?? Promise.reject(error));
  }
}
