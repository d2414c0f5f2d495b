import type * as Telegram from "grammy/types";
import type { Chat, Person } from "../../core/event.ts";
import { idOf } from "./ids.ts";

export function chatOf(chat: Telegram.Chat): Chat {
  if (chat.type === "private") return { id: idOf(chat.id), type: "private" };
  return { id: idOf(chat.id), type: "group", title: chat.title, exposed: Boolean(chat.username) };
}

export const personOf = (user: Telegram.User): Person => ({
  id: idOf(user.id),
  is: user.is_bot ? "bot" : "person",
  name: nameOf(user),
  handle: user.username,
  language: user.language_code,
});

/** With `sender_chat`, `from` is a placeholder that all such senders share. */
export function authorOf({ from, sender_chat, author_signature, is_automatic_forward }: Telegram.Message): Person {
  if (sender_chat) {
    const name = author_signature ?? nameOf(sender_chat);
    return { id: idOf(sender_chat.id), is: is_automatic_forward ? "bot" : "anonymous", name };
  }
  if (!from) throw new TypeError("The message has no sender.");
  return personOf(from);
}

/** A change of membership has no `sender_chat`, so only the placeholder gives an anonymous admin away. */
export const actorOf = ({ from, chat }: Telegram.ChatMemberUpdated): Person =>
  from.username === "GroupAnonymousBot" ? { id: idOf(chat.id), is: "anonymous", name: nameOf(chat) } : personOf(from);

export function originName(origin: Telegram.MessageOrigin): string {
  switch (origin.type) {
    case "user":
      return nameOf(origin.sender_user);
    case "hidden_user":
      return origin.sender_user_name;
    case "chat":
      return nameOf(origin.sender_chat);
    case "channel":
      return nameOf(origin.chat);
    default:
      return "someone";
  }
}

export const isPresent = (member: Telegram.ChatMember): boolean =>
  member.status === "restricted" ? member.is_member : ["creator", "administrator", "member"].includes(member.status);

export const nameOf = (who: { title?: string; first_name?: string; last_name?: string }): string =>
  who.title ?? [who.first_name, who.last_name].filter(Boolean).join(" ");
