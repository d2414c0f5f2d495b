import type { Clock } from "../../core/clock.ts";
import type { Chat, Person } from "../../core/event.ts";
import { type ChatId, localPart } from "../../core/ids.ts";
import type { Log } from "../../core/log.ts";
import { type Client, refuse, slackCodeOf } from "./client.ts";
import { lookup } from "./lookup.ts";
import { messagesIn, type SlackFile, type SlackMessage, slackFile } from "./payloads.ts";

/** Who is who and what is where. Only `channelOf` can reject or take long; the rest falls back on ids. */
export interface Directory {
  /** `team` is their workspace, where the event tells it. */
  person(user: string, team?: string): Promise<Person>;
  /** `user` is the person acting there, if any. Unset for direct messages whose person cannot be found. */
  chat(channel: string, user?: string): Promise<Chat | undefined>;
  /** Unset for a private channel, whose name not every reader may know. */
  publicName(channel: string): Promise<string | undefined>;
  /** Asks anew. True unless Slack says otherwise. */
  isBotIn(channel: string): Promise<boolean>;
  forget(channel: string): void;
  file(id: string): Promise<SlackFile | undefined>;
  /** A thread's root and its first replies. */
  opening(channel: string, thread: string): Promise<SlackMessage[]>;
  /** Slack's id for the conversation behind a chat. */
  channelOf(chat: ChatId): Promise<string>;
  /** The same without asking Slack, so unset for a private chat that has been quiet since the start. */
  knownChannelOf(chat: ChatId): string | undefined;
}

export const idOf = (slackId: string): string => `slack:${slackId}`;
export const isDirect = (channel: string): boolean => channel.startsWith("D");
export const isPrivate = (chat: ChatId): boolean => /^[UW]/.test(localPart(chat));

export function directory(
  client: Client,
  ourTeam: () => string | undefined,
  deps: { clock: Clock; log: Log },
): Directory {
  const users = lookup(deps, async (user) => (await client.users.info({ user, include_locale: true })).user);
  const files = lookup(deps, async (file) => slackFile.parse((await client.files.info({ file })).file));
  const openings = lookup(deps, async (id) => {
    const [channel = "", ts = ""] = id.split(" ");
    return messagesIn(await client.conversations.replies({ channel, ts, limit: 10 }));
  });
  const conversations = lookup(deps, (channel) => describe(client, channel));
  const directChannels = new Map<string, string>();

  async function privateChat(channel: string, user: string | undefined): Promise<Chat | undefined> {
    const person = user ?? (await conversations.get(channel))?.user;
    if (!person) return undefined;
    directChannels.set(person, channel);
    return { id: idOf(person), type: "private" };
  }

  return {
    async person(id, team) {
      const user = await users.get(id);
      const home = user?.team_id ?? team ?? ourTeam();
      const isGuest = user?.is_restricted || user?.is_ultra_restricted || user?.is_stranger || home !== ourTeam();
      return {
        id: idOf(id),
        is: user?.is_bot || id === "USLACKBOT" ? "bot" : isGuest ? "guest" : "person",
        name: user?.profile?.display_name || user?.profile?.real_name || user?.real_name || user?.name || id,
        handle: user?.name,
        language: user?.locale,
        timeZone: user?.tz,
      };
    },
    async chat(channel, user) {
      if (isDirect(channel)) return privateChat(channel, user);
      const known = await conversations.get(channel);
      return { id: idOf(channel), type: "group", title: known?.name, exposed: known?.exposed };
    },
    async publicName(channel) {
      const known = await conversations.get(channel);
      return known?.isPublic ? known.name : undefined;
    },
    async isBotIn(channel) {
      conversations.forget(channel);
      return (await conversations.get(channel))?.hasBot ?? true;
    },
    forget: conversations.forget,
    file: files.get,
    opening: async (channel, thread) => (await openings.get(`${channel} ${thread}`)) ?? [],
    knownChannelOf: (chat) => (isPrivate(chat) ? directChannels.get(localPart(chat)) : localPart(chat)),
    async channelOf(chat) {
      const id = localPart(chat);
      if (!isPrivate(chat)) return id;
      const channel =
        directChannels.get(id) ?? (await client.conversations.open({ users: id }).catch(refuse)).channel?.id;
      if (!channel) throw new Error("Slack opened no direct messages.");
      directChannels.set(id, channel);
      return channel;
    },
  };
}

interface Conversation {
  hasBot: boolean;
  name?: string;
  isPublic?: boolean;
  exposed?: boolean;
  /** The other side of direct messages. */
  user?: string;
}

async function describe(client: Client, id: string): Promise<Conversation> {
  try {
    const { channel = {} } = await client.conversations.info({ channel: id });
    return {
      hasBot: channel.is_member !== false,
      name: channel.name,
      isPublic: channel.is_private === false,
      exposed: Boolean(channel.is_ext_shared || channel.is_pending_ext_shared),
      user: "user" in channel && typeof channel.user === "string" ? channel.user : undefined,
    };
  } catch (error) {
    if (slackCodeOf(error) === "channel_not_found") return { hasBot: false };
    throw error;
  }
}
