import type { Extras, Post, Room, Said } from "../platform.ts";
import type { Delivery } from "./delivery.ts";
import { detect } from "./text.ts";
import { BOT, type Chat, inTopic, type Message, seconds, type User, type World } from "./world.ts";

const ANONYMOUS = { id: 1087968824, is_bot: true, first_name: "Group", username: "GroupAnonymousBot" };

/** What people write and press. */
export function talk(world: World, delivery: Delivery) {
  function deliver(chat: Chat, kind: "message" | "edited_message", message: Message) {
    if (chat.bot === "kicked" || chat.movedTo) return;
    const deaf = world.privacyMode && chat.info.type !== "private" && chat.bot !== "administrator";
    if (!deaf || passesPrivacyMode(chat, message)) delivery.push({ [kind]: structuredClone(message) });
  }

  function written(chat: Chat, typed: string, asCaption: boolean) {
    let text = typed.replaceAll(/@bot\b/g, `@${BOT.username}`);
    if (chat.info.type !== "private") text = text.replace(/^\/\w+(?=\s|$)/, `$&@${BOT.username}`);
    const byName: object[] = [];
    const nameless = [...world.users.values()].filter((user) => !user.username);
    for (let at = text.indexOf("@"); at >= 0; at = text.indexOf("@", at + 1)) {
      const user = nameless.find(({ first_name }) => text.startsWith(first_name, at + 1));
      if (!user) continue;
      text = text.slice(0, at) + text.slice(at + 1);
      byName.push({ type: "text_mention", offset: at, length: user.first_name.length, user });
    }
    const found = [...detect(text), ...byName];
    const entities = found.length > 0 ? found : undefined;
    return asCaption ? { caption: text || undefined, caption_entities: entities } : { text, entities };
  }

  function media({ kind, name, mime, data, bytes = data.length }: NonNullable<Extras["files"]>[number]) {
    const stored = (content: Buffer, size: number) => {
      const file_id = `file-${world.nextId()}`;
      world.files.set(file_id, { name, data: content, bytes: size });
      return { file_id, file_unique_id: file_id, file_size: size };
    };
    const file = stored(data, bytes);
    if (kind === "voice") return { voice: { ...file, duration: 3, mime_type: mime } };
    if (kind === "file") return { document: { ...file, file_name: name, mime_type: mime } };
    const thumbnail = { ...stored(Buffer.from("thumbnail"), 9), width: 90, height: 60 };
    return { photo: [thumbnail, { ...file, width: 1280, height: 853 }] };
  }

  function say(from: User, chat: Chat, text: string, extras: Extras, more: object = {}): Said {
    const { replyTo, forwardedFrom, files = [], thread = replyTo?.thread } = extras;
    // In a topic, a message that replies to nothing carries the topic's creation message.
    const parent = chat.messages.get(Number(replyTo?.id ?? thread));
    const common = {
      date: seconds(extras.time),
      // Outside topics, a supergroup numbers reply chains with the same field.
      ...(parent && chat.info.type === "supergroup" && { message_thread_id: parent.message_id }),
      ...inTopic(thread),
      reply_to_message: parent && { ...parent, reply_to_message: undefined },
      forward_origin: forwardedFrom && { type: "user", date: seconds(), sender_user: world.userOf(forwardedFrom) },
      media_group_id: files.length > 1 ? String(world.nextId()) : undefined,
      ...more,
    };
    const [first, ...rest] = files.map(media);
    const messages = [{ ...first, ...written(chat, text, Boolean(first)) }, ...rest].map((content) =>
      world.addMessage(chat, from, { ...common, ...content }),
    );
    for (const message of messages) deliver(chat, "message", message);
    return { id: String(messages[0].message_id), room: chat.room, thread };
  }

  function createTopic(from: User, chat: Chat, name: string) {
    if (!chat.info.is_forum && chat.info.type !== "private") throw new Error(`${chat.room.name} is not a forum.`);
    const message = world.addMessage(chat, from, { forum_topic_created: { name, icon_color: 7322096 } });
    Object.assign(message, inTopic(message.message_id));
    deliver(chat, "message", message);
    return String(message.message_id);
  }

  function find({ id, room }: Said) {
    const chat = world.chatOf(room);
    const message = chat.messages.get(Number(id));
    if (!message) throw new Error(`${room.name} has no message ${id}.`);
    return { chat, message };
  }

  function press(who: Room, room: Room, post: number, data: string) {
    const [from, chat] = [world.userOf(who), world.chatOf(room)];
    const message = chat.messages.get(post) ?? { chat: chat.info, message_id: post, date: 0 };
    const id = String(world.nextId());
    world.clicks.set(id, { by: from.id, answered: false });
    delivery.push({ callback_query: structuredClone({ id, from, message, chat_instance: chat.room.id, data }) });
  }

  return {
    async say(author: Room, room: Room, text: string, extras: Extras = {}) {
      const chat = world.chatOf(room);
      // Nobody can write to a bot without unblocking it.
      if (chat.info.type === "private") chat.bot = "member";
      return say(world.userOf(author), chat, text, extras);
    },
    /** Says it as an admin who hides behind the group's name. */
    async sayAnonymously(room: Room, text: string) {
      const chat = world.chatOf(room);
      return say(ANONYMOUS, chat, text, {}, { sender_chat: chat.info });
    },
    async openThread(author: Room, room: Room, text: string) {
      const [user, chat] = [world.userOf(author), world.chatOf(room)];
      const thread = createTopic(user, chat, text.slice(0, 128));
      say(user, chat, text, { thread });
      return thread;
    },
    /** A topic that the bot created. */
    botTopic: async (room: Room) => createTopic(BOT, world.chatOf(room), "Samovar's topic"),
    async edit(said: Said, text: string) {
      const { chat, message } = find(said);
      Object.assign(message, written(chat, text, !("text" in message)), { edit_date: seconds() });
      deliver(chat, "edited_message", message);
    },
    async redeliver(said: Said) {
      const { chat, message } = find(said);
      deliver(chat, "message", message);
    },
    async react(who: Room, post: Post, emoji: string, { takeBack = false } = {}) {
      const [given, none] = [[{ type: "emoji", emoji }], []];
      const where = { chat: world.chatOf(post.room).info, message_id: Number(post.id), date: seconds() };
      const change = { old_reaction: takeBack ? given : none, new_reaction: takeBack ? none : given };
      delivery.push({ message_reaction: structuredClone({ ...where, user: world.userOf(who), ...change }) });
    },
    async click(who: Room, post: Post, label: string) {
      const data = world.chatOf(post.room).buttonData.get(`${post.id} ${label}`);
      if (!data) throw new Error(`The post never had a button "${label}". It has: ${post.buttons.join(", ")}.`);
      press(who, post.room, Number(post.id), data);
    },
    /** A click by the button's data, also on a post from before this fake's time. */
    press,
  };
}

/** A plain mention does not pass. */
function passesPrivacyMode(chat: Chat, message: Message) {
  const [command, addressee] = String(message.text).match(/^\/\w+(?:@(\w+))?/) ?? [];
  const isOurCommand = addressee ? addressee.toLowerCase() === BOT.username : command && chat.posts.size > 0;
  const parent = message.reply_to_message as Message | undefined;
  return Boolean(isOurCommand || message.forum_topic_created || (parent && chat.posts.has(parent.message_id)));
}
