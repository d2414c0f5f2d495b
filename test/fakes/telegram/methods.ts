import type { Post } from "../platform.ts";
import { ApiError, Violation } from "./errors.ts";
import { display } from "./text.ts";
import { BOT, type Chat, inTopic, type World } from "./world.ts";

const NO_TEXT = { text: "", codeBlocks: [], links: [], pings: [], previews: false };

/** The Bot API's methods, other than those that deliver updates. */
export function botMethods(world: World) {
  function reach(chatId: unknown): Chat {
    const chat = world.chats.get(Number(chatId));
    if (!chat) throw new ApiError(400, "Bad Request: chat not found");
    if (chat.movedTo) {
      const parameters = { migrate_to_chat_id: chat.movedTo };
      throw new ApiError(400, "Bad Request: group chat was upgraded to a supergroup chat", parameters);
    }
    if (chat.bot !== "kicked") return chat;
    const how = chat.info.type === "private" ? "blocked by the user" : `kicked from the ${chat.info.type} chat`;
    throw new ApiError(403, `Forbidden: bot was ${how}`);
  }

  function publish(payload, content: Pick<Post, keyof typeof NO_TEXT | "file">, fields: object) {
    const { chat_id, message_thread_id: thread, reply_parameters: reply, reply_markup } = payload;
    const chat = reach(chat_id);
    checkThread(chat, thread);
    if (reply && !chat.messages.has(reply.message_id) && !reply.allow_sending_without_reply) {
      throw new ApiError(400, "Bad Request: message to be replied not found");
    }
    const keys = keysOf(reply_markup);
    const message = world.addMessage(chat, BOT, { ...inTopic(thread), ...fields, reply_markup });
    const post = { id: String(message.message_id), room: chat.room, thread: thread?.toString(), ...content };
    chat.posts.set(message.message_id, { ...post, versions: [content.text], buttons: offer(chat, post.id, keys) });
    return message;
  }

  return {
    getMe: () => ({ ...BOT, can_join_groups: true, can_read_all_group_messages: !world.privacyMode }),

    sendMessage(payload) {
      const content = contentOf(payload);
      return publish(payload, content, { text: content.text });
    },

    sendDocument(payload) {
      const { name, data } = payload.document;
      if (!data?.length) throw new Violation("file must be non-empty");
      if (data.length > 50 * 1024 * 1024) throw new ApiError(413, "Request Entity Too Large");
      const document = { file_id: `file-${world.nextId()}`, file_name: name, file_size: data.length };
      world.files.set(document.file_id, { name, data, bytes: data.length });
      return publish(payload, { ...NO_TEXT, file: { name, text: data.toString() } }, { document });
    },

    editMessageText(payload) {
      const { chat_id, message_id, reply_markup } = payload;
      const chat = reach(chat_id);
      const [post, message] = [chat.posts.get(message_id), chat.messages.get(message_id)];
      if (!post || !message) throw new ApiError(400, "Bad Request: message to edit not found");
      if (post.file) throw new Violation("there is no text in the message to edit");
      const content = contentOf(payload);
      const edited = { ...post, ...content, buttons: offer(chat, post.id, keysOf(reply_markup)) };
      if (JSON.stringify([edited, reply_markup]) === JSON.stringify([post, message.reply_markup])) {
        throw new ApiError(400, "Bad Request: message is not modified");
      }
      const versions = content.text === post.text ? post.versions : [...post.versions, content.text];
      chat.posts.set(message_id, { ...edited, versions });
      return Object.assign(message, { text: content.text, reply_markup });
    },

    deleteMessage({ chat_id, message_id }) {
      const chat = reach(chat_id);
      if (!chat.posts.delete(message_id)) throw new ApiError(400, "Bad Request: message to delete not found");
      return chat.messages.delete(message_id);
    },

    sendChatAction({ chat_id, message_thread_id }) {
      const chat = reach(chat_id);
      checkThread(chat, message_thread_id);
      chat.typings++;
      return true;
    },

    answerCallbackQuery({ callback_query_id, text }) {
      if (text?.length > 200) throw new Violation("MESSAGE_TOO_LONG");
      const click = world.clicks.get(callback_query_id);
      if (!click || click.answered) {
        throw new ApiError(400, "Bad Request: query is too old and response timeout expired or query ID is invalid");
      }
      Object.assign(click, { answered: true, notice: text });
      return true;
    },

    getChatMember({ chat_id, user_id }) {
      const chat = reach(chat_id);
      if (user_id === BOT.id) return { user: BOT, status: chat.bot };
      const user = world.users.get(user_id);
      if (!user) throw new ApiError(400, "Bad Request: user not found");
      return { user, status: chat.members.has(user_id) ? "member" : "left" };
    },

    getFile({ file_id }) {
      const file = world.files.get(file_id);
      if (!file) throw new Violation("invalid file_id");
      if (file.bytes > 20 * 1024 * 1024) throw new ApiError(400, "Bad Request: file is too big");
      return { file_id, file_size: file.bytes, file_path: `documents/${file_id}` };
    },

    setMyCommands({ commands, language_code = "" }) {
      if (!/^([a-z]{2})?$/.test(language_code)) throw new Violation("invalid language code specified");
      if (commands.length > 100) throw new Violation("BOT_COMMANDS_TOO_MUCH");
      for (const { command, description } of commands) {
        if (!/^[a-z0-9_]{1,32}$/.test(command)) throw new Violation("BOT_COMMAND_INVALID");
        if (!description || description.length > 256) throw new Violation("BOT_COMMAND_DESCRIPTION_INVALID");
      }
      world.commands[language_code] = commands;
      return true;
    },
  };
}

function contentOf({ text, parse_mode, link_preview_options }) {
  const shown = display(text, parse_mode);
  const previews = !link_preview_options?.is_disabled && shown.links.some((link) => link.startsWith("http"));
  return { ...shown, previews };
}

/** General has no creation message, so thread 1 fails too. */
function checkThread(chat: Chat, thread: unknown) {
  if (thread !== undefined && !chat.messages.get(Number(thread))?.forum_topic_created) {
    throw new Violation("message thread not found");
  }
}

function keysOf(markup): { text: string; callback_data: string }[] {
  const rows = markup?.inline_keyboard ?? [];
  if (rows.some((row) => row.length > 8) || rows.flat().length > 100) throw new Violation("REPLY_MARKUP_TOO_LONG");
  for (const { text, callback_data } of rows.flat()) {
    if (!text?.trim()) throw new Violation("BUTTON_TEXT_INVALID");
    if (!callback_data || Buffer.byteLength(callback_data) > 64) throw new Violation("BUTTON_DATA_INVALID");
  }
  return rows.flat();
}

function offer(chat: Chat, post: string, keys: ReturnType<typeof keysOf>) {
  for (const key of keys) chat.buttonData.set(`${post} ${key.text}`, key.callback_data);
  return keys.map((key) => key.text);
}
