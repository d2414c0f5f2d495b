import type { RequestListener } from "node:http";
import type { Attachment, Click, Event, Message, Person } from "./event.ts";
import type { ChatId, PersonId, Place, PostId } from "./ids.ts";
import type { Block } from "./markdown/tree.ts";
import type { TextFile } from "./reply.ts";
import type { Tasks } from "./task.ts";

/** A way in. A channel that is no more than this brings arrivals to the chats of other channels. */
export interface Inlet {
  /** The prefix of its ids. */
  readonly name: string;
  /** The other side takes one listener at a time, so among workers only one listens. */
  readonly hasOneListener?: boolean;
  /** Checks the credentials. A `SetupError` stops start-up; after any other error `listen` keeps trying. */
  connect?(): Promise<void>;
  /**
   * Passes on everything that arrives until `signal` aborts, and outlasts outages. The platform is told that an
   * event arrived only after `accept` has resolved; if that rejects, the event must come again.
   */
  listen(host: Host, signal: AbortSignal): Promise<void>;
}

/** One way in and out. `Page` is whatever the platform takes as one message; it must be plain JSON. */
export interface Channel<Page = unknown> extends Inlet, Directory, Outlet<Page> {
  /** What people type before a command's name. */
  readonly commandPrefix: string;
  /** The platform does not report deleted messages. */
  readonly hidesDeletions?: boolean;
  /** What people type to mention the bot. Final once `connect` has succeeded. */
  handle(): string;
  /** Pure. The address at which a chat's members can open a message, where the platform has one. */
  linkTo?(place: Place, post: PostId): string | undefined;
}

export const speaks = (inlet: Inlet): inlet is Channel => "send" in inlet;

/** What the platform can be asked. */
interface Directory {
  /** Rejects when the platform cannot say. */
  isMember(chat: ChatId, person: PersonId): Promise<boolean>;
  /** Rejects once more than `maxBytes` have arrived. */
  download(attachment: Attachment, maxBytes: number, signal: AbortSignal): Promise<Uint8Array>;
  /** What was said in a thread, oldest first, on platforms that tell. */
  pastOf?(place: Required<Place>): Promise<Message[]>;
  /**
   * What was said in a chat from `since` on, thread replies included. The newest page comes first, and each page is
   * oldest first. It waits out rate limits, and rejects once `signal` aborts.
   */
  historyOf?(chat: ChatId, since: number, signal: AbortSignal): AsyncIterable<Message[]>;
  /** Some guest who is in a group, on platforms that have guests. */
  guestIn?(chat: ChatId): Promise<Person | undefined>;
  /** Whether the platform keeps a group's ordinary talk from the bot. */
  isDeafIn?(chat: ChatId): Promise<boolean>;
}

/** Every method makes one attempt, and rejects with a `Refusal` where the platform gave a reason. */
export interface Outlet<Page> {
  /** Pure. At least one page, each within the platform's limits; the buttons go on the last. */
  render(blocks: Block[], buttons: Key[][]): Page[];
  send(to: Place, page: Page, replyTo?: PostId): Promise<PostId>;
  /** An edit that changes nothing succeeds. */
  edit(chat: ChatId, post: PostId, page: Page): Promise<void>;
  remove(chat: ChatId, post: PostId): Promise<void>;
  upload(to: Place, file: TextFile): Promise<void>;
  /** Shows that an answer is coming, for five seconds at least. */
  typing(to: Place): Promise<void>;
  /** Ends a click's spinner, and shows `notice` (plain text) to that person alone. */
  acknowledge(click: Click, notice?: string): Promise<void>;
  /** How often unfinished text may be updated. Chats with the same `bucket` share that pace. Unset: never. */
  draftPace?(chat: ChatId): { bucket: string; everyMs: number };
}

/** A button as the platform sees it. The id is at most 64 ASCII characters. */
export interface Key {
  id: string;
  label: string;
}

/** What the rest of the program lends to a listening channel. */
export interface Host {
  /** Stores events durably, in order. An arrival or a task that may not come in rejects with `NotAdmitted`. */
  accept(events: Event[]): Promise<void>;
  /** Serves `path` on the one HTTP listener, for POST unless told otherwise. `/name/` takes all below it. */
  route(path: string, handler: RequestListener, method?: "GET" | "POST"): Promise<void>;
  /** Counts a sender's request, over all workers. Past `most` in a minute, gives the milliseconds to wait, and else 0. */
  count(sender: string, most: number): Promise<number>;
  /** How the tasks of a chat stand. */
  tasks: Tasks;
  /** Small durable values of the channel's own. */
  cursors: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string): Promise<void>;
  };
  /** The enabled groups and known private chats of this channel. What was said before `since` must not be fetched. */
  chats(): Promise<{ id: ChatId; since: number }[]>;
  /** The commands worth showing in a menu, by language. The first language is the default. */
  menus: { language: string; commands: { name: string; description: string }[] }[];
}

export type RefusalReason =
  | { because: "rateLimited"; waitMs: number }
  | { because: "moved"; to: ChatId }
  /** The message to edit or remove no longer exists. */
  | { because: "postGone" }
  /** Trying again cannot help: the bot was removed or blocked, or the platform rejects the content. */
  | { because: "final" };

/** A platform's "no". Any other error from a channel counts as passing, and is retried. */
export class Refusal extends Error {
  constructor(
    readonly reason: RefusalReason,
    message: string,
  ) {
    super(message);
  }
}

/** Intake's "no". Its message is for whoever sent the event. */
export class NotAdmitted extends Error {}

/** The sender is not wanted, so there is no use in keeping its event for later. */
export class Blocked extends NotAdmitted {}
