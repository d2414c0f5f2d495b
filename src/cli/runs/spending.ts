import { inArray } from "drizzle-orm";
import { chunked } from "../../core/lists.ts";
import type { Db } from "../../store/db.ts";
import { modelCalls } from "../../store/schema/model.ts";

type Attempt = typeof modelCalls.$inferSelect;

export interface Spent {
  tokens: number;
  /** Null if no call had a price. */
  micros: number | null;
  models: string[];
}

export async function attemptsFor(db: Db, events: string[]): Promise<Attempt[]> {
  const pages = chunked([...new Set(events)], 500).map((some) =>
    db.select().from(modelCalls).where(inArray(modelCalls.event, some)),
  );
  return (await Promise.all(pages)).flat();
}

export const spentOn = (attempts: Attempt[]): Spent => ({
  tokens: attempts.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0),
  micros: attempts.reduce<number | null>((sum, { micros }) => (micros === null ? sum : (sum ?? 0) + micros), null),
  models: [...new Set(attempts.map(({ model }) => model))],
});

/** A run pays for its children, whose ids begin with its own. */
export const spentByRun = (attempts: Attempt[], id: string): Spent =>
  spentOn(attempts.filter(({ run }) => run === id || run.startsWith(`${id}/`)));

export const dollarsOf = (micros: number | null): number | null => (micros === null ? null : micros / 1e6);
