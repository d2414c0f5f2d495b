import { count, flag, index, oneOf, table, text, time } from "../kit.ts";

/** One row for each attempt to call a model, whatever came of it. */
export const modelCalls = table(
  "model_calls",
  {
    id: text().primaryKey(),
    event: text().notNull(),
    run: text().notNull(),
    workflow: text().notNull(),
    skill: text(),
    step: text().notNull(),
    chat: text().notNull(),
    person: text(),
    background: flag().notNull(),
    model: text().notNull(),
    outcome: oneOf<"pending" | "answered" | "failed" | "lost">().notNull(),
    inputTokens: count().notNull(),
    cachedTokens: count().notNull(),
    outputTokens: count().notNull(),
    /** Millionths of a US dollar. Null where the price is not known. */
    micros: count(),
    /** The provider reported no usage, so the counts are ours. */
    estimated: flag().notNull(),
    startedAt: time().notNull(),
    endedAt: time(),
  },
  (row) => [index("model_calls_by_event").on(row.event), index("model_calls_by_time").on(row.startedAt)],
);
