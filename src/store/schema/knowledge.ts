import type { Reply } from "../../core/reply.ts";
import { count, flag, index, json, oneOf, primaryKey, table, text, time } from "../kit.ts";

export const facts = table(
  "facts",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    text: text().notNull(),
    kind: oneOf<"decision" | "finding" | "pattern" | "constraint" | "preference">().notNull(),
    /** What it is about, in a word or two. May be "". */
    subject: text().notNull(),
    speaker: text().notNull(),
    speakerName: text().notNull(),
    /** The id of the message or command that it comes from, and that message's place and words. */
    source: text().notNull(),
    thread: text().notNull(),
    post: text(),
    quote: text().notNull(),
    confidence: oneOf<"high" | "medium" | "low">().notNull(),
    /** Read it through `statusOf`, which also looks at `until`. */
    status: oneOf<"current" | "verified" | "unverified" | "expired" | "superseded">().notNull(),
    /** It holds from when it was said, until this if an end is known. */
    time: time().notNull(),
    until: time(),
    /** When it was last audited or confirmed, or else stored. 0 for one that was in doubt from the start. */
    checkedAt: time().notNull(),
  },
  (row) => [
    index("facts_by_scope").on(row.scope, row.time),
    index("facts_by_speaker").on(row.speaker),
    index("facts_by_source").on(row.source),
  ],
);

/** Joins facts, notes, people and cases. A topic is `topic:` and its slug, so that a link outlives a note's versions. */
export const edges = table(
  "edges",
  {
    from: text().notNull(),
    type: oneOf<"about" | "supersedes" | "contradicts" | "causedBy" | "decidedIn">().notNull(),
    to: text().notNull(),
  },
  (row) => [primaryKey({ columns: [row.from, row.type, row.to] }), index("edges_by_target").on(row.to)],
);

/** The record of one outcome. */
export const cases = table(
  "cases",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    kind: oneOf<"postmortem" | "decision" | "sprint" | "task">().notNull(),
    /** What set it off: the problem, or the task. */
    trigger: text().notNull(),
    /** What else is recorded, by heading, in order. */
    details: json<Record<string, string>>().notNull(),
    /** A model wrote it after reading outside content. */
    outside: flag().notNull(),
    author: text().notNull(),
    authorName: text().notNull(),
    time: time().notNull(),
  },
  (row) => [index("cases_by_scope").on(row.scope)],
);

/** How often and how lately an item was cited, which keeps it warm. */
export const uses = table("uses", { item: text().primaryKey(), count: count().notNull(), lastAt: time().notNull() });

export const instructions = table(
  "instructions",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    author: text().notNull(),
    /** It holds for everyone in the chat, and not just for its author. */
    forAll: flag().notNull(),
    text: text().notNull(),
    time: time().notNull(),
  },
  (row) => [index("instructions_by_scope").on(row.scope)],
);

/** What stands in for a long session's talk, up to and including the message `upTo`. */
export const compactions = table(
  "compactions",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    session: text().notNull(),
    upTo: text().notNull(),
    decisions: json<string[]>().notNull(),
    openQuestions: json<string[]>().notNull(),
    outside: flag().notNull(),
  },
  (row) => [index("compactions_by_session").on(row.session, row.upTo)],
);

/** A person's own words from a session's compacted talk. No model ever rewrites them. */
export const constraints = table(
  "constraints",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    session: text().notNull(),
    message: text().notNull(),
    authorName: text().notNull(),
    text: text().notNull(),
  },
  (row) => [index("constraints_by_session").on(row.session)],
);

/** What nobody asked for, waiting in a person's inbox. */
export const notices = table(
  "notices",
  {
    id: text().primaryKey(),
    person: text().notNull(),
    scope: text().notNull(),
    /** A newer notice about the same thing replaces an older one. */
    about: text().notNull(),
    content: json<Reply>().notNull(),
    /** It has been in their daily message. */
    announced: flag().notNull().default(false),
    time: time().notNull(),
  },
  (row) => [index("notices_by_person").on(row.person), index("notices_by_subject").on(row.about)],
);

/** The place of each message that was forgotten, so that no import or fetch brings it back. */
export const tombstones = table("tombstones", { chat: text().notNull(), post: text().notNull() }, (row) => [
  primaryKey({ columns: [row.chat, row.post] }),
]);

/** A roundtable, sprint, goal or loop, for as long as people may act on it. It has the id of the run that began it. */
export const works = table(
  "works",
  {
    id: text().primaryKey(),
    scope: text().notNull(),
    kind: oneOf<"roundtable" | "sprint" | "goal" | "loop">().notNull(),
    asker: text().notNull(),
    title: text().notNull(),
    /** A roundtable is pending until people have adopted or rejected it. A blocked sprint waits for a person. */
    status: oneOf<"pending" | "working" | "blocked" | "done" | "failed">().notNull(),
    /** The run that is at it, or was last. */
    run: text().notNull(),
    record: json<unknown>(),
    time: time().notNull(),
  },
  (row) => [index("works_by_asker").on(row.asker, row.time), index("works_by_run").on(row.run)],
);
