import type { Event } from "../../core/event.ts";
import { idOf } from "./directory.ts";
import { chatOf, isOurs, readEdit, readMessage } from "./messages.ts";
import { type SlackEvent, timeOf } from "./payloads.ts";
import type { Reader } from "./text.ts";

type Talk = Extract<SlackEvent, { type: "message" | "app_mention" }>;
type Reaction = Extract<SlackEvent, { item: unknown }>;

/** `exposed` is the envelope's word on whether the channel is shared outside, which is fresher than any look-up. */
export async function readEvent(event: SlackEvent, exposed: boolean | undefined, reader: Reader): Promise<Event[]> {
  const events =
    "ts" in event
      ? await readTalk(event, reader)
      : "item" in event
        ? await readReaction(event, reader)
        : await readChange(event, reader);
  return events.map((each) =>
    each.type !== "arrival" && each.chat.type === "group" && exposed
      ? { ...each, chat: { ...each.chat, exposed } }
      : each,
  );
}

async function readTalk(event: Talk, reader: Reader): Promise<Event[]> {
  const { channel, message, previous_message: before } = event;
  if (event.deleted_ts) return readDeletion(event, event.deleted_ts, reader);
  if (event.subtype === "message_changed" && message) {
    // A thread's root is not deleted but replaced.
    if (message.subtype === "tombstone") return readDeletion(event, message.ts, reader);
    // Slack reports a new link preview or reply count as a change too.
    const isEdit = before ? before.text !== message.text : message.edited !== undefined;
    return isEdit ? readEdit(channel, message, message.edited?.ts ?? event.ts, reader) : [];
  }
  return event.edited ? readEdit(channel, event, event.edited.ts, reader) : readMessage(channel, event, reader);
}

async function readDeletion(event: Talk, post: string, reader: Reader): Promise<Event[]> {
  const { channel, previous_message: before } = event;
  if (before && (isOurs(before, reader.self) || before.subtype === "tombstone")) return [];
  const chat = await chatOf(channel, before, reader);
  const key = `slack:${channel}:${post}:deletion`;
  return chat ? [{ type: "deletion", key, chat, time: timeOf(event.ts), post }] : [];
}

async function readReaction({ type, user, item, event_ts }: Reaction, { directory }: Reader): Promise<Event[]> {
  const [chat, author] = await Promise.all([directory.chat(item.channel, user), directory.person(user)]);
  const happening = { key: `slack:${item.channel}:${event_ts}:${type}:${user}`, time: timeOf(event_ts), post: item.ts };
  return chat ? [{ ...happening, type: "thumbsDown", chat, author, takenBack: type === "reaction_removed" }] : [];
}

async function readChange(event: Exclude<SlackEvent, Talk | Reaction>, { self, directory }: Reader): Promise<Event[]> {
  const channel = event.type === "channel_id_changed" ? event.old_channel_id : event.channel;
  const member = "user" in event && event.user !== self.user ? event : undefined;
  const inviter = "inviter" in event && !member ? event.inviter : undefined;
  // Anything but somebody else's coming or going changes what we know of the channel.
  if (!member) directory.forget(channel);
  const [chat, person, by] = await Promise.all([
    directory.chat(channel),
    member && directory.person(member.user, member.team),
    inviter ? directory.person(inviter) : undefined,
  ]);
  if (!chat) return [];
  const key = `slack:${channel}:${event.event_ts}:${event.type}${member ? `:${member.user}` : ""}`;
  const happening = { key, chat, time: timeOf(event.event_ts) };
  switch (event.type) {
    case "member_joined_channel":
      return [person ? { ...happening, type: "joined", person } : { ...happening, type: "added", by }];
    case "member_left_channel":
      return [person ? { ...happening, type: "left", person } : { ...happening, type: "removed" }];
    case "channel_left":
    case "group_left":
      return [{ ...happening, type: "removed" }];
    case "channel_shared":
      return [{ ...happening, type: "changed", chat: { ...chat, exposed: true } }];
    case "channel_unshared":
      return [{ ...happening, type: "changed" }];
    case "channel_id_changed":
      return [{ ...happening, type: "moved", to: idOf(event.new_channel_id) }];
  }
}
