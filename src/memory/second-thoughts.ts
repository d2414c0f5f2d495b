import { eq } from "drizzle-orm";
import type { ChatId, PostId } from "../core/ids.ts";
import { constraints } from "../store/schema/knowledge.ts";
import type { Writing } from "./facts/facts.ts";
import { changeFact, dropFact, factsFrom, isLive } from "./facts/facts.ts";
import { isQuoted } from "./facts/gate.ts";
import { deleteMessage, editMessage } from "./history.ts";
/** An edit puts a fact in doubt once the words that it quotes are gone. */
export async function followEdit(writing: Writing, chat: ChatId, post: PostId, text: string): Promise<void> {
  const said = await editMessage(writing.tx, chat, post, text);
  if (!said) return;
  for (const fact of await factsFrom(writing.tx, said.id)) {
    if (isLive(fact, writing.now) && !isQuoted(fact.quote, text))
      await changeFact(writing, fact, { status: "unverified", checkedAt: 0 });
  }
}

/** A deleted message takes with it what was kept as its author's word. */
export async function followDeletion(writing: Writing, chat: ChatId, post: PostId): Promise<void> {
  const id = await deleteMessage(writing.tx, chat, post);
  if (!id) return;
  for (const fact of await factsFrom(writing.tx, id)) await dropFact(writing, fact);
  await writing.tx.delete(constraints).where(eq(constraints.message, id));
}
