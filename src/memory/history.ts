import { and, eq, getTableColumns, inArray, type SQL } from "drizzle-orm";
import type { Message } from "../core/event.ts";
import type { ChatId, Place, PostId } from "../core/ids.ts";
import type { Source } from "../core/source.ts";
import { findPerson } from "../people/directory.ts";
import { args, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { among, list } from "../store/lists.ts";
import { events } from "../store/schema/events.ts";
import { tombstones } from "../store/schema/knowledge.ts";
import { messages } from "../store/schema/memory.ts";
import { indexItems, unindexItems } from "./search/indexing.ts";
import { recordSources } from "./sources.ts";

export type Said = typeof messages.$inferSelect;

/** The threads of what is stored in a chat but was never seen there, and so is no part of its talk. */
export const ASIDE = { news: "aside", routine: "aside, routine" };

export const sourceOf = (said: Pick<Said, "id" | "chat">): Source => ({ id: said.id, scope: said.chat });

const inserting = (db: Db) =>
  db
    .insert(messages)
    .values(
      args(
        "id",
        "chat",
        "thread",
        "post",
        "author",
        "authorName",
        "text",
        "forwardedFrom",
        "attachments",
        "album",
        "outside",
        "addressed",
        "time",
        "storedAt",
      ),
    )
    .onConflictDoNothing();
const insertMessage = prepared(inserting);
const insert = prepared((db) => inserting(db).returning({ id: messages.id }));

const BLANK = { post: null, author: null, forwardedFrom: null, attachments: null, album: null };

/** It cannot be found until `indexMessages` is given its id, in the same transaction. */
export async function storeMessage(
  db: Db,
  id: string,
  message: Message,
  addressed: boolean,
  now: number,
): Promise<void> {
  const {
    chat,
    thread = "",
    post = null,
    author,
    text,
    forwardedFrom = null,
    attachments = null,
    album = null,
    time,
  } = message;
  const by = { author: author.id, authorName: author.name };
  await insertMessage(db).run({
    id,
    chat: chat.id,
    thread,
    post,
    ...by,
    text,
    forwardedFrom,
    attachments,
    album,
    outside: author.is === "bot" || forwardedFrom !== null,
    addressed,
    time,
    storedAt: now,
  });
}

const toIndex = prepared((db) => {
  const { id, chat: scope, text, extract, authorName, time } = getTableColumns(messages);
  return db.select({ id, scope, text, extract, authorName, time }).from(messages).where(among(id, "ids")).orderBy(id);
});

/**
 * Makes messages findable as they now stand, and passes over an id that is no message's. Many at once cost little more
 * than one. The bot's own answers are never indexed: recalling them would pass its words off as a source.
 */
export async function indexMessages(tx: Db, ids: string[]): Promise<void> {
  const said = await toIndex(tx).all({ ids: list(ids) });
  await indexItems(
    tx,
    said.map(({ id, scope, text, extract, authorName, time }) => ({
      id,
      kind: "message",
      scope,
      text: extract ? `${text}\n${extract}` : text,
      authorName,
      time,
    })),
  );
}

/** An answer sorts straight after its question, however much was said while it was being written. */
export const answerId = (event: string): string => `${event}+answer`;

/** What an answer was made from. */
export interface Provenance {
  sources: Source[];
  /** Outside content was among it, and may speak through it. */
  outside: boolean;
}

/** A second answer to one event, as after an approval, sorts where it was given. */
export async function storeAnswer(
  tx: Db,
  to: Place & { event: string },
  text: string,
  { sources, outside }: Provenance,
  now: number,
): Promise<void> {
  const place = { chat: to.chat, thread: to.thread ?? "" };
  const row = { ...BLANK, ...place, authorName: "", text, outside, addressed: true, time: now, storedAt: now };
  const [stored] = await insert(tx)
    .all({ ...row, id: answerId(to.event) })
    .then((rows) => (rows.length > 0 ? rows : insert(tx).all({ ...row, id: answerId(newId()) })));
  if (stored) await recordSources(tx, stored.id, sources, now);
  // A quote of any of an event's answers is judged by the first.
  if (outside && stored?.id !== answerId(to.event))
    await tx
      .update(messages)
      .set({ outside })
      .where(eq(messages.id, answerId(to.event)));
}

const atPost = (chat: ChatId, post: PostId): SQL | undefined => and(eq(messages.chat, chat), eq(messages.post, post));

export async function editMessage(tx: Db, chat: ChatId, post: PostId, text: string): Promise<Said | undefined> {
  const [said] = await tx.update(messages).set({ text, distilled: false }).where(atPost(chat, post)).returning();
  if (said) await indexMessages(tx, [said.id]);
  return said;
}

/** Returns its id. */
export async function deleteMessage(tx: Db, chat: ChatId, post: PostId): Promise<string | undefined> {
  const [said] = await tx.delete(messages).where(atPost(chat, post)).returning({ id: messages.id });
  if (said) await unindexItems(tx, [said.id]);
  await tx.insert(tombstones).values({ chat, post }).onConflictDoNothing();
  return said?.id;
}

export const noteExtract = (db: Db, id: string, extract: string): Promise<void> =>
  db.atomically(async (tx) => {
    await tx.update(messages).set({ extract }).where(eq(messages.id, id));
    await indexMessages(tx, [id]);
  });

/** Returns the ids of those that exist and had not been marked. */
export async function markDistilled(db: Db, ids: string[]): Promise<string[]> {
  const fresh = and(inArray(messages.id, ids), eq(messages.distilled, false));
  return (await db.update(messages).set({ distilled: true }).where(fresh).returning({ id: messages.id })).map(
    ({ id }) => id,
  );
}

export const eventAt = (
  db: Db,
  which: { id: string } | { chat: ChatId; post: PostId },
): Promise<typeof events.$inferSelect | undefined> =>
  db
    .select()
    .from(events)
    .where("id" in which ? eq(events.id, which.id) : and(eq(events.chat, which.chat), eq(events.post, which.post)))
    .get();

export async function wasForgotten(db: Db, { chat, post = "", author, time }: Message): Promise<boolean> {
  const marks = await db
    .select()
    .from(tombstones)
    .where(and(eq(tombstones.chat, chat.id), eq(tombstones.post, post)));
  return marks.length > 0 || time <= ((await findPerson(db, author.id))?.forgottenAt ?? 0);
}
