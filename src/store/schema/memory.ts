import type { Attachment } from "../../core/event.ts";
import { flag, index, json, oneOf, primaryKey, table, text, time, uniqueIndex } from "../kit.ts";

/** What was said, in the order of `id`. A message's scope is its chat. */
export const messages = table(
  "messages",
  {
    id: text().primaryKey(),
    chat: text().notNull(),
    thread: text().notNull(),
    post: text(),
    /** Null for the bot's own answers. */
    author: text(),
    authorName: text().notNull(),
    text: text().notNull(),
    forwardedFrom: text(),
    attachments: json<Attachment[] | null>(),
    /** What the attachments turned out to say, once a turn has read them. */
    extract: text(),
    album: text(),
    /** A forward, another bot's message, or an answer that drew on outside content. */
    outside: flag().notNull(),
    /** It woke the bot, or is the bot's answer. */
    addressed: flag().notNull(),
    /** It has been read for facts. */
    distilled: flag().notNull().default(false),
    time: time().notNull(),
    storedAt: time().notNull(),
  },
  (row) => [
    index("messages_by_chat").on(row.chat, row.id),
    index("messages_by_thread").on(row.chat, row.thread, row.id),
    uniqueIndex("messages_by_post").on(row.chat, row.post),
  ],
);

/** What a derived item was made from, by scope. Only a reader who holds all of its scopes may read the item. */
export const sources = table(
  "sources",
  { item: text().notNull(), scope: text().notNull(), ids: json<string[]>().notNull(), time: time().notNull() },
  (row) => [primaryKey({ columns: [row.item, row.scope] }), index("sources_by_time").on(row.time)],
);

export const profileEntries = table(
  "profile_entries",
  {
    id: text().primaryKey(),
    person: text().notNull(),
    scope: text().notNull(),
    /** "" for a free line. */
    field: text().notNull(),
    value: text().notNull(),
    time: time().notNull(),
  },
  (row) => [index("profile_entries_by_person").on(row.person)],
);

/** Every version of every topic note. */
export const notes = table(
  "notes",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    topic: text().notNull(),
    /** The topic, folded for comparison. */
    slug: text().notNull(),
    text: text().notNull(),
    /** Null for a note that the bot keeps from facts. */
    author: text(),
    authorName: text().notNull(),
    current: flag().notNull(),
    time: time().notNull(),
  },
  (row) => [index("notes_by_topic").on(row.current, row.slug)],
);

export const sessions = table(
  "sessions",
  {
    id: text().primaryKey(),
    chat: text().notNull(),
    thread: text().notNull(),
    /** The thread again, or "" if the thread branches off the main line. Sessions of one line follow each other. */
    line: text().notNull(),
    /** Who began it. */
    person: text().notNull(),
    firstMessage: text().notNull(),
    lastAt: time().notNull(),
    /** The id of the `/new` that stopped it. */
    until: text(),
    status: oneOf<"open" | "stopped" | "closed">().notNull(),
  },
  (row) => [
    index("sessions_by_thread").on(row.chat, row.thread, row.status),
    index("sessions_by_line").on(row.chat, row.line, row.status),
  ],
);

/** Where `/new` was last said in a thread. Talk before it stays out of the context. */
export const freshStarts = table(
  "fresh_starts",
  { chat: text().notNull(), thread: text().notNull(), after: text().notNull() },
  (row) => [primaryKey({ columns: [row.chat, row.thread] })],
);

/** A log has the id of its session. */
export const sessionLogs = table(
  "session_logs",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    summary: text().notNull(),
    decisions: json<string[]>().notNull(),
    openQuestions: json<string[]>().notNull(),
    /** Its talk held outside content, which may speak through it and through its next steps. */
    outside: flag().notNull(),
    time: time().notNull(),
  },
  (row) => [index("session_logs_by_scope").on(row.scope, row.id)],
);

export const nextSteps = table(
  "next_steps",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    line: text().notNull(),
    session: text().notNull(),
    text: text().notNull(),
    ownerName: text(),
    owner: text(),
    due: time().notNull(),
    outside: flag().notNull(),
    /** Its owner has seen it in their inbox. */
    read: flag().notNull().default(false),
    done: flag().notNull().default(false),
    nudged: flag().notNull().default(false),
    time: time().notNull(),
  },
  (row) => [
    index("next_steps_by_scope").on(row.scope, row.done),
    index("next_steps_by_owner").on(row.owner, row.done),
    index("next_steps_by_session").on(row.session),
  ],
);
