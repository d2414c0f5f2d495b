import { hash } from "node:crypto";
import type { Attachment, Chat, Edit, Message, Person, Quote } from "../../core/event.ts";
import type { Self } from "./credentials.ts";
import { idOf } from "./directory.ts";
import { type SlackFile, type SlackMessage, threadOf, timeOf } from "./payloads.ts";
import { decoded, namesIn, type Reader, unescaped, withoutAddress } from "./text.ts";

/** The other subtypes are Slack's own notices: joins, topics, pins. */
const POSTS = new Set([undefined, "bot_message", "file_share", "me_message", "thread_broadcast"]);

export const isOurs = ({ user, bot_id }: SlackMessage, self: Self): boolean =>
  user === self.user || (bot_id !== undefined && bot_id === self.bot);

const isBot = (message: SlackMessage): boolean => message.bot_id !== undefined || message.subtype === "bot_message";

const isTalk = (message: SlackMessage, self: Self): boolean => POSTS.has(message.subtype) && !isOurs(message, self);

export const chatOf = (channel: string, message: SlackMessage | undefined, reader: Reader): Promise<Chat | undefined> =>
  reader.directory.chat(channel, message && !isBot(message) ? message.user : undefined);

/** Nothing for our own messages and Slack's notices. The key is the same for `message`, `app_mention` and history. */
export async function readMessage(channel: string, message: SlackMessage, reader: Reader): Promise<Message[]> {
  if (!isTalk(message, reader.self)) return [];
  const [chat, author, text, attachments, shared, root] = await Promise.all([
    chatOf(channel, message, reader),
    authorOf(message, reader),
    decoded(withoutAddress(message.text, reader.self), reader),
    attachmentsOf(message.files, reader),
    sharedIn(channel, message, reader),
    ourRootOf(channel, message, reader),
  ]);
  if (!chat || !author) return [];
  const thread = threadOf(message);
  const isForward = shared && !message.text.trim() && !attachments;
  return [
    {
      type: "message",
      key: `slack:${channel}:${message.ts}`,
      chat,
      time: timeOf(message.ts),
      post: message.ts,
      thread,
      opens: chat.type === "group" && !thread ? message.ts : undefined,
      author,
      names: namesIn(message.text, reader.self),
      ...(isForward
        ? { text: shared.text, attachments: shared.attachments, forwardedFrom: shared.author }
        : { text, attachments, quote: shared ?? root }),
    },
  ];
}

/** `message` is as it reads after the edit. */
export async function readEdit(channel: string, message: SlackMessage, at: string, reader: Reader): Promise<Edit[]> {
  if (!isTalk(message, reader.self)) return [];
  const [chat, text] = await Promise.all([
    chatOf(channel, message, reader),
    decoded(withoutAddress(message.text, reader.self), reader),
  ]);
  // Slack times edits in whole seconds, so the time alone would not tell two quick ones apart.
  const digest = hash("sha256", message.text).slice(0, 12);
  const key = `slack:${channel}:${message.ts}:edit:${at}:${digest}`;
  return chat ? [{ type: "edit", key, chat, time: timeOf(at), post: message.ts, text }] : [];
}

async function authorOf(message: SlackMessage, { directory }: Reader): Promise<Person | undefined> {
  const id = message.user ?? message.bot_id;
  if (!id) return undefined;
  if (!isBot(message)) return directory.person(id, message.user_team);
  return { id: idOf(id), is: "bot", name: message.bot_profile?.name ?? message.username ?? id };
}

async function attachmentsOf(files: SlackFile[] | undefined, { directory }: Reader): Promise<Attachment[] | undefined> {
  const present = files?.filter((file) => file.mode !== "tombstone") ?? [];
  const attachments = present.map(async (stub): Promise<Attachment> => {
    // In channels shared outside, events carry only a file's id.
    const file = stub.url_private ? stub : ((await directory.file(stub.id)) ?? stub);
    const kind = file.subtype === "slack_audio" ? "voice" : file.mimetype?.startsWith("image/") ? "image" : "file";
    return { ref: file.url_private ?? "", kind, name: file.name ?? file.id, mime: file.mimetype, bytes: file.size };
  });
  return present.length > 0 ? Promise.all(attachments) : undefined;
}

async function sharedIn(channel: string, message: SlackMessage, reader: Reader): Promise<Quote | undefined> {
  const share = message.attachments?.find((each) => each.is_share || each.is_msg_unfurl);
  if (!share) return undefined;
  const [text, attachments] = await Promise.all([
    decoded(share.text ?? "", reader),
    attachmentsOf(share.files, reader),
  ]);
  return {
    post: share.channel_id === channel ? share.ts : undefined,
    author: share.author_name ?? share.author_id ?? "Slack",
    ours: share.author_id === reader.self.user,
    text,
    attachments,
  };
}

/** Starting a thread under our message is a reply to it. What people say there afterwards may be to each other. */
async function ourRootOf(channel: string, message: SlackMessage, reader: Reader): Promise<Quote | undefined> {
  const { self, directory } = reader;
  const thread = threadOf(message);
  if (!thread || message.parent_user_id !== self.user) return undefined;
  const [root, ...replies] = await directory.opening(channel, thread);
  const isFirst = replies.find((reply) => isTalk(reply, self))?.ts === message.ts;
  return root && isFirst ? { post: root.ts, author: self.name, ours: true, text: unescaped(root.text) } : undefined;
}
