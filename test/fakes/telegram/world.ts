import type { Post, Room } from "../platform.ts";

export const BOT = { id: 7000001, is_bot: true, first_name: "Samovar", username: "samovar_bot" };

export interface User {
  id: number;
  is_bot: boolean;
  first_name: string;
  username?: string;
  language_code?: string;
}

export type Message = { message_id: number; date: number } & Record<string, unknown>;

export interface Chat {
  /** As the Bot API shows it. */
  info: { id: number; type: string; title?: string; first_name?: string; username?: string; is_forum?: true };
  room: Room;
  members: Set<number>;
  bot: "member" | "administrator" | "kicked";
  movedTo?: number;
  messages: Map<number, Message>;
  posts: Map<number, Post>;
  /** Every button that a post has ever had, since a screen can be out of date. */
  buttonData: Map<string, string>;
  typings: number;
}

export type World = ReturnType<typeof newWorld>;

/** Everything that Telegram knows. */
export function newWorld(privacyMode: boolean) {
  const chats = new Map<number, Chat>();
  const users = new Map<number, User>();
  let lastId = 100;
  const nextId = () => ++lastId;
  return {
    privacyMode,
    chats,
    users,
    nextId,
    files: new Map<string, { name: string; data: Buffer; bytes: number }>(),
    clicks: new Map<string, { by: number; answered: boolean; notice?: string }>(),
    /** By language code; the default menu is under "". */
    commands: {} as Record<string, { command: string; description: string }[]>,

    chatOf: (room: Room) => known(chats.get(numberOf(room)), room),
    userOf: (room: Room) => known(users.get(numberOf(room)), room),

    addChat(info: Chat["info"], members: Iterable<number>): Chat {
      const chat: Chat = {
        info,
        room: { id: `telegram:${info.id}`, name: info.title ?? info.first_name ?? "" },
        members: new Set(members),
        bot: "member",
        messages: new Map(),
        posts: new Map(),
        buttonData: new Map(),
        typings: 0,
      };
      chats.set(info.id, chat);
      return chat;
    },

    addMessage(chat: Chat, from: User, fields: object): Message {
      const message = { message_id: nextId(), from, chat: { ...chat.info }, date: seconds(), ...fields };
      chat.messages.set(message.message_id, message);
      return message;
    },
  };
}

export const seconds = (ms = Date.now()) => Math.floor(ms / 1000);

export const inTopic = (thread?: string | number) =>
  thread === undefined ? {} : { message_thread_id: Number(thread), is_topic_message: true };

const numberOf = (room: Room) => Number(room.id.replace("telegram:", ""));

function known<T>(found: T | undefined, room: Room): T {
  if (!found) throw new Error(`The fake Telegram does not know ${room.id}.`);
  return found;
}
