import type { Event } from "../../core/event.ts";
import type { WakeReason } from "../../core/wake.ts";
import { index, oneOf, table, text, time, uniqueIndex } from "../kit.ts";

/** Every accepted event, and why it did or did not wake the bot. What was said is in `messages`. */
export const events = table(
  "events",
  {
    id: text().primaryKey(),
    key: text().notNull(),
    type: oneOf<Event["type"] | "schedule" | "rule">().notNull(),
    chat: text().notNull(),
    /** The thread where an answer belongs. Here and in every table, "" is the main line. */
    thread: text().notNull(),
    post: text(),
    person: text(),
    reason: oneOf<WakeReason>(),
    receivedAt: time().notNull(),
  },
  (row) => [
    uniqueIndex("events_by_key").on(row.key),
    index("events_by_thread").on(row.chat, row.thread, row.id),
    index("events_by_post").on(row.chat, row.post),
    index("events_by_reason").on(row.chat, row.reason, row.receivedAt),
  ],
);
