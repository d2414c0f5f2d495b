import type * as Telegram from "grammy/types";
import { SECOND } from "../../core/clock.ts";
import type { Event } from "../../core/event.ts";
import { idOf } from "./ids.ts";
import { contentOf, threadOf } from "./message.ts";
import { actorOf, chatOf, isPresent, personOf } from "./people.ts";
import type { Me } from "./words.ts";

/** Telegram remembers the last list that any program gave, and leaves the last two out by default. */
export const UPDATE_KINDS = [
  "message",
  "edited_message",
  "callback_query",
  "my_chat_member",
  "chat_member",
  "message_reaction",
] as const;

/** None for an update of no interest. Throws if it is malformed. */
export function eventsOf(update: Telegram.Update, me: Me, now: number): Event[] {
  const { message, edited_message: edited, callback_query: click, message_reaction: reaction, update_id } = update;
  const change = update.my_chat_member ?? update.chat_member;
  const chat = (message ?? edited ?? click?.message ?? reaction ?? change)?.chat;
  if (!chat || chat.type === "channel" || chat.is_direct_messages) return [];
  if (message) return fromMessage(message, me);
  if (edited) return fromEdit(edited, update_id, me);
  if (click) return fromClick(click, now, me);
  if (reaction) return fromReaction(reaction, update_id, me);
  return change ? fromMemberChange(change, update_id, me) : [];
}

/** An upgrade also reports the bot as added to the new supergroup, although nobody added it. */
export function withoutUpgradeEchoes(events: Event[]): Event[] {
  const upgraded = events.flatMap((event) => (event.type === "moved" ? event.to : []));
  return events.filter((event) => event.type !== "added" || !upgraded.includes(event.chat.id));
}

/** Each bot sees its own message ids, so a new token must not meet the old one's keys. */
const keyOf = (me: Me, ...parts: (string | number)[]): string => ["telegram", me.id, ...parts].join(":");

function timeOf(date: number): number {
  if (!Number.isSafeInteger(date)) throw new TypeError("The update has no date.");
  return date * SECOND;
}

function fromMessage(message: Telegram.Message, me: Me): Event[] {
  const { chat, message_id, migrate_to_chat_id, migrate_from_chat_id, left_chat_member } = message;
  if (!Number.isSafeInteger(message_id)) throw new TypeError("The message has no id.");
  const base = { key: keyOf(me, chat.id, message_id), chat: chatOf(chat), time: timeOf(message.date) };

  if (migrate_to_chat_id || migrate_from_chat_id) {
    // Both the old chat and the new one announce it, in either order.
    const [from, to] = [migrate_from_chat_id ?? chat.id, migrate_to_chat_id ?? chat.id];
    const old = { ...base.chat, id: idOf(from) };
    return [{ ...base, type: "moved", key: keyOf(me, from, "moved"), chat: old, to: idOf(to) }];
  }
  const movers = left_chat_member ? [left_chat_member] : message.new_chat_members;
  if (movers) {
    const type = left_chat_member ? "left" : "joined";
    // The bot's own coming and going is taken from `my_chat_member` alone, which is never left out.
    const others = movers.filter((user) => user.id !== me.id);
    return others.map((user) => ({ ...base, type, key: `${base.key}:${user.id}`, person: personOf(user) }));
  }
  if (message.new_chat_title) return [{ ...base, type: "changed" }];
  const content = contentOf(message, me);
  return content ? [{ ...base, type: "message", ...content }] : [];
}

function fromEdit(message: Telegram.Message, updateId: number, me: Me): Event[] {
  const { chat, message_id, edit_date = message.date } = message;
  const content = contentOf(message, me);
  if (!content) return [];
  // Two edits can share a second, and update ids start over after a quiet week. Together they are unique.
  const key = keyOf(me, chat.id, "edit", edit_date, updateId);
  const post = String(message_id);
  return [{ type: "edit", key, chat: chatOf(chat), time: timeOf(edit_date), post, text: content.text }];
}

function fromClick({ id, from, message, data }: Telegram.CallbackQuery, now: number, me: Me): Event[] {
  if (!message || !data) return [];
  const base = { key: keyOf(me, "click", id), chat: chatOf(message.chat), time: now };
  return [{ ...base, type: "click", thread: threadOf(message), author: personOf(from), button: data, ref: id }];
}

function fromReaction(reaction: Telegram.MessageReactionUpdated, updateId: number, me: Me): Event[] {
  const { chat, user, date, message_id } = reaction;
  const [before, after] = [reaction.old_reaction, reaction.new_reaction].map((all) =>
    all.some((one) => one.type === "emoji" && one.emoji === "👎"),
  );
  if (!user || before === after) return [];
  const base = { key: keyOf(me, chat.id, "reaction", date, updateId), chat: chatOf(chat), time: timeOf(date) };
  return [{ ...base, type: "thumbsDown", post: String(message_id), author: personOf(user), takenBack: !after }];
}

function fromMemberChange(change: Telegram.ChatMemberUpdated, updateId: number, me: Me): Event[] {
  const { chat, date, old_chat_member: before, new_chat_member: after } = change;
  const present = isPresent(after);
  if (present === isPresent(before)) return [];
  const base = { key: keyOf(me, chat.id, "member", date, updateId), chat: chatOf(chat), time: timeOf(date) };
  if (after.user.id !== me.id) return [{ ...base, type: present ? "joined" : "left", person: personOf(after.user) }];
  if (!present) return [{ ...base, type: "removed" }];
  return chat.type === "private" ? [] : [{ ...base, type: "added", by: actorOf(change) }];
}
