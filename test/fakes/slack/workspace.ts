export const TEAM = "T0TEAM";
export const BOT = { user: "U0SAMOVAR", id: "B0SAMOVAR", name: "samovar" };
export const SECRETS = { bot: "xoxb-1-fake-bot-token", app: "xapp-1-fake-app-token", signing: "fake-signing-secret" };

export type Json = Record<string, unknown>;

export interface User {
  id: string;
  name: string;
  bot?: boolean;
  guest?: boolean;
  /** From another workspace. */
  outsider?: boolean;
  language?: string;
}

export interface Conversation {
  id: string;
  kind: "channel" | "mpim" | "im";
  name: string;
  members: Set<string>;
  shared: boolean;
  messages: Message[];
}

/** A message as Slack's API and events show it. */
export interface Message extends Json {
  ts: string;
  text: string;
  user?: string;
  thread_ts?: string;
}

export interface StoredFile {
  id: string;
  name: string;
  mime: string;
  data: Buffer;
}

export type Workspace = ReturnType<typeof workspace>;

/** The state of one Slack workspace, with no behaviour towards the bot. */
export function workspace() {
  const users = new Map<string, User>([[BOT.user, { id: BOT.user, name: BOT.name, bot: true }]]);
  const conversations = new Map<string, Conversation>();
  let serial = 0;
  const newId = (prefix: string) => `${prefix}${String(++serial).padStart(6, "0")}`;

  const stamps = new Set<number>();
  function newTs(time = Date.now()) {
    let micros = Math.floor(time) * 1000 + 1;
    while (stamps.has(micros)) micros++;
    stamps.add(micros);
    return String(micros).replace(/\d{6}$/, ".$&");
  }

  function open(kind: Conversation["kind"], name: string, members: string[]) {
    const id = newId(kind === "im" ? "D" : "C");
    const conversation: Conversation = { id, kind, name, members: new Set(members), shared: false, messages: [] };
    conversations.set(id, conversation);
    return conversation;
  }

  /** By its own id, or by a person's id for their direct messages with the bot. */
  function find(id: string) {
    if (!users.has(id)) return conversations.get(id);
    const existing = [...conversations.values()].find(({ kind, name }) => kind === "im" && name === id);
    return existing ?? open("im", id, [id, BOT.user]);
  }

  function add(conversation: Conversation, fields: Json & { text: string; thread_ts?: string }, time?: number) {
    const message: Message = { type: "message", team: TEAM, ...fields, ts: newTs(time) };
    const root = conversation.messages.find(({ ts }) => ts === fields.thread_ts);
    if (root) {
      message.parent_user_id = root.user;
      Object.assign(root, { thread_ts: root.ts, latest_reply: message.ts });
    }
    conversation.messages.push(message);
    conversation.messages.sort((a, b) => a.ts.localeCompare(b.ts));
    return message;
  }

  /** Returns the event that Slack sends for it. */
  function change(message: Message, fields: Json) {
    const previous_message = { ...message };
    const ts = newTs();
    // Slack gives the time of an edit in whole seconds.
    Object.assign(message, fields, { edited: { user: message.user, ts: ts.replace(/\d{6}$/, "000000") } });
    return { type: "message", subtype: "message_changed", hidden: true, ts, message: { ...message }, previous_message };
  }

  /** Returns the event that Slack sends for it. A thread's root leaves a tombstone. */
  function erase(conversation: Conversation, message: Message) {
    const notice = { type: "message", hidden: true, ts: newTs(), previous_message: { ...message } };
    if (message.latest_reply) {
      Object.assign(message, { subtype: "tombstone", user: "USLACKBOT", text: "This message was deleted." });
      return { ...notice, subtype: "message_changed", message: { ...message } };
    }
    conversation.messages.splice(conversation.messages.indexOf(message), 1);
    return { ...notice, subtype: "message_deleted", deleted_ts: message.ts };
  }

  const files = new Map<string, StoredFile>();
  return { users, conversations, files, newId, newTs, open, find, add, change, erase };
}
