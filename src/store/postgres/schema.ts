import { blob } from "drizzle-orm/sqlite-core";
import { count, table, text, time } from "../kit.ts";

/** The files of runs' workspaces, so that a run can go on at any worker. */
export const workspaceFiles = table("workspace_files", {
  /** A workspace and its copies share this. */
  family: text().notNull(),
  workspace: text().notNull(),
  path: text().notNull(),
  /** New with each write. */
  version: text().notNull(),
  mode: count().notNull(),
  content: blob({ mode: "buffer" }).notNull(),
  time: time().notNull(),
});

/** Which items hold which token. */
export const postings = table("search_words", { token: text().notNull(), key: count().notNull() });
