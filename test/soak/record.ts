import { EventEmitter } from "node:events";
import type { Room } from "../fakes/platform.ts";

/** One thing that somebody asked of the bot. */
export interface Job {
  /** Such as `question-telegram-7`. Everything that belongs to the job carries it. */
  tag: string;
  kind: string;
  room: Room;
  /** Where its ending belongs. */
  thread?: string;
  /** Says whether a post is its ending. */
  endsWith?(post): boolean;
  /** `performance.now()` when that was first seen. */
  endedAt?: number;
  /** What its people are waiting to see, until its story is over. */
  awaits?: string;
  approved?: boolean;
  purse?: Purse;
}

/** A budget that is there to be reached. A token costs a millionth of a dollar, so one number serves for both. */
export interface Purse {
  account: string;
  limit: number;
  billed: number;
  refusals: number;
}

export type SoakRecord = ReturnType<typeof newRecord>;

/** What is seen from outside the bot, as it happens. */
export function newRecord(seed: number) {
  const counts: Record<string, number> = {};
  return {
    seed,
    /** How many processes have been started. */
    life: 0,
    /** Once it is off, no job or fault begins. */
    storm: false,
    /** Announces the moments at which a kill may be waiting. A listener runs before whoever announces goes on. */
    moments: new EventEmitter(),
    jobs: new Map<string, Job>(),
    /** The tags of the jobs that had not ended at some kill. */
    interrupted: new Set<string>(),
    purses: [] as Purse[],
    /** Each request that the model got for a job. A later `phase` needs the results of the earlier ones. */
    calls: [] as { tag: string; name: string; phase: number; life: number; failed(): boolean; at: number }[],
    /** Each message that a platform took. With `unheard`, its response never reached the bot. */
    sends: [] as { post: string; chat: string; life: number; file: boolean; unheard: boolean }[],
    /** The tag of each payment that the bank made, and whether it had been approved by then. */
    payments: [] as { tag: string; approved: boolean }[],
    /** The end of each step that the journal had as done at some kill, by the step's key. */
    finished: new Map<string, number>(),
    counts,
    count(what: string) {
      counts[what] = (counts[what] ?? 0) + 1;
    },
  };
}

/** How often the model failed one of a job's calls three times in one life, after which the bot rightly gives up. */
export function outagesOf({ calls }: SoakRecord, tag: string) {
  const failed = calls.filter((call) => call.tag === tag && call.failed()).map(({ name, life }) => `${life} ${name}`);
  return failed.filter((one, at) => failed.slice(0, at).filter((other) => other === one).length % 3 === 2).length;
}
