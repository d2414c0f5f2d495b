import type { Reply } from "../../core/reply.ts";
import { count, flag, index, json, oneOf, primaryKey, table, text, uniqueIndex } from "../kit.ts";

/** What each of the bot's messages should say. The sender makes the platform match. */
export const replies = table(
  "replies",
  {
    id: text().primaryKey(),
    key: text().notNull(),
    event: text().notNull(),
    chat: text().notNull(),
    thread: text().notNull(),
    replyTo: text(),
    content: json<Reply>().notNull(),
    /** Unfinished: sent at the channel's pace, and replaced by whatever comes next under the same key. */
    draft: flag().notNull(),
    version: count().notNull(),
    status: oneOf<"pending" | "sent" | "refused">().notNull(),
    filesSent: count().notNull().default(0),
  },
  (row) => [
    uniqueIndex("replies_by_key").on(row.key),
    index("replies_by_status").on(row.status, row.chat),
    index("replies_by_event").on(row.event),
    index("replies_by_thread").on(row.chat, row.thread, row.id),
  ],
);

/** The platform's messages that show a reply, one for each page. */
export const posts = table(
  "posts",
  {
    reply: text().notNull(),
    page: count().notNull(),
    chat: text().notNull(),
    post: text().notNull(),
    /** Of the page as last sent. */
    digest: text().notNull(),
  },
  (row) => [primaryKey({ columns: [row.reply, row.page] }), index("posts_by_post").on(row.chat, row.post)],
);
