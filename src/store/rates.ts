import { type Clock, MINUTE } from "../core/clock.ts";
import type { Db } from "./db.ts";
import { readValue, writeValue } from "./values.ts";

interface Tally {
  until: number;
  count: number;
}

/** Counts a request under a name. Gives how many milliseconds remain of its minute if it is past `most`, and else 0. */
export function rates(db: Db, clock: Clock): (name: string, most: number) => Promise<number> {
  const known = new Map<string, Tally>();
  const oneMore = (before: Tally | undefined, now: number): Tally =>
    before && now < before.until ? { ...before, count: before.count + 1 } : { until: now + MINUTE, count: 1 };

  const shared = (name: string, now: number): Promise<Tally> =>
    db.atomically(async (tx) => {
      const tally = oneMore(JSON.parse((await readValue(tx, `rate ${name}`)) ?? "null") ?? undefined, now);
      await writeValue(tx, `rate ${name}`, JSON.stringify(tally));
      return tally;
    });

  return async (name, most) => {
    const now = clock.now();
    const own = oneMore(known.get(name), now);
    // Other workers can only add to the count, so a flood that this one knows of costs the database nothing.
    const tally = db.kind === "postgres" && own.count <= most ? await shared(name, now) : own;
    known.set(name, tally);
    return tally.count > most ? tally.until - now : 0;
  };
}
