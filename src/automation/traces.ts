import { setImmediate } from "node:timers/promises";
import { and, eq, gte, inArray, isNotNull, isNull, lt, notExists, or } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Services } from "../agents/services.ts";
import { chunked } from "../core/lists.ts";
import { traceId } from "../memory/control/erase.ts";
import { recordSources } from "../memory/sources.ts";
import type { Db } from "../store/db.ts";
import { runs, steps } from "../store/schema/runs.ts";

const BATCH = 100;
const MOST_SOURCES = 500;

/**
 * Deletes the runs and steps of every event whose runs all ended before then, and returns how many events that was.
 * An event's runs go together, since one that goes on, or is retried, builds on the others.
 */
export async function expireTraces(services: Pick<Services, "db" | "runs">, before: number): Promise<number> {
  for (let expired = 0; ; ) {
    const events = await services.db.atomically(async (tx) => {
      const over = await eventsOver(tx, before);
      await keepWhatTheySaw(tx, over);
      await services.runs.erase(over, tx);
      return over;
    });
    expired += events.length;
    if (events.length < BATCH) return expired;
    // Messages that have arrived meanwhile go first.
    await setImmediate();
  }
}

async function eventsOver(tx: Db, before: number): Promise<string[]> {
  const other = alias(runs, "other");
  const later = tx
    .select({ id: other.id })
    .from(other)
    .where(and(eq(other.event, runs.event), or(isNull(other.endedAt), gte(other.endedAt, before))));
  const over = await tx
    .selectDistinct({ event: runs.event })
    .from(runs)
    .where(and(lt(runs.startedAt, before), notExists(later)))
    .limit(BATCH);
  return over.map(({ event }) => event);
}

/** An event's replies and approvals outlive its trace, and forgetting finds them by the ids that its steps saw. */
async function keepWhatTheySaw(tx: Db, events: string[]): Promise<void> {
  const traced = await tx
    .select({ event: runs.event, sources: steps.sources, endedAt: steps.endedAt })
    .from(runs)
    .innerJoin(steps, eq(steps.run, runs.id))
    .where(and(inArray(runs.event, events), isNotNull(steps.sources)))
    .orderBy(steps.endedAt);
  for (const { event, sources, endedAt } of traced)
    for (const some of chunked(sources ?? [], MOST_SOURCES)) await recordSources(tx, traceId(event), some, endedAt);
}
