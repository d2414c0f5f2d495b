import type { Trouble } from "../../core/errors.ts";
import type { Origin } from "../../core/origin.ts";
import type { Source } from "../../core/source.ts";
import { count, index, json, oneOf, primaryKey, table, text, time } from "../kit.ts";

export const runs = table(
  "runs",
  {
    id: text().primaryKey(),
    /** Sorts runs in the order they were started. */
    order: text().notNull(),
    name: text().notNull(),
    input: json<unknown>(),
    origin: json<Origin>().notNull(),
    event: text().notNull(),
    chat: text().notNull(),
    person: text(),
    lane: text(),
    parent: text(),
    status: oneOf<"active" | "waiting" | "done" | "failed" | "cancelled">().notNull(),
    awaits: text(),
    wakeAt: time(),
    trouble: json<Trouble | null>(),
    /** The position from which a retry runs failed steps again. */
    failedAt: count(),
    startedAt: time().notNull(),
    endedAt: time(),
  },
  (row) => [
    index("runs_by_status").on(row.status, row.wakeAt),
    index("runs_by_chat").on(row.chat, row.status),
    index("runs_by_person").on(row.person, row.status),
    index("runs_by_event").on(row.event),
    index("runs_by_time").on(row.startedAt),
  ],
);

/** The journal that a run resumes from, and its trace. */
export const steps = table(
  "steps",
  {
    run: text().notNull(),
    position: count().notNull(),
    event: text().notNull(),
    name: text().notNull(),
    status: oneOf<"started" | "done" | "failed">().notNull(),
    input: json<unknown>(),
    /** A failed step's output is its `Trouble`. */
    output: json<unknown>(),
    reason: text(),
    tokens: count().notNull(),
    sources: json<Source[] | null>(),
    startedAt: time().notNull(),
    endedAt: time().notNull(),
  },
  (row) => [primaryKey({ columns: [row.run, row.position] }), index("steps_by_time").on(row.endedAt)],
);

export const signals = table(
  "signals",
  { id: text().primaryKey(), run: text().notNull(), topic: text().notNull(), value: json<unknown>() },
  (row) => [index("signals_by_run").on(row.run, row.topic)],
);
