import type { Event } from "../../core/event.ts";
import { type Language, languageOf } from "../../core/words/catalogue.ts";
import { isDirect } from "./directory.ts";
import { type SlackClick, type SlackCommand, threadOf, timeOf } from "./payloads.ts";
import { decoded, type Reader } from "./text.ts";

/** What a payload comes to. `answer` rides on the acknowledgement, and only the sender sees it. */
export interface Reading {
  events: Event[];
  answer?: string;
}

const NOT_HERE: Record<Language, (name: string) => string> = {
  en: (name) => `I am not in this conversation. Message me directly, or add me to a channel with /invite @${name}.`,
  zh: (name) => `我不在这个对话里。请直接私信我，或用 /invite @${name} 把我加入频道。`,
};

export async function readClick(click: SlackClick, { directory }: Reader): Promise<Reading> {
  const { user, channel, message, actions } = click;
  const [{ action_id: button, action_ts: at }] = actions;
  const [chat, author] = await Promise.all([
    directory.chat(channel.id, user.id),
    directory.person(user.id, user.team_id),
  ]);
  if (!chat) return { events: [] };
  const key = `slack:${channel.id}:${at}:click:${user.id}`;
  const thread = message && threadOf(message);
  return { events: [{ type: "click", key, chat, time: timeOf(at), thread, author, button, ref: channel.id }] };
}

export async function readCommand(command: SlackCommand, time: number, reader: Reader): Promise<Reading> {
  const { self, directory } = reader;
  const { channel_id: channel, user_id: user } = command;
  const [isHere, group, author, line] = await Promise.all([
    directory.isBotIn(channel),
    isDirect(channel) ? undefined : directory.chat(channel),
    directory.person(user),
    decoded(command.text.trim(), reader),
  ]);
  // Slack offers the command everywhere, also where the bot cannot post.
  if (!isHere) return { events: [], answer: NOT_HERE[languageOf(author.language) ?? "en"](self.name) };
  // Not remembered as their channel with the bot: if the look-up failed, it may be one with somebody else.
  const chat = group ?? { id: author.id, type: "private" };
  const text = `/${line.replace(/^\//, "") || "help"}`;
  const key = `slack:command:${command.trigger_id}`;
  return { events: [{ type: "message", key, chat, time, author, text, names: "us" }] };
}
