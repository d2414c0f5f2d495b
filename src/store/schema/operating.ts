import { json, oneOf, table, text, time } from "../kit.ts";

/** One-time links to the dashboard, and the visits that they have opened. */
export const signIns = table("sign_ins", {
  /** Of the secret, which only the link or the cookie holds. */
  digest: text().primaryKey(),
  kind: oneOf<"link" | "visit">().notNull(),
  person: text().notNull(),
  expiresAt: time().notNull(),
});

/** A run that was kept as a test. It holds people's words, and so has a scope and sources like anything derived. */
export const evals = table("evals", {
  id: text().primaryKey(),
  scope: text().notNull(),
  name: text().notNull(),
  content: json<unknown>().notNull(),
  time: time().notNull(),
});
