import type { Room } from "../platform.ts";
import type { Delivery } from "./delivery.ts";
import { BOT, type Chat, seconds, type User, type World } from "./world.ts";

const SUPERGROUPS = -1_000_000_000_000;

/** Who exists, and who comes and goes. */
export function groups(world: World, delivery: Delivery) {
  function announce(chat: Chat, from: User, fields: object) {
    if (chat.bot !== "kicked") delivery.push({ message: world.addMessage(chat, from, fields) });
  }

  const change = (chat: Chat, from: User, user: User, before: string, after: string) => ({
    chat: { ...chat.info },
    from,
    date: seconds(),
    old_chat_member: { user, status: before },
    new_chat_member: { user, status: after },
  });

  function setBot(by: Room, chat: Chat, status: Chat["bot"], before: string = chat.bot) {
    delivery.push({ my_chat_member: change(chat, world.userOf(by), BOT, before, status) });
    chat.bot = status;
  }

  function tellAdmins(chat: Chat, user: User, before: string, after: string) {
    if (chat.bot === "administrator") delivery.push({ chat_member: change(chat, user, user, before, after) });
  }

  return {
    /** A name that cannot be a username makes a person who has none. */
    person(name: string, traits: { bot?: boolean; language?: string } = {}) {
      const id = world.nextId();
      const names = { first_name: name, username: /^\w+$/.test(name) ? name : undefined };
      world.users.set(id, { id, is_bot: traits.bot ?? false, ...names, language_code: traits.language });
      return world.addChat({ id, type: "private", ...names }, [id]).room;
    },

    group(title: string, members: Room[], { threads = false, exposed = false } = {}) {
      const number = world.nextId();
      const info: Chat["info"] =
        threads || exposed ? { id: SUPERGROUPS - number, type: "supergroup" } : { id: -number, type: "group" };
      if (threads) info.is_forum = true;
      if (exposed) info.username = `group${number}`;
      const ids = members.map((member) => world.userOf(member).id);
      return world.addChat({ ...info, title }, ids).room;
    },

    async addBot(by: Room, room: Room) {
      const chat = world.chatOf(room);
      setBot(by, chat, "member", chat.info.type === "private" ? "kicked" : "left");
      if (chat.info.type !== "private") announce(chat, world.userOf(by), { new_chat_members: [BOT] });
    },

    /** Makes the bot an admin, which privacy mode does not apply to. */
    promoteBot: async (by: Room, room: Room) => setBot(by, world.chatOf(room), "administrator"),

    async removeBot(by: Room, room: Room) {
      const chat = world.chatOf(room);
      if (chat.info.type !== "private") announce(chat, world.userOf(by), { left_chat_member: BOT });
      setBot(by, chat, "kicked");
    },

    async join(who: Room, room: Room) {
      const [user, chat] = [world.userOf(who), world.chatOf(room)];
      chat.members.add(user.id);
      announce(chat, user, { new_chat_members: [user] });
      tellAdmins(chat, user, "left", "member");
    },

    async leave(who: Room, room: Room, { quietly = false } = {}) {
      const [user, chat] = [world.userOf(who), world.chatOf(room)];
      chat.members.delete(user.id);
      if (quietly) return;
      announce(chat, user, { left_chat_member: user });
      tellAdmins(chat, user, "member", "left");
    },

    /** Keeps the id, although Telegram would first upgrade a basic group. */
    async expose(room: Room) {
      const { info } = world.chatOf(room);
      Object.assign(info, { type: "supergroup", username: `group${world.nextId()}` });
    },

    /** Turns a group into a supergroup, and returns it under its new id. Telegram reports the bot as added there. */
    async upgrade(room: Room) {
      const old = world.chatOf(room);
      const chat = world.addChat({ ...old.info, id: SUPERGROUPS - world.nextId(), type: "supergroup" }, old.members);
      const by = world.users.get([...old.members][0]) ?? BOT;
      chat.bot = old.bot;
      old.movedTo = chat.info.id;
      delivery.push({ my_chat_member: change(chat, by, BOT, "left", chat.bot) });
      announce(old, by, { migrate_to_chat_id: chat.info.id });
      announce(chat, by, { migrate_from_chat_id: old.info.id, sender_chat: chat.info });
      return chat.room;
    },
  };
}
