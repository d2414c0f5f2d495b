import { sql } from "drizzle-orm";
import { DAY } from "../core/clock.ts";
import type { Db } from "../store/db.ts";
import { uses } from "../store/schema/knowledge.ts";

export type Temperature = "hot" | "warm" | "cool" | "frozen";

/** What a hit's score is multiplied by. */
export const WEIGHTS: Record<Temperature, number> = { hot: 1.2, warm: 1.1, cool: 1, frozen: 0.8 };

interface Aging {
  /** When it was said. */
  time: number;
  /** When it was stored or last confirmed. An import does not make old talk warm, but keeps it from freezing. */
  keptAt: number;
  use?: { count: number; lastAt: number } | null;
}

/** Each use starts its age anew, and slows its cooling. */
export function temperatureOf({ time, keptAt, use }: Aging, now: number): Temperature {
  const daysSince = (then: number): number =>
    (now - Math.max(then, use?.lastAt ?? 0)) / DAY / (1 + Math.log2(1 + (use?.count ?? 0)));
  if (daysSince(time) < 7) return "hot";
  if (daysSince(time) < 60) return "warm";
  return daysSince(Math.max(time, keptAt)) < 365 ? "cool" : "frozen";
}

export async function noteUse(db: Db, items: string[], now: number): Promise<void> {
  for (const item of items) {
    await db
      .insert(uses)
      .values({ item, count: 1, lastAt: now })
      .onConflictDoUpdate({ target: uses.item, set: { count: sql`${uses.count} + 1`, lastAt: now } });
  }
}
