import { z } from "zod";
import type { Chat } from "../../../core/event.ts";
import { localPart } from "../../../core/ids.ts";
import { readTime } from "../dates.ts";
import { MOVED, type PastMessage, postByTime } from "../past.ts";
import { aboutValue, assumedZone, maybe, type Reading, whyNotValid } from "../reading.ts";
import {
  attachmentsOf,
  authorOf,
  idOf,
  isCommand,
  SUPERGROUPS,
  TelegramMessage,
  textOf,
  wholeNumber,
} from "./message.ts";

export const Header = z.object({ id: wholeNumber, type: z.string(), name: maybe(z.string()) });
export type Header = z.infer<typeof Header>;

/** A message's `order` must not be negative, and the ids from before a group became a supergroup are. */
const MIGRATED_SHIFT = 1_000_000_000;

/** Only there does everyone, the bot included, know a message by the same number. */
const isSupergroup = ({ type }: Header): boolean => /_(supergroup|channel)$/.test(type);

/**
 * Nothing for chats with bots, this one among them, and for Telegram's own, which hold login codes. A private chat
 * goes by the other person's id in an export, but here that id is their chat with the bot, so it gets one of its own.
 */
export function chatOf(header: Header, exporter?: string): Chat | undefined {
  const { id, type, name } = header;
  const group = (number: number): Chat => ({
    id: idOf(number),
    type: "group",
    title: name,
    exposed: type.startsWith("public"),
  });
  if (isSupergroup(header)) return group(id < 0 ? id : SUPERGROUPS - id);
  if (type === "private_group") return group(-Math.abs(id));
  if (type === "saved_messages")
    return { id: `telegram:saved-${id}`, type: "group", title: "Saved Messages (private)" };
  if (type !== "personal_chat" || id === 777_000) return undefined;
  const pair = [String(id), ...(exporter ? [localPart(exporter)] : [])].sort();
  return { id: `telegram:dm-${pair.join("-")}`, type: "group", title: `${name ?? "Deleted Account"} (private)` };
}

/** Reads one chat's records in order. Gives a message, or what is wrong, or nothing for what is not talk. */
export function readerOf(
  header: Header,
  chat: Chat,
  reading: Reading,
): (record: unknown) => PastMessage | string | undefined {
  /** An export marks a topic only as a reply to the topic's first message, or to another message in it. */
  const topics = new Map<number, string>();
  let second = { time: 0, said: new Map<string, number>() };

  function byTime(time: number, author: string): string {
    if (time !== second.time) second = { time, said: new Map() };
    const nth = second.said.get(author) ?? 0;
    second.said.set(author, nth + 1);
    return postByTime(time, author, nth);
  }

  return (record) => {
    const { data: message, error } = TelegramMessage.safeParse(record);
    if (!message) return whyNotValid(error);
    const { id, reply_to_message_id: parent, reply_to_peer_id: elsewhere, forwarded_from: forwarded } = message;
    const thread =
      message.action === "topic_created" ? String(id) : parent && !elsewhere ? topics.get(parent) : undefined;
    if (thread) topics.set(id, thread);
    const [text, attachments] = [textOf(message), attachmentsOf(message)];
    if (message.type === "service" || isCommand(message) || !(text || attachments)) return undefined;

    const author = authorOf(message);
    if (!author) return `message ${id} has no "from_id"`;
    if (reading.self.includes(author.id)) return undefined;
    const date = message.date_unixtime || message.date;
    if (!date) return `message ${id} has no "date"`;
    const when = readTime(date, reading);
    if ("problem" in when) return aboutValue(`message ${id}: date`, date, when.problem);
    if (when.assumed) reading.remark(assumedZone(reading.timeZone));

    const post = !isSupergroup(header)
      ? byTime(when.time, author.id)
      : id < 0
        ? MOVED + byTime(when.time, author.id)
        : String(id);
    const forwardedFrom = forwarded === null ? "someone" : forwarded;
    return {
      chat,
      post,
      thread,
      author,
      text,
      time: when.time,
      order: id < 0 ? id + MIGRATED_SHIFT : id,
      forwardedFrom,
      attachments,
    };
  };
}
