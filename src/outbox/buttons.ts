import { eq } from "drizzle-orm";
import type { Key } from "../core/channel.ts";
import type { ChatId, PostId } from "../core/ids.ts";
import { digestOf } from "../core/json.ts";
import type { Button, Reply } from "../core/reply.ts";
import type { Db } from "../store/db.ts";
import { posts, replies } from "../store/schema/outbox.ts";

const idOf = (reply: string, button: Button): string => `${reply}:${digestOf([button.action, button.value])}`;

export const keysOf = (id: string, reply: Reply): Key[][] =>
  (reply.buttons ?? []).map((row) => row.map((button) => ({ id: idOf(id, button), label: button.label })));

/**
 * The button behind a click, if that reply in that chat still has it. So a card whose buttons were taken away is
 * closed from the moment of the commit, whatever the platform still shows.
 */
export async function pressedButton(
  db: Db,
  chat: ChatId,
  id: string,
): Promise<{ key: string; event: string; card: Reply; button: Button } | undefined> {
  const [row] = await db
    .select()
    .from(replies)
    .where(eq(replies.id, id.split(":")[0] ?? ""));
  const button = row?.content.buttons?.flat().find((candidate) => idOf(row.id, candidate) === id);
  return button && row?.chat === chat ? { key: row.key, event: row.event, card: row.content, button } : undefined;
}

/** The platform's message that shows a reply, once it has been sent. */
export const postShowing = async (db: Db, key: string): Promise<PostId | undefined> =>
  (
    await db
      .select({ post: posts.post })
      .from(posts)
      .innerJoin(replies, eq(replies.id, posts.reply))
      .where(eq(replies.key, key))
      .get()
  )?.post;
