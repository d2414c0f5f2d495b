import { and, asc, eq, sql } from "drizzle-orm";
import { type Channel, Refusal } from "../core/channel.ts";
import { digestOf } from "../core/json.ts";
import type { Reply } from "../core/reply.ts";
import { clip } from "../core/text.ts";
import { arg, args, type Db, despiteOutage, prepared } from "../store/db.ts";
import { posts, replies } from "../store/schema/outbox.ts";
import { keysOf } from "./buttons.ts";

export type ReplyRow = typeof replies.$inferSelect;

/** Anything longer would fill more than three messages, and goes as a file. */
export const LONGEST_MESSAGE = 12_000;
const OPENING = 1500;

const postsOf = prepared((db) =>
  db
    .select()
    .from(posts)
    .where(eq(posts.reply, arg("reply")))
    .orderBy(asc(posts.page)),
);

const savePost = prepared((db) =>
  db
    .insert(posts)
    .values(args("reply", "page", "chat", "post", "digest"))
    .onConflictDoUpdate({
      target: [posts.reply, posts.page],
      set: { chat: sql`excluded.chat`, post: sql`excluded.post`, digest: sql`excluded.digest` },
    }),
);

/**
 * Makes the platform show a reply as it now stands. Each page and file is recorded as it goes out, so that another
 * try takes up where this one failed.
 */
export async function deliver(db: Db, channel: Channel, row: ReplyRow): Promise<void> {
  const { parseMarkdown } = await import("../core/markdown/parse.ts");
  const to = { chat: row.chat, thread: row.thread || undefined };
  const reply = row.draft
    ? { ...row.content, markdown: clip(row.content.markdown, LONGEST_MESSAGE) }
    : shortened(row.content);
  const rendered = channel.render(parseMarkdown(reply.markdown), keysOf(row.id, reply));
  const pages = row.draft ? rendered.slice(0, 1) : rendered;
  const shown = await postsOf(db).all({ reply: row.id });

  for (const [index, page] of pages.entries()) {
    const digest = digestOf(page);
    const before = shown[index];
    if (before?.digest === digest) continue;
    const edited = before && (await channel.edit(row.chat, before.post, page).then(() => before.post, unlessRefused));
    const post = edited ?? (await channel.send(to, page, (index === 0 && row.replyTo) || undefined));
    await despiteOutage(db, () => savePost(db).run({ reply: row.id, page: index, chat: row.chat, post, digest }));
  }
  for (const surplus of shown.slice(pages.length)) {
    await channel.remove(row.chat, surplus.post).catch(unlessRefused);
    await db.delete(posts).where(and(eq(posts.reply, row.id), eq(posts.page, surplus.page)));
  }
  for (const [index, file] of (reply.files ?? []).entries()) {
    if (index < row.filesSent) continue;
    await channel.upload(to, file);
    await despiteOutage(db, () =>
      db
        .update(replies)
        .set({ filesSent: index + 1 })
        .where(eq(replies.id, row.id)),
    );
  }
}

function shortened(reply: Reply): Reply {
  if (reply.markdown.length <= LONGEST_MESSAGE) return reply;
  const whole = { name: "answer.md", text: reply.markdown };
  return { ...reply, markdown: clip(reply.markdown, OPENING), files: [whole, ...(reply.files ?? [])] };
}

/** A message that was deleted, or can no longer be changed, is not worth another try. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal && ["postGone", "final"].includes(error.reason.because)) return undefined;
  throw error;
}
