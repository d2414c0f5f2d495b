import { z } from "zod";

/** A detail in a shape that we do not know must not cost us the whole message. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = maybe(z.string());
const flag = maybe(z.boolean());
const ts = z.string().regex(/^\d+(\.\d+)?$/);

export const slackFile = z.object({
  id: z.string(),
  name: text,
  mimetype: text,
  subtype: text,
  mode: text,
  size: maybe(z.number()),
  url_private: text,
});
export type SlackFile = z.infer<typeof slackFile>;

const share = z.object({
  is_share: flag,
  is_msg_unfurl: flag,
  author_id: text,
  author_name: text,
  channel_id: text,
  ts: text,
  text,
  files: maybe(z.array(slackFile)),
});

const slackMessage = z.object({
  ts,
  subtype: text,
  text: z.string().catch(""),
  user: text,
  user_team: text,
  bot_id: text,
  bot_profile: maybe(z.object({ name: text })),
  username: text,
  thread_ts: text,
  parent_user_id: text,
  latest_reply: maybe(ts),
  edited: maybe(z.object({ ts })),
  files: maybe(z.array(slackFile)),
  attachments: maybe(z.array(share)),
});
export type SlackMessage = z.infer<typeof slackMessage>;

export const messagesIn = (page: { messages?: unknown[] }): SlackMessage[] =>
  (page.messages ?? []).flatMap((message) => slackMessage.safeParse(message).data ?? []);

const inChannel = { channel: z.string(), event_ts: ts };

/** Every event that the manifest subscribes to. */
export const slackEvent = z.discriminatedUnion("type", [
  slackMessage.extend({
    type: z.literal(["message", "app_mention"]),
    channel: z.string(),
    message: maybe(slackMessage),
    previous_message: maybe(slackMessage),
    deleted_ts: text,
  }),
  z.object({
    type: z.literal(["member_joined_channel", "member_left_channel"]),
    ...inChannel,
    user: z.string(),
    team: text,
    inviter: text,
  }),
  z.object({ type: z.literal(["channel_left", "group_left", "channel_shared", "channel_unshared"]), ...inChannel }),
  z.object({
    type: z.literal(["reaction_added", "reaction_removed"]),
    user: z.string(),
    // Any other reaction fails to parse, and is acknowledged like whatever else we do not act on.
    reaction: z.string().regex(/^(-1|thumbsdown)(::|$)/),
    item: z.object({ channel: z.string(), ts }),
    event_ts: ts,
  }),
  z.object({
    type: z.literal("channel_id_changed"),
    old_channel_id: z.string(),
    new_channel_id: z.string(),
    event_ts: ts,
  }),
]);
export type SlackEvent = z.infer<typeof slackEvent>;

const callback = z.object({ type: z.literal("event_callback"), event: slackEvent, is_ext_shared_channel: flag });

const click = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id: z.string(), team_id: text }),
  channel: z.object({ id: z.string() }),
  message: maybe(z.object({ ts, thread_ts: text })),
  actions: z.tuple([z.object({ action_id: z.string(), action_ts: ts })], z.unknown()),
});
export type SlackClick = z.infer<typeof click>;

const command = z.object({
  type: z.literal("command").default("command"),
  command: z.string(),
  text: z.string().catch(""),
  channel_id: z.string(),
  user_id: z.string(),
  trigger_id: z.string(),
});
export type SlackCommand = z.infer<typeof command>;

/** Whatever Slack sends that we act on, by either way in. */
export const payload = z.union([callback, click, command]);
export type Payload = z.infer<typeof payload>;

export function conversationOf(body: Payload): string {
  if (body.type === "command") return body.channel_id;
  if (body.type === "block_actions") return body.channel.id;
  if ("item" in body.event) return body.event.item.channel;
  return body.event.type === "channel_id_changed" ? body.event.old_channel_id : body.event.channel;
}

/** Epoch milliseconds. */
export const timeOf = (stamp: string): number => Math.floor(Number(stamp) * 1000);

/** The thread that a message is a reply in. Slack gives a thread's root its own `ts` as `thread_ts`. */
export const threadOf = (message: { ts: string; thread_ts?: string }): string | undefined =>
  message.thread_ts === message.ts ? undefined : message.thread_ts;
