import type { Language } from "../../core/words/catalogue.ts";
import { count, flag, index, json, oneOf, primaryKey, table, text, time } from "../kit.ts";

export const people = table(
  "people",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    handle: text(),
    /** `none` may still use the bot as a member of an enabled group. */
    role: oneOf<"operator" | "owner" | "admin" | "approved" | "none" | "waiting" | "rejected" | "blocked">().notNull(),
    /** An owner by SAMOVAR_OWNERS, who stops being one when taken off it. */
    listed: flag().notNull().default(false),
    is: oneOf<"person" | "guest" | "bot" | "agent" | "anonymous" | "operator">().notNull(),
    language: oneOf<Language>(),
    timeZone: text(),
    platformLanguage: text(),
    platformTimeZone: text(),
    /** The same person's account on the other platform. */
    linked: text(),
    /** They had everything of theirs forgotten then, and no import may bring back what they said before. */
    forgottenAt: time(),
  },
  (row) => [index("people_by_role").on(row.role)],
);

export const chats = table(
  "chats",
  {
    id: text().primaryKey(),
    type: oneOf<"private" | "group">().notNull(),
    title: text().notNull(),
    /** An `imported` chat has a past, but the bot has never been enabled in it. */
    status: oneOf<"enabled" | "blocked" | "removed" | "imported">().notNull(),
    enabledAt: time().notNull(),
    /** Matters for groups only. */
    kind: oneOf<"open" | "private" | "guest">().notNull().default("guest"),
    exposed: flag().notNull().default(false),
    /** Who enabled the group or last chose its kind. */
    admin: text(),
    muted: flag().notNull().default(false),
    wakeMode: oneOf<"mentions" | "normal" | "attentive">().notNull().default("normal"),
    keywords: json<string[]>().notNull().default([]),
    learnsFrom: oneOf<"everything" | "addressed" | "nothing">().notNull().default("everything"),
    /** Talk is deleted after this many days. Null keeps it. */
    retentionDays: count(),
    language: oneOf<Language>(),
    timeZone: text(),
  },
  (row) => [index("chats_by_kind").on(row.kind)],
);

/** The present id of a chat that had another, for work that began under the old one. */
export const movedChats = table("moved_chats", { from: text().primaryKey(), to: text().notNull() });

/** Who has been seen in which group, and what the platform last said about it. */
export const members = table(
  "members",
  {
    person: text().notNull(),
    chat: text().notNull(),
    present: flag().notNull(),
    /** 0 until the platform has been asked. */
    checkedAt: time().notNull(),
  },
  (row) => [primaryKey({ columns: [row.person, row.chat] }), index("members_by_chat").on(row.chat)],
);

/** Small named values: the pairing code, and each channel's cursors. */
export const values = table("named_values", { name: text().primaryKey(), value: text().notNull() });

/** A button has asked a person for words. Their next message in that place goes to `command`. */
export const expectations = table("expectations", {
  /** The person, the chat and the thread. */
  who: text().primaryKey(),
  command: text().notNull(),
  /** The id of what the words are about. */
  subject: text().notNull(),
  since: time().notNull(),
});
