import { and, eq, gte, inArray, lt, min, or, type SQL, type SQLWrapper } from "drizzle-orm";
import { DAY } from "../../core/clock.ts";
import type { ChatId } from "../../core/ids.ts";
import { chunked } from "../../core/lists.ts";
import { arg, type Db, prepared } from "../../store/db.ts";
import { events } from "../../store/schema/events.ts";
import { tombstones } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { posts } from "../../store/schema/outbox.ts";
import { isByTime, MOVED, type PastMessage } from "./past.ts";

const CHUNK = 1000;

/** What the bot already knows of a message, beyond the row under its post. */
export type Verdict = "forgotten" | "known" | undefined;

const lookup = (table: typeof events | typeof posts | typeof tombstones) =>
  prepared((db) =>
    db
      .select({ post: table.post })
      .from(table)
      .where(and(eq(table.chat, arg("chat")), eq(table.post, arg("post"))))
      .limit(1),
  );
const asEvent = lookup(events);
const asReply = lookup(posts);
const asTombstone = lookup(tombstones);

/** The posts that the bot was given live, which start with a digit. */
const numbered = (post: SQLWrapper): SQL | undefined =>
  or(...["", MOVED].map((prefix) => and(gte(post, `${prefix}0`), lt(post, `${prefix}a`))));

/** The chats among these in which something was forgotten. */
export async function withTombstones(tx: Db, ids: ChatId[]): Promise<Set<ChatId>> {
  const found = new Set<ChatId>();
  for (const some of chunked(ids, CHUNK)) {
    const rows = await tx
      .selectDistinct({ chat: tombstones.chat })
      .from(tombstones)
      .where(inArray(tombstones.chat, some));
    for (const { chat } of rows) found.add(chat);
  }
  return found;
}

/** Judges one batch's messages of a chat that the bot has been in, or where something was forgotten. */
export async function witness(tx: Db, chat: ChatId): Promise<(message: PastMessage) => Promise<Verdict>> {
  const [first] = await tx
    .select({ at: min(events.receivedAt) })
    .from(events)
    .where(eq(events.chat, chat));
  const liveSince = first?.at ?? Number.POSITIVE_INFINITY;
  let live: { blind: boolean; said: Map<string, number> } | undefined;

  async function readLive(): Promise<NonNullable<typeof live>> {
    const buried = await tx
      .select()
      .from(tombstones)
      .where(and(eq(tombstones.chat, chat), numbered(tombstones.post)))
      .limit(1);
    const rows = await tx
      .select({ author: messages.author, time: messages.time })
      .from(messages)
      .where(and(eq(messages.chat, chat), numbered(messages.post)));
    const said = new Map<string, number>();
    for (const { author, time } of rows) said.set(`${author} ${time}`, (said.get(`${author} ${time}`) ?? 0) + 1);
    return { blind: buried.length > 0, said };
  }

  return async ({ post, author, time }) => {
    if (await asTombstone(tx).get({ chat, post })) return "forgotten";
    // It may be one of the bot's own answers, which are stored with their sources and go when those are forgotten.
    if (author.is === "bot" && time >= liveSince) return "known";
    // An event without a message was a command, or was deleted since.
    if (!isByTime(post))
      return (await asEvent(tx).get({ chat, post })) || (await asReply(tx).get({ chat, post })) ? "known" : undefined;

    live ??= await readLive();
    if (Number(post.slice(post.lastIndexOf(":") + 1)) < (live.said.get(`${author.id} ${time}`) ?? 0)) return "known";
    // No one can tell which of these a tombstone means, so none may come in. Telegram delivers up to a day late.
    return live.blind && time >= (first?.at ?? 0) - DAY ? "forgotten" : undefined;
  };
}
