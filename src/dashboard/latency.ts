import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import type { Db } from "../store/db.ts";
import { runs } from "../store/schema/runs.ts";

/** How long turns took from their message to their answer, shortest first. */
export async function turnTimes(db: Db, which: SQL | undefined): Promise<number[]> {
  const ms = sql<number>`${runs.endedAt} - ${runs.startedAt}`;
  const done = and(which, eq(runs.name, "turn"), eq(runs.status, "done"));
  return (await db.select({ ms }).from(runs).where(done).orderBy(ms)).map((turn) => turn.ms);
}

/** NaN if there are none. */
export const quantile = (sorted: number[], share: number): number =>
  sorted[Math.ceil(sorted.length * share) - 1] ?? Number.NaN;
