import { and, desc, eq, isNull, like } from "drizzle-orm";
import type { Place, PostId } from "../../core/ids.ts";
import type { Outbox } from "../../outbox/outbox.ts";
import type { Audience } from "../../people/audience.ts";
import { heard } from "../../people/audience.ts";
import type { Db } from "../../store/db.ts";
import { messages } from "../../store/schema/memory.ts";
import type { Said } from "../history.ts";
import { answerId } from "../history.ts";

/** One of the bot's answers, and the event that it answered. */
export interface Answering {
  event: string;
  answer: Said;
}

/** The answer that one of the bot's messages shows, or with no `post` the latest in a thread. The main line stands for the whole chat. */
export async function answerAt(
  outbox: Outbox,
  tx: Db,
  audience: Audience,
  { chat, thread, post }: Place & { post?: PostId },
): Promise<Answering | undefined> {
  const shown = post ? await outbox.replyAt(tx, chat, post) : undefined;
  if (post && !shown) return undefined;
  const which = shown ? eq(messages.id, answerId(shown.event)) : thread ? eq(messages.thread, thread) : undefined;
  const answer = await tx
    .select()
    .from(messages)
    .where(
      and(
        eq(messages.chat, chat),
        which,
        isNull(messages.author),
        like(messages.id, answerId("%")),
        heard(messages.id, messages.chat),
      ),
    )
    .orderBy(desc(messages.id))
    .limit(1)
    .get(audience);
  return answer && { answer, event: answer.id.replace(answerId(""), "") };
}
