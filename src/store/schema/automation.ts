import type { Happening } from "../../core/happening.ts";
import { count, flag, index, json, primaryKey, table, text, time } from "../kit.ts";

export const schedules = table(
  "schedules",
  {
    id: text().primaryKey(),
    /** The chat where it was set and runs. "" for upkeep, which belongs to the installation. */
    scope: text().notNull(),
    thread: text().notNull(),
    creator: text().notNull(),
    skill: text().notNull(),
    args: text().notNull(),
    /** The colleague whom a reminder is for. */
    recipient: text(),
    /** With neither of these, it fires once. */
    cron: text(),
    every: time(),
    zone: text().notNull(),
    /** Null while it is paused. */
    nextAt: time(),
    /** When a paused one was next due. */
    pausedAt: time(),
    /** In a row. */
    failures: count().notNull().default(0),
    lastFailed: flag().notNull().default(false),
  },
  (row) => [index("schedules_by_time").on(row.nextAt), index("schedules_by_scope").on(row.scope)],
);

/** Each time that a schedule fired. After downtime one firing `covers` several occurrences, from `dueAt` on. */
export const occurrences = table(
  "occurrences",
  { schedule: text().notNull(), dueAt: time().notNull(), firedAt: time().notNull(), covers: count().notNull() },
  (row) => [primaryKey({ columns: [row.schedule, row.dueAt] })],
);

/** What has happened and has not yet been shown to the rules. It is written in the transaction of the thing itself. */
export const happenings = table("happenings", { id: text().primaryKey(), what: json<Happening>().notNull() });

/** Each time that a rule fired. `event` names the work that it set off, and `depth` counts the rules that led to it. */
export const firings = table(
  "firings",
  {
    event: text().primaryKey(),
    rule: text().notNull(),
    chat: text().notNull(),
    depth: count().notNull(),
    time: time().notNull(),
  },
  (row) => [index("firings_by_rule").on(row.rule, row.chat, row.time)],
);
