import { flag, index, json, oneOf, table, text, time } from "../kit.ts";

/** Every text that a skill has had, and those that were proposed for it. */
export const skillVersions = table(
  "skill_versions",
  {
    id: text().primaryKey(),
    skill: text().notNull(),
    /** The chat where it was learned. "" for the text of a file, which holds everywhere. */
    scope: text().notNull(),
    /** A whole `SKILL.md`. Null takes back what was learned, so that the file holds again if there is one. */
    text: text(),
    /** A shown draft is one that its author has had put before the admins, who may not be in its chat. */
    status: oneOf<"draft" | "shown" | "live">().notNull(),
    author: text().notNull(),
    authorName: text().notNull(),
    time: time().notNull(),
  },
  (row) => [index("skill_versions_by_skill").on(row.skill, row.time), index("skill_versions_by_scope").on(row.scope)],
);

/** Each run of a skill that came to an end, by the event that asked for it. */
export const skillRuns = table(
  "skill_runs",
  { event: text().primaryKey(), skill: text().notNull(), chat: text().notNull() },
  (row) => [index("skill_runs_by_skill").on(row.skill, row.chat)],
);

/** One thing that went wrong in one run of a skill. */
export const failures = table(
  "failures",
  {
    id: text().primaryKey(),
    skill: text().notNull(),
    scope: text().notNull(),
    /** That of the run. */
    event: text().notNull(),
    by: oneOf<"critic" | "reviewer" | "approval" | "thumbs" | "correction">().notNull(),
    /** Failures are alike if they share this. Null until a model has read a correction. */
    kind: text(),
    text: text().notNull(),
    severe: flag().notNull(),
    /** The lesson that was drawn from it, or that it broke. */
    lesson: text(),
    time: time().notNull(),
  },
  (row) => [index("failures_by_kind").on(row.skill, row.kind), index("failures_by_event").on(row.event)],
);

export const lessons = table(
  "lessons",
  {
    id: text().primaryKey(),
    skill: text().notNull(),
    scope: text().notNull(),
    text: text().notNull(),
    /** The kinds of failure that it is meant to end. */
    kinds: json<string[]>().notNull(),
    status: oneOf<"proposed" | "trial" | "verified" | "rejected" | "merged" | "rolledBack">().notNull(),
    /** The lessons whose place it takes. */
    replaces: json<string[]>().notNull(),
    /** The events of the runs that it has come through on trial with no failure. */
    cleanRuns: json<string[]>().notNull(),
    /** Its failure has come back, and nobody has said what to do about that. */
    relapsed: flag().notNull(),
    /** When it was proposed, and from its approval on, when that was. */
    time: time().notNull(),
  },
  (row) => [index("lessons_by_skill").on(row.skill, row.status)],
);
