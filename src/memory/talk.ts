import { and, asc, desc, eq, gt, gte, lt, lte, notInArray, type SQL } from "drizzle-orm";
import type { ChatId, Place, PostId } from "../core/ids.ts";
import { type Audience, heard } from "../people/audience.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { freshStarts, messages } from "../store/schema/memory.ts";
import type { Said } from "./history.ts";
import { ASIDE } from "./history.ts";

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

export const messageById = (db: Db, audience: Audience, chat: ChatId, id: string): Promise<Said | undefined> =>
  db
    .select()
    .from(messages)
    .where(audible(eq(messages.id, id)))
    .get({ ...audience, chat });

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
const latestInChat = latest(notInArray(messages.thread, Object.values(ASIDE)));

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

/** What was said in a session, oldest first. With `after`, only what followed that message. */
export async function talkOf(
  db: Db,
  audience: Audience,
  session: { chat: ChatId; thread: string; firstMessage: string; lastAt: number; until: string | null },
  after = "",
): Promise<Said[]> {
  const read = (...conditions: (SQL | undefined)[]): Promise<Said[]> =>
    db
      .select()
      .from(messages)
      .where(audible(...conditions, gt(messages.id, after)))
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
