import { and, eq, isNotNull, type SQL } from "drizzle-orm";
import { BATCH } from "../../agents/extraction.ts";
import { estimateTokens } from "../../core/text.ts";
import type { Model } from "../../model/port.ts";
import type { ChatRow } from "../../people/directory.ts";
import { rowsIn } from "../../store/counting.ts";
import type { Db } from "../../store/db.ts";
import { messages } from "../../store/schema/memory.ts";

/** Tokens that a call takes beyond its talk, and that it typically gives back. */
const PER_CALL = { input: 700, output: 300 };

/** People's own messages in a chat that have not been read for facts. */
export const unread = ({ id, learnsFrom }: ChatRow): SQL | undefined =>
  and(
    eq(messages.chat, id),
    eq(messages.distilled, false),
    isNotNull(messages.author),
    learnsFrom === "addressed" ? eq(messages.addressed, true) : undefined,
  );

export interface Backlog {
  messages: number;
  calls: number;
  tokens: number;
  /** Null where the price is not known. */
  micros: number | null;
}

/** What it would take to distil some chats. */
export async function backlogOf(db: Db, model: Pick<Model, "price">, chats: ChatRow[]): Promise<Backlog> {
  const total = { messages: 0, calls: 0, talk: 0 };
  for (const chat of chats.filter(({ learnsFrom }) => learnsFrom !== "nothing")) {
    const sample = await db.select({ text: messages.text }).from(messages).where(unread(chat)).limit(100);
    const all = await rowsIn(db, messages, unread(chat));
    const talk = (all * sample.reduce((sum, { text }) => sum + estimateTokens(text) + 12, 0)) / (sample.length || 1);
    total.messages += all;
    total.talk += talk;
    total.calls += Math.ceil(Math.max(all / BATCH.messages, talk / BATCH.tokens));
  }
  const input = Math.round(total.talk) + total.calls * PER_CALL.input;
  const output = total.calls * PER_CALL.output;
  return {
    messages: total.messages,
    calls: total.calls,
    tokens: input + output,
    micros: await model.price("fast", input, output),
  };
}
