import { count, table, text } from "../kit.ts";

/** What has been spent or is reserved, kept as a running total so that a check costs the same on any day. */
export const accounts = table("accounts", {
  /** Such as `2026-03-09 person telegram:42`. */
  name: text().primaryKey(),
  tokens: count().notNull(),
  /** Millionths of a US dollar. */
  micros: count().notNull(),
  /** How often an owner has added the limit again. */
  raises: count().notNull().default(0),
});

/** Limits that an owner has set. Null keeps the default. */
export const limits = table("limits", {
  /** A kind of budget, or one person's or chat's: `person`, `chat telegram:-1001`. */
  name: text().primaryKey(),
  tokens: count(),
  micros: count(),
});
