import { z } from "zod";
import type { Attachment, Chat, Person } from "../../../core/event.ts";
import { isOnCalendar } from "../../../core/time.ts";
import type { PastMessage } from "../past.ts";
import { maybe } from "../reading.ts";

const text = maybe(z.string());
const flag = maybe(z.boolean());
/** It is the message's id, so a number, which has lost its trailing zeros, gets its six decimals back. */
const ts = z
  .union([
    z.string().regex(/^\d+(\.\d+)?$/),
    z
      .number()
      .positive()
      .transform((seconds) => seconds.toFixed(6)),
  ])
  .refine((seconds) => isOnCalendar(Number(seconds) * 1000));
const file = z.object({ id: text, name: text, mimetype: text, mode: text });

/** The other subtypes are Slack's own notices: joins, topics, pins. */
const POSTS = new Set([undefined, "bot_message", "file_share", "file_comment", "me_message", "thread_broadcast"]);

export const SlackMessage = z
  .object({
    ts,
    subtype: text,
    text: z.string().nullish(),
    user: text,
    user_profile: maybe(z.object({ display_name: text, real_name: text })),
    bot_id: text,
    bot_profile: maybe(z.object({ name: text })),
    username: text,
    thread_ts: maybe(ts),
    comment: maybe(z.object({ user: text, comment: text })),
    files: maybe(z.array(file)),
    attachments: maybe(z.array(z.object({ is_share: flag, is_msg_unfurl: flag, author_name: text, text }))),
  })
  .refine((message) => !POSTS.has(message.subtype) || senderOf(message), { path: ["user"] });
type SlackMessage = z.infer<typeof SlackMessage>;

/** By Slack's own ids. A private channel is left out, since not every reader may know its name. */
export interface Names {
  people: Map<string, Person>;
  channels: Map<string, string>;
}

export const idOf = (slackId: string): string => `slack:${slackId}`;

const senderOf = (message: {
  user?: string;
  bot_id?: string;
  username?: string;
  comment?: { user?: string };
}): string | undefined =>
  message.user ?? message.comment?.user ?? message.bot_id ?? (message.username && `bot-${message.username}`);

/** Reads it as the Slack channel reads a live one. Nothing for a notice. */
export function slackMessageOf(message: SlackMessage, chat: Chat, names: Names): PastMessage | undefined {
  if (!POSTS.has(message.subtype)) return undefined;
  const own = (message.comment?.comment ?? message.text ?? "").trim();
  const attachments = attachmentsOf(message);
  const shared =
    own || attachments ? undefined : message.attachments?.find((each) => each.is_share || each.is_msg_unfurl);
  const text = decoded(shared?.text ?? own, names);
  if (!text && !attachments) return undefined;
  return {
    chat,
    post: message.ts,
    thread: message.thread_ts === message.ts ? undefined : message.thread_ts,
    author: authorOf(message, names),
    text,
    time: Math.floor(Number(message.ts) * 1000),
    order: Number(message.ts.split(".")[1]?.slice(3, 6) ?? 0),
    forwardedFrom: shared && (shared.author_name ?? "Slack"),
    attachments,
  };
}

function authorOf(message: SlackMessage, { people }: Names): Person {
  const { user, bot_id, subtype, bot_profile, username, user_profile } = message;
  const id = senderOf(message) ?? "";
  const listed = people.get(id);
  if (bot_id || subtype === "bot_message" || user === "USLACKBOT") {
    return { id: idOf(id), is: "bot", name: bot_profile?.name ?? username ?? listed?.name ?? id };
  }
  return listed ?? { id: idOf(id), is: "person", name: user_profile?.display_name || user_profile?.real_name || id };
}

/** Without the address, which in an export carries a token. */
function attachmentsOf({ files = [] }: SlackMessage): Attachment[] | undefined {
  const present = files.filter(({ mode }) => mode !== "tombstone");
  if (present.length === 0) return undefined;
  return present.map(({ id, name, mimetype: mime }) => ({
    ref: "",
    kind: mime?.startsWith("image/") ? "image" : "file",
    name: name ?? id ?? "file",
    mime,
  }));
}

const ESCAPES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
const unescaped = (text: string): string => text.replaceAll(/&(?:lt|gt|amp);/g, (entity) => ESCAPES[entity] ?? entity);

/** Slack's markup as plain text, with mentions named and links spelled out. */
const decoded = (text: string, names: Names): string =>
  text.replaceAll(
    /<((?:[@#!]|[a-z][\w+.-]*:)[^<>|]+)(?:\|([^<>]*))?>|&(?:lt|gt|amp);/g,
    (entity, target?: string, label?: string) =>
      target ? spelled(unescaped(target), unescaped(label ?? ""), names) : unescaped(entity),
  );

function spelled(target: string, label: string, { people, channels }: Names): string {
  const [sigil, id] = [target.charAt(0), target.slice(1)];
  if (sigil === "@") return `@${people.get(id)?.name ?? (label || id)}`;
  if (sigil === "#") return `#${label || channels.get(id) || id}`;
  if (sigil === "!") return label || `@${id.replace("subteam^", "")}`;
  if (!label) return target;
  return target === label || target.replace(/^\w+:(\/\/)?/, "") === label ? label : `${label} (${target})`;
}
