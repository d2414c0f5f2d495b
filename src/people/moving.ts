import { and, eq, sql } from "drizzle-orm";
import type { ChatId } from "../core/ids.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { firings, schedules } from "../store/schema/automation.ts";
import { limits } from "../store/schema/budgets.ts";
import { events } from "../store/schema/events.ts";
import * as knowledge from "../store/schema/knowledge.ts";
import { failures, lessons, skillRuns, skillVersions } from "../store/schema/learning.ts";
import * as memory from "../store/schema/memory.ts";
import { modelCalls } from "../store/schema/model.ts";
import { evals } from "../store/schema/operating.ts";
import { posts, replies } from "../store/schema/outbox.ts";
import { chats, members, movedChats } from "../store/schema/people.ts";
import { runs } from "../store/schema/runs.ts";
import { shelves } from "../store/schema/search.ts";
import { approvals } from "../store/schema/tools.ts";
import { findChat } from "./directory.ts";

const movedTo = prepared((db) =>
  db
    .select({ to: movedChats.to })
    .from(movedChats)
    .where(eq(movedChats.from, arg("chat"))),
);

/** The id that a chat has now. */
export const presentId = async (db: Db, chat: ChatId): Promise<ChatId> => (await movedTo(db).get({ chat }))?.to ?? chat;

/** Every table that files rows under a chat. A test holds these lists to the schema. */
export const BY_CHAT = [
  approvals,
  events,
  members,
  memory.messages,
  memory.sessions,
  memory.freshStarts,
  knowledge.tombstones,
  firings,
  skillRuns,
  modelCalls,
  replies,
  runs,
];
export const BY_SCOPE = [
  memory.sources,
  memory.profileEntries,
  memory.notes,
  memory.sessionLogs,
  memory.nextSteps,
  knowledge.facts,
  knowledge.cases,
  knowledge.instructions,
  knowledge.compactions,
  knowledge.constraints,
  knowledge.notices,
  knowledge.works,
  schedules,
  skillVersions,
  failures,
  lessons,
  evals,
  shelves,
];

/** Files everything of a chat under its new id. */
export async function moveChat(tx: Db, from: ChatId, to: ChatId): Promise<void> {
  await tx.insert(movedChats).values({ from, to }).onConflictDoNothing();
  // The new chat numbers its messages afresh, so the old numbers must not be mistaken for them.
  for (const table of [events, memory.messages, knowledge.tombstones]) {
    await tx
      .update(table)
      .set({ post: sql`'moved:' || ${table.post}` })
      .where(eq(table.chat, from));
  }
  await tx.update(knowledge.facts).set({ post: null }).where(eq(knowledge.facts.scope, from));
  await tx.delete(posts).where(eq(posts.chat, from));
  await tx.update(replies).set({ replyTo: null }).where(eq(replies.chat, from));

  if (await findChat(tx, from)) {
    // Talk under the new id may have come first, and made rows that would now collide.
    await tx.delete(chats).where(eq(chats.id, to));
    await tx.update(chats).set({ id: to }).where(eq(chats.id, from));
    await tx.delete(memory.freshStarts).where(eq(memory.freshStarts.chat, to));
    const seenAnew = sql`${members.person} in (select anew.person from ${members} anew where anew.chat = ${to})`;
    await tx.delete(members).where(and(eq(members.chat, from), seenAnew));
  }
  await tx.delete(limits).where(eq(limits.name, `chat ${to}`));
  await tx
    .update(limits)
    .set({ name: `chat ${to}` })
    .where(eq(limits.name, `chat ${from}`));
  for (const table of BY_CHAT) await tx.update(table).set({ chat: to }).where(eq(table.chat, from));
  for (const table of BY_SCOPE) await tx.update(table).set({ scope: to }).where(eq(table.scope, from));
}
