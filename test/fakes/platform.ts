/**
 * What a test can do on any fake platform, so that one story runs on all of them. Ids are the product's
 * (`telegram:42`), and an actor is also the room of their private chat with the bot.
 */
export interface FakePlatform {
  /** Settings that point the bot at this fake. */
  env: Record<string, string>;
  /** Where the bot's HTTP listener is, for the modes in which the platform calls the bot. */
  deliverTo(url: string): void;
  close(): Promise<void>;

  person(name: string, traits?: { bot?: boolean; guest?: boolean; language?: string }): Room;
  /** The bot is in it already, without having been told. `threads` makes a Telegram group a forum. */
  group(title: string, members: Room[], traits?: { threads?: boolean; exposed?: boolean }): Room;

  /**
   * `@bot` in the text becomes a real mention of the bot, `@Name` one of that person, and a leading `/name` the
   * platform's own form of that command. Resolves once it is on its way, also while the bot is down.
   */
  say(author: Room, room: Room, text: string, extras?: Extras): Promise<Said>;
  /** Opens a thread that starts with `text`, and returns the thread's id. */
  openThread(author: Room, room: Room, text: string): Promise<string>;
  edit(said: Said, text: string): Promise<void>;
  /** Delivers a message once more, as after a lost acknowledgement. */
  redeliver(said: Said): Promise<void>;
  click(who: Room, post: Post, label: string): Promise<void>;
  /** Adds that reaction, or takes it back. */
  react(who: Room, post: Post, thumb: "👍" | "👎", how?: { takeBack?: boolean }): Promise<void>;
  addBot(by: Room, room: Room): Promise<void>;
  /** Removes the bot from a group, or blocks it in a private chat. Later sends there fail. */
  removeBot(by: Room, room: Room): Promise<void>;
  join(who: Room, room: Room): Promise<void>;
  /** With `quietly`, the bot is not told and can only find out by asking. */
  leave(who: Room, room: Room, how?: { quietly?: boolean }): Promise<void>;
  /** Makes a group public, or shares it outside. The bot may only learn of it with the next message. */
  expose(room: Room): Promise<void>;
  /** Resolves once the bot has acknowledged everything sent so far. */
  acknowledged(): Promise<void>;

  /** Snapshots of the bot's messages and files as people see them now, oldest first. */
  posts(room: Room): Post[];
  /** What the bot showed to this person alone after a click. */
  notices(who: Room): string[];
  /** How many typing or status signals the room has had. */
  typings(room: Room): number;
  /** The names of the files that the bot has downloaded. */
  downloads: string[];
  /** Everything that the fake refused as malformed. A correct bot leaves this empty. */
  violations: string[];
  /** Answers the next `times` (default 1) such calls for `room` with a 429 or a 500. */
  fail(call: "send" | "edit" | "isMember", room: Room, how: { retryAfter?: number; times?: number }): void;
}

export interface Room {
  id: string;
  name: string;
}

export interface Extras {
  thread?: string;
  /** Replies to that message the way people do on the platform. */
  replyTo?: Said | Post;
  /** Epoch milliseconds; now by default. */
  time?: number;
  forwardedFrom?: Room;
  /** Several are sent as one: an album on Telegram. `bytes` overrides the size that the platform reports. */
  files?: { kind: "image" | "voice" | "file"; name: string; mime: string; data: Buffer; bytes?: number }[];
}

export interface Said {
  id: string;
  room: Room;
  thread?: string;
}

export interface Post extends Said {
  /** As read on screen, with no markup. Empty for a file. */
  text: string;
  /** Every text that it has had, the present one last. */
  versions: string[];
  codeBlocks: string[];
  links: string[];
  /** Whoever the platform would notify because of the text. */
  pings: string[];
  /** Whether the platform would fetch a preview for a link in it. */
  previews: boolean;
  buttons: string[];
  file?: { name: string; text: string };
}
