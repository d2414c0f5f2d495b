import type { ChatId, PersonId, PostId } from "./ids.ts";

/** What any channel turns its input into. Events are plain JSON, because runs keep them as their input. */
export type Event =
  | Message
  | Edit
  | Deletion
  | Click
  | ThumbsDown
  | Added
  | Removed
  | Moved
  | Membership
  | ChatChanged
  | Arrival
  | TaskEvent;

export interface Chat {
  id: ChatId;
  /** Anything with more than one person in it is a group, a Slack group DM too. */
  type: "private" | "group";
  title?: string;
  /** Whether people outside the team can read it: public on Telegram, shared outside on Slack. Unset if unknown. */
  exposed?: boolean;
}

export interface Person {
  id: PersonId;
  /**
   * `anonymous` speaks for a chat and holds no rights. `operator` sits at the machine's terminal and holds all.
   * `guest` is a Slack guest or someone from another workspace. `agent` is another program that hands us tasks.
   */
  is: "person" | "guest" | "bot" | "agent" | "anonymous" | "operator";
  name: string;
  /** Without the `@`. */
  handle?: string;
  /** A BCP 47 tag, as the platform reports it. */
  language?: string;
  timeZone?: string;
}

export interface Attachment {
  /** Whatever the channel needs to download it. Holds no secret. */
  ref: string;
  kind: "image" | "voice" | "file";
  name: string;
  mime?: string;
  bytes?: number;
}

interface EventBase {
  /** The same for every delivery of the same thing, and unique across channels. Intake drops repeats by it. */
  key: string;
  chat: Chat;
  /** When it happened on the platform, in epoch milliseconds. */
  time: number;
}

export interface Message extends EventBase {
  type: "message";
  /** Unset for input that leaves no message behind, such as a Slack slash command. */
  post?: PostId;
  /** The thread that it was said in. */
  thread?: string;
  /** Set where an answer would open a new thread, named after this message. */
  opens?: string;
  author: Person;
  /**
   * Plain text or the caption. Links are spelled out and mentions of others read `@name`. A mention of this bot that
   * opens or closes the text is removed, and a platform's own command form reads `/name arguments`.
   */
  text: string;
  /** Whom it names: this bot (a mention or a command of its own), or else only other people or bots. */
  names?: "us" | "others";
  quote?: Quote;
  forwardedFrom?: string;
  attachments?: Attachment[];
  /** Shared by messages that were sent as one. */
  album?: string;
}

/** What is said in an event of another type, as a message. */
export const asMessage = ({ key, time, chat }: EventBase, said: Omit<Message, keyof EventBase | "type">): Message => ({
  type: "message",
  key,
  time,
  chat,
  ...said,
});

/** The message that another one replies to, or the part of it that was selected. */
export interface Quote {
  post?: PostId;
  author: string;
  /** Whether this bot wrote it. */
  ours: boolean;
  text: string;
  attachments?: Attachment[];
  /** It is what the turn is about, and not just its background. */
  isSubject?: boolean;
}

export interface Edit extends EventBase {
  type: "edit";
  post: PostId;
  text: string;
}

export interface Deletion extends EventBase {
  type: "deletion";
  post: PostId;
}

export interface Click extends EventBase {
  type: "click";
  thread?: string;
  author: Person;
  button: string;
  /** Whatever the channel needs to acknowledge it. */
  ref: string;
}

/** Someone has given a message that reaction. No other reaction is an event. */
export interface ThumbsDown extends EventBase {
  type: "thumbsDown";
  post: PostId;
  author: Person;
  takenBack: boolean;
}

/** The bot was added to a group. */
export interface Added extends EventBase {
  type: "added";
  by?: Person;
}

/** The bot was removed from a group, or blocked by a person. */
export interface Removed extends EventBase {
  type: "removed";
}

/** The chat lives on under a new id. */
export interface Moved extends EventBase {
  type: "moved";
  to: ChatId;
}

export interface Membership extends EventBase {
  type: "joined" | "left";
  person: Person;
}

/** Nothing happened but what `chat` now says. */
export interface ChatChanged extends EventBase {
  type: "changed";
}

/** Outside content for a chat of another channel. It wakes nothing but rules. */
export interface Arrival extends Omit<EventBase, "chat"> {
  type: "arrival";
  chat: Pick<Chat, "id">;
  /** What rules know it as. */
  kind: "webhook" | "mail";
  /** It holds no rights, whatever its name. */
  sender: Pick<Person, "id" | "name">;
  text: string;
  /** Digests leave it out. Search still finds it. */
  routine?: boolean;
}

/** Another agent starts a task, answers its question or calls it off. Tasks of one thread share their talk. */
export interface TaskEvent extends EventBase {
  type: "task";
  author: Person;
  task: PostId;
  thread: string;
  order: { to: "start"; skill: string; text: string } | { to: "answer"; text: string } | { to: "cancel" };
}
