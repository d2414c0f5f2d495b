import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import { SECOND } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import { type ChatId, channelOf, type PostId } from "../core/ids.ts";
import { type Redact, redactAll } from "../core/redact.ts";
import type { Reply, Text } from "../core/reply.ts";
import { presentId } from "../people/moving.ts";
import { arg, args, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { posts, replies } from "../store/schema/outbox.ts";
import type { Address } from "./address.ts";
import { Sender, type SenderDeps } from "./sender.ts";

/** An answer that is done sooner than this needs neither a typing signal nor a draft. */
const TYPING_AFTER = 100;
const TYPING_EVERY = 4.5 * SECOND;
const DRAFT_EVERY = 0.7 * SECOND;

const write = prepared((db) =>
  db
    .insert(replies)
    .values({
      ...args("id", "key", "event", "chat", "thread", "replyTo", "content", "draft"),
      version: 1,
      status: "pending",
    })
    .onConflictDoUpdate({
      target: replies.key,
      set: {
        content: sql`excluded.content`,
        draft: sql`excluded.draft`,
        version: sql`${replies.version} + 1`,
        status: "pending",
      },
      setWhere: eq(replies.draft, true),
    }),
);

const finished = prepared((db) =>
  db
    .select({ content: replies.content })
    .from(replies)
    .where(and(eq(replies.key, arg("key")), eq(replies.draft, false))),
);

const latest = prepared((db) =>
  db
    .select({ content: replies.content })
    .from(replies)
    .where(and(eq(replies.chat, arg("chat")), eq(replies.thread, arg("thread"))))
    .orderBy(desc(replies.id))
    .limit(6),
);
const shownAs = prepared((db) =>
  db
    .select({ event: replies.event, content: replies.content, draft: replies.draft })
    .from(posts)
    .innerJoin(replies, eq(replies.id, posts.reply))
    .where(and(eq(posts.chat, arg("chat")), eq(posts.post, arg("post")))),
);

/** Everything the bot says is written here first, in the writer's transaction, and sent after the commit. */
export class Outbox {
  readonly sender: Sender;
  readonly #deps: SenderDeps & { redact: Redact };

  constructor(deps: SenderDeps & { redact: Redact }) {
    this.#deps = deps;
    this.sender = new Sender(deps);
  }

  /** Says something, in place of its draft if it has one. Does nothing if that key has had its say. */
  post(db: Db, address: Address, reply: Reply): Promise<void> {
    return this.#write(db, address, reply, false);
  }

  /** Shows unfinished work, as often as the channel allows. Does nothing once the key has had its say. */
  draft(db: Db, address: Address, reply: Reply): Promise<void> {
    return this.#write(db, address, reply, true);
  }

  /** Changes what was said. With `draft`, it is unfinished again. */
  revise(db: Db, key: string, content: Reply, { draft = false } = {}): Promise<void> {
    return this.#change(db, eq(replies.key, key), content, draft);
  }

  /** Puts a last word in place of a draft. Says nothing where there is no draft. */
  finishDraft(db: Db, key: string, content: Reply): Promise<void> {
    return this.#change(db, and(eq(replies.key, key), eq(replies.draft, true)), content, false);
  }

  /** Gives a draft to the run that takes the work over. */
  async handOver(db: Db, from: string, to: string): Promise<void> {
    const [draft] = await db
      .update(replies)
      .set({ key: to })
      .where(and(eq(replies.key, from), eq(replies.draft, true)))
      .returning();
    // Its Stop button names the run that has ended.
    if (draft) await this.revise(db, to, { markdown: draft.content.markdown }, { draft: true });
  }

  async hasSaid(db: Db, key: string): Promise<boolean> {
    return (await this.said(db, key)) !== undefined;
  }

  /** Undefined while it is only a draft. */
  async said(db: Db, key: string): Promise<Reply | undefined> {
    return (await finished(db).get({ key }))?.content;
  }

  /** The last of the bot's recent replies in a thread that takes replies. */
  async offerIn(db: Db, chat: ChatId, thread: string): Promise<Reply | undefined> {
    return (await latest(db).all({ chat, thread })).find(({ content }) => content.onReply)?.content;
  }

  /** The reply that one of the bot's messages shows. */
  replyAt(db: Db, chat: ChatId, post: PostId): Promise<{ event: string; content: Reply; draft: boolean } | undefined> {
    return shownAs(db).get({ chat, post });
  }

  /** Signals typing while `work` runs, and shows as a draft whatever text it passes to `show`. */
  async stream<T>(
    address: Address,
    signal: AbortSignal,
    work: (show: (text: string) => void) => Promise<T>,
    frame = (text: Text): Reply => text,
  ): Promise<T> {
    const { db, log, channels } = this.#deps;
    const mishap = (error: unknown): void => log.debug({ error: messageOf(error) }, "Progress could not be shown");
    const type = (): void => void channels.get(channelOf(address.chat))?.typing(address).catch(mishap);
    let latest = "";
    let drafted = "";
    // Plain timers: these only pace what people see, and cancelling them must cost next to nothing.
    const timers = [
      setTimeout(type, TYPING_AFTER),
      setInterval(() => drafted || type(), TYPING_EVERY),
      setInterval(() => {
        if (latest === drafted || !latest.trim() || signal.aborted) return;
        drafted = latest;
        this.draft(db, address, frame({ markdown: `${drafted} …` })).catch(mishap);
      }, DRAFT_EVERY),
    ];
    try {
      return await work((text) => {
        latest = text;
      });
    } finally {
      for (const timer of timers) clearTimeout(timer);
    }
  }

  async #change(db: Db, which: SQL | undefined, content: Reply, draft: boolean): Promise<void> {
    const [row] = await db
      .update(replies)
      .set({
        content: redactAll(this.#deps.redact, content),
        draft,
        version: sql`${replies.version} + 1`,
        status: "pending",
      })
      .where(which)
      .returning({ chat: replies.chat });
    if (row) db.afterCommit(() => this.sender.nudge(row.chat));
  }

  #write(db: Db, address: Address, reply: Reply, draft: boolean): Promise<void> {
    const content = redactAll(this.#deps.redact, reply);
    return db.atomically(async (tx) => {
      const chat = await presentId(tx, address.chat);
      const replyTo = chat === address.chat ? (address.post ?? null) : null;
      await write(tx).run({ ...address, id: newId(), chat, thread: address.thread ?? "", replyTo, content, draft });
      tx.afterCommit(() => this.sender.nudge(chat));
    });
  }
}
