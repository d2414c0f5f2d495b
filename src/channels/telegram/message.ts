import type * as Telegram from "grammy/types";
import type { Message, Quote } from "../../core/event.ts";
import { attachmentsOf, describe } from "./media.ts";
import { authorOf, originName } from "./people.ts";
import { richWords } from "./rich.ts";
import { addressed, type Me, spelled, type Word, wordsIn } from "./words.ts";

type Content = Omit<Message, "type" | "key" | "chat" | "time">;

/** What somebody said. Unset for a service message. */
export function contentOf(message: Telegram.Message, me: Me): Content | undefined {
  const words = wordsOf(message);
  const attachments = attachmentsOf(message);
  if (!attachments && spelled(words) === "") return undefined;
  const forwardedFrom = message.forward_origin && originName(message.forward_origin);
  return {
    post: String(message.message_id),
    thread: threadOf(message),
    author: authorOf(message),
    // Forwarded words were addressed by someone else, somewhere else.
    ...(message.forward_origin ? { text: spelled(words) } : addressed(words, me)),
    quote: quoteOf(message, me),
    forwardedFrom,
    attachments,
    album: message.media_group_id,
  };
}

/** Without `is_topic_message` the id numbers a chain of replies, and sending to it fails. */
export const threadOf = (message: Telegram.MaybeInaccessibleMessage): string | undefined =>
  message.is_topic_message ? message.message_thread_id?.toString() : undefined;

function wordsOf(message: Telegram.Message): Word[] {
  if (message.rich_message) return richWords(message.rich_message.blocks);
  return wordsIn(message.text ?? message.caption ?? describe(message), message.entities ?? message.caption_entities);
}

function quoteOf(message: Telegram.Message, me: Me): Quote | undefined {
  const { reply_to_message: parent, external_reply: external, quote: selected } = message;
  if (external) {
    const { origin, chat, message_id } = external;
    return {
      post: chat?.id === message.chat.id ? message_id?.toString() : undefined,
      author: originName(origin),
      ours: origin.type === "user" && origin.sender_user.id === me.id,
      text: selected?.text ?? describe(external),
      attachments: attachmentsOf(external),
    };
  }
  // In a topic, a message that replies to nothing carries the topic's creation message.
  if (!parent || parent.forum_topic_created || String(parent.message_id) === threadOf(message)) return undefined;
  return {
    post: String(parent.message_id),
    author: parent.from || parent.sender_chat ? authorOf(parent).name : "someone",
    ours: parent.from?.id === me.id,
    text: selected?.text ?? spelled(wordsOf(parent)),
    attachments: attachmentsOf(parent),
  };
}
