import { and, asc, desc, eq, gt, gte, lt, lte, type SQL } from "drizzle-orm";
import type { Message } from "../core/event.ts";
import type { ChatId, Place, PostId } from "../core/ids.ts";
import type { Source } from "../core/source.ts";
import { type Audience, heard } from "../people/audience.ts";
import { arg, args, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { freshStarts, messages } from "../store/schema/memory.ts";
import { recordSources } from "./sources.ts";

export type Said = typeof messages.$inferSelect;

export const sourceOf = (said: Pick<Said, "id" | "chat">): Source => ({ id: said.id, scope: said.chat });

const insert = prepared((db) =>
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
    .onConflictDoNothing()
    .returning({ id: messages.id }),
);

const BLANK = { post: null, author: null, forwardedFrom: null, attachments: null, album: null };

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
  await insert(db).all({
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
  if (stored) await recordSources(tx, stored.id, sources);
}

const atPost = (chat: ChatId, post: PostId): SQL | undefined => and(eq(messages.chat, chat), eq(messages.post, post));

export async function editMessage(db: Db, chat: ChatId, post: PostId, text: string): Promise<void> {
  await db.update(messages).set({ text }).where(atPost(chat, post));
}

export async function deleteMessage(db: Db, chat: ChatId, post: PostId): Promise<void> {
  await db.delete(messages).where(atPost(chat, post));
}

export async function noteExtract(db: Db, id: string, extract: string): Promise<void> {
  await db.update(messages).set({ extract }).where(eq(messages.id, id));
}

const audible = (...conditions: (SQL | undefined)[]): SQL | undefined =>
  and(eq(messages.chat, arg("chat")), ...conditions, heard(messages.id, messages.chat));

const byPost = prepared((db) =>
  db
    .select()
    .from(messages)
    .where(audible(eq(messages.post, arg("post")))),
);

export const messageAt = (db: Db, audience: Audience, chat: ChatId, post: PostId): Promise<Said | undefined> =>
  byPost(db).get({ ...audience, chat, post });

/** The messages that were sent as one with the message `first`. */
export const albumOf = (db: Db, audience: Audience, chat: ChatId, album: string, since: string): Promise<Said[]> =>
  db
    .select()
    .from(messages)
    .where(audible(gte(messages.id, since), eq(messages.album, album)))
    .orderBy(asc(messages.id))
    .all({ ...audience, chat });

const latest = (narrowed?: SQL) =>
  prepared((db) =>
    db
      .select()
      .from(messages)
      .where(audible(narrowed, gt(messages.id, arg("after")), lt(messages.id, arg("before"))))
      .orderBy(desc(messages.id))
      .limit(arg("limit")),
  );
const latestInThread = latest(eq(messages.thread, arg("thread")));
const latestInChat = latest();

const freshStart = prepared((db) =>
  db
    .select({ after: freshStarts.after })
    .from(freshStarts)
    .where(and(eq(freshStarts.chat, arg("chat")), eq(freshStarts.thread, arg("thread")))),
);

export async function startAfresh(db: Db, chat: ChatId, thread: string, after: string): Promise<void> {
  await db
    .insert(freshStarts)
    .values({ chat, thread, after })
    .onConflictDoUpdate({ target: [freshStarts.chat, freshStarts.thread], set: { after } });
}

export interface Talk {
  /** Newest first. */
  said: Said[];
  /** The message that the thread branches from. */
  root?: Said;
}

/**
 * What was said before the message `before`, back to the last `/new`. A thread that branches from a message follows
 * on from the main line, and a question that opens such a thread sees the other branches too. A topic stands alone.
 */
export async function talkBefore(
  db: Db,
  audience: Audience,
  { chat, thread = "", opens }: Place & { opens?: string },
  before: string,
  limit: number,
): Promise<Talk> {
  const stretch = async (
    query: typeof latestInChat,
    line: string,
    end: string,
  ): Promise<{ said: Said[]; fresh: boolean }> => {
    const after = (await freshStart(db).get({ chat, thread: line }))?.after;
    const said = await query(db).all({ ...audience, chat, thread: line, after: after ?? "", before: end, limit });
    return { said, fresh: after !== undefined };
  };
  const { said, fresh } = await stretch(opens ? latestInChat : latestInThread, thread, before);
  const root = thread && !fresh ? await messageAt(db, audience, chat, thread) : undefined;
  if (!root || said.length === limit) return { said, root };
  return { said: [...said, ...(await stretch(latestInThread, "", root.id)).said], root };
}

/** What was said in a session, oldest first. */
export async function talkOf(
  db: Db,
  audience: Audience,
  session: { chat: ChatId; thread: string; firstMessage: string; lastAt: number; until: string | null },
): Promise<Said[]> {
  const read = (...conditions: (SQL | undefined)[]): Promise<Said[]> =>
    db
      .select()
      .from(messages)
      .where(audible(...conditions))
      .orderBy(asc(messages.id))
      .all({ ...audience, chat: session.chat });
  // The first message may lie outside the thread, as its root.
  const first = await read(eq(messages.id, session.firstMessage));
  const rest = await read(
    eq(messages.thread, session.thread),
    gt(messages.id, session.firstMessage),
    session.until ? lt(messages.id, session.until) : lte(messages.storedAt, session.lastAt),
  );
  return [...first, ...rest];
}

const speakers = prepared((db) =>
  db
    .select({ author: messages.author })
    .from(messages)
    .where(and(eq(messages.chat, arg("chat")), eq(messages.thread, arg("thread"))))
    .orderBy(desc(messages.id))
    .limit(20),
);

/** Who wrote a thread's latest messages, newest first. Null is the bot. */
export const speakersIn = async (db: Db, chat: ChatId, thread: string): Promise<(string | null)[]> =>
  (await speakers(db).all({ chat, thread })).map((said) => said.author);
