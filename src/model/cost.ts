import { and, eq, notInArray } from "drizzle-orm";
import { LASTING } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import { modelCalls } from "../store/schema/model.ts";
export interface Cost {
  calls: number;
  input: number;
  cached: number;
  output: number;
  /** Null if no call had a price. */
  micros: number | null;
  models: string[];
}

/** What has been spent on an event. A session's log is filed under its first event, but is no part of that work. */
export async function costOf(db: Db, event: string): Promise<Cost> {
  const calls = await db
    .select()
    .from(modelCalls)
    .where(and(eq(modelCalls.event, event), notInArray(modelCalls.workflow, LASTING)));
  const sum = (field: "inputTokens" | "cachedTokens" | "outputTokens" | "micros"): number =>
    calls.reduce((total, call) => total + (call[field] ?? 0), 0);
  return {
    calls: calls.length,
    input: sum("inputTokens"),
    cached: sum("cachedTokens"),
    output: sum("outputTokens"),
    micros: calls.some(({ micros }) => micros !== null) ? sum("micros") : null,
    models: [...new Set(calls.map((call) => call.model))],
  };
}
