import type { Doubt, Ruling } from "../../core/approval.ts";
import type { Shaky } from "../../core/source.ts";
import { flag, index, json, oneOf, table, text, time } from "../kit.ts";

/** Every call that went to a person, and what came of it. */
export const approvals = table(
  "approvals",
  {
    id: text().primaryKey(),
    /** The run that waits for it. */
    run: text().notNull(),
    event: text().notNull(),
    chat: text().notNull(),
    thread: text().notNull(),
    asker: text().notNull(),
    askerName: text().notNull(),
    tool: text().notNull(),
    /** The exact arguments, or the held result, as the card shows them. */
    shown: text().notNull(),
    /** What the model said that it was for. */
    purpose: text().notNull(),
    doubt: json<Doubt>().notNull(),
    /** Facts in doubt that the work had been told. */
    shaky: json<Shaky[]>().notNull(),
    needsAdmin: flag().notNull(),
    /** The asker has had it shown to the admins, who may not be in its chat. */
    shared: flag().notNull().default(false),
    /** It counts towards its tool's rejection rate, which a question about an unknown outcome does not. */
    counted: flag().notNull(),
    /** Every message that shows it. */
    cards: json<{ key: string; chat: string }[]>().notNull(),
    status: oneOf<"pending" | Ruling>().notNull(),
    decidedBy: text(),
    askedAt: time().notNull(),
  },
  (row) => [index("approvals_by_run").on(row.run), index("approvals_by_status").on(row.status)],
);
