import { asc, eq } from "drizzle-orm";
import type { Db } from "../../store/db.ts";
import { runs, steps } from "../../store/schema/runs.ts";
import { apartFromNotes, type Notes } from "../notes.ts";

export type StepRecord<Call> = typeof steps.$inferSelect & Notes<Call>;

/** All that is known of a run. It is plain JSON, so it can be kept when its trace is not. */
export type RunRecord<Call> = typeof runs.$inferSelect & { steps: StepRecord<Call>[] };

/** Every run that an event caused, oldest first. */
export async function recordsOf<Call>(db: Db, event: string): Promise<RunRecord<Call>[]> {
  const records = [];
  // A run's steps are read after it, so one that had ended has them all.
  for (const run of await db.select().from(runs).where(eq(runs.event, event)).orderBy(asc(runs.startedAt))) {
    const rows = await db.select().from(steps).where(eq(steps.run, run.id)).orderBy(asc(steps.position));
    records.push({ ...run, steps: rows.map((step) => ({ ...step, ...apartFromNotes<Call>(step.input) })) });
  }
  return records;
}
