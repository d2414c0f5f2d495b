import { DAY } from "../../core/clock.ts";
import { instantAt, wallAt } from "../../core/time.ts";
/** With neither `cron` nor `every`, it fires once. */
export interface Timing {
  nextAt: number;
  /** Five fields, read on the clocks of `zone`. */
  cron?: string | null;
  /** Milliseconds. Whole days keep their time of day when the clocks change. */
  every?: number | null;
  zone: string;
}

/** The first instant after `after` for a cron line. Throws if the line is not valid. */
export async function nextByCron(cron: string, zone: string, after: number): Promise<number> {
  const { CronExpressionParser } = await import("cron-parser");
  // The parser only counts on the calendar. What a change of the clocks does is `instantAt`'s to say.
  const walls = CronExpressionParser.parse(cron, { currentDate: wallAt(after, zone), tz: "UTC" });
  for (;;) {
    const time = instantAt(walls.next().getTime(), zone);
    if (time > after) return time;
  }
}

/** The occurrence that follows `nextAt`. */
export async function following({ nextAt, cron, every, zone }: Timing): Promise<number | undefined> {
  if (cron) return nextByCron(cron, zone, nextAt);
  if (!every) return undefined;
  return every % DAY === 0 ? instantAt(wallAt(nextAt, zone) + every, zone) : nextAt + every;
}

const MOST_COUNTED = 1000;

/** The first occurrence after `now`, and how many there are from `nextAt` up to then. */
export async function beyond(timing: Timing, now: number): Promise<{ next?: number; covers: number }> {
  let [next, covers]: [number | undefined, number] = [timing.nextAt, 0];
  for (; next !== undefined && next <= now; covers++) {
    next = await following({ ...timing, nextAt: timing.cron && covers === MOST_COUNTED ? now : next });
  }
  return { next, covers };
}
