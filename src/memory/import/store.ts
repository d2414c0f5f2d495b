import { DAY } from "../../core/clock.ts";
import { type ChatId, localPart, type PersonId } from "../../core/ids.ts";
import type { Redact } from "../../core/redact.ts";
import { clip } from "../../core/text.ts";
import { shortName } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { idAt } from "../../store/id.ts";
import { messages } from "../../store/schema/memory.ts";
import { indexItems } from "../search/indexing.ts";
import { MOVED, type PastMessage } from "./past.ts";
import { addChat, addPerson, type KnownChat, type KnownPerson, knownChats, knownPeople, movesOf } from "./rows.ts";
import { withTombstones, witness } from "./witnessed.ts";

export { type PastMessage, pastFrom } from "./past.ts";

const LONGEST_TEXT = 40_000;

export interface Counts {
  added: number;
  /** Stored before, or seen live. */
  known: number;
  forgotten: number;
  /** Older than their chat keeps talk. */
  expired: number;
  /** From a blocked person or chat. */
  blocked: number;
}

export const noCounts = (): Counts => ({ added: 0, known: 0, forgotten: 0, expired: 0, blocked: 0 });

export interface Storing {
  now: number;
  redact: Redact;
  /** Becomes a reader of each group that is new. */
  reader?: PersonId;
}

/**
 * Stores past messages with their chats and people, and says what became of them. `chats` are those that gained one.
 * It changes no chat or person that is already known, and never brings back what was forgotten.
 */
export async function storePast(tx: Db, batch: PastMessage[], storing: Storing): Promise<Counts & { chats: ChatId[] }> {
  const { now, reader } = storing;
  const byChat = await underPresentIds(tx, batch);
  const ids = [...byChat.keys()];
  const chats = await knownChats(tx, ids);
  const haunted = await withTombstones(tx, ids);
  const people = await knownPeople(
    tx,
    batch.map(({ author }) => author.id),
  );
  const counts = noCounts();
  const tried: ReturnType<typeof rowOf>[] = [];

  for (const [id, said] of byChat) {
    let chat = chats.get(id);
    const judge = (chat && chat.status !== "imported") || haunted.has(id) ? await witness(tx, id) : undefined;
    for (const message of said) {
      const { author } = message;
      const refusal = refusalOf(message, chat, people.get(author.id), now) ?? (judge && (await judge(message)));
      if (refusal) {
        counts[refusal]++;
        continue;
      }
      chat ??= await addChat(tx, message.chat, reader, now);
      const person = people.get(author.id) ?? (await addPerson(tx, author));
      people.set(author.id, person);
      tried.push(rowOf(message, person, storing));
    }
  }
  const added = await tx.insertAll(messages, tried);
  counts.known += tried.length - added.length;
  await indexItems(
    tx,
    added.map(({ id, chat, text, authorName, time }) => ({ id, kind: "message", scope: chat, text, authorName, time })),
  );
  return { ...counts, added: added.length, chats: [...new Set(added.map(({ chat }) => chat))] };
}

/** By chat, and renamed as `moveChat` would have done had they been stored at the time. */
async function underPresentIds(tx: Db, batch: PastMessage[]): Promise<Map<ChatId, PastMessage[]>> {
  const moves = await movesOf(
    tx,
    batch.map(({ chat }) => chat.id),
  );
  const byChat = new Map<ChatId, PastMessage[]>();
  for (const message of batch) {
    const to = moves.get(message.chat.id)?.to;
    const present = to ? { ...message, chat: { ...message.chat, id: to }, post: MOVED + message.post } : message;
    const others = byChat.get(present.chat.id);
    if (others) others.push(present);
    else byChat.set(present.chat.id, [present]);
  }
  return byChat;
}

function refusalOf(
  { time }: PastMessage,
  chat: KnownChat | undefined,
  author: KnownPerson | undefined,
  now: number,
): keyof Counts | undefined {
  if (author?.forgottenAt != null && time <= author.forgottenAt) return "forgotten";
  if (chat?.status === "blocked" || author?.role === "blocked") return "blocked";
  return chat?.retentionDays != null && time < now - chat.retentionDays * DAY ? "expired" : undefined;
}

function rowOf(message: PastMessage, person: KnownPerson, { now, redact }: Storing) {
  const { chat, post, thread = "", author, time, order, forwardedFrom = null, attachments = null } = message;
  const isNameless = author.name === author.id || author.name === localPart(author.id);
  return {
    // Talk is read in the order of its ids, so a wrong clock must not put the past after what is said next.
    id: idAt(Math.min(time, now), order),
    chat: chat.id,
    thread,
    post,
    author: author.id,
    authorName: isNameless || author.name === person.name ? person.name : shortName(author.name),
    text: clip(redact(message.text), LONGEST_TEXT),
    forwardedFrom,
    attachments,
    outside: author.is === "bot" || forwardedFrom !== null,
    addressed: false,
    time,
    storedAt: now,
  };
}
