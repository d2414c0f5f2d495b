import type { Attachment, Chat, Message, Person } from "../../core/event.ts";
import type { PostId } from "../../core/ids.ts";

/** A message from before the bot was listening, under the same ids that it would have had live. */
export interface PastMessage {
  chat: Chat;
  post: PostId;
  thread?: string;
  author: Person;
  text: string;
  time: number;
  /** Orders the messages of one millisecond. From 0 to 2³¹ − 1. */
  order?: number;
  forwardedFrom?: string;
  attachments?: Attachment[];
}

/** A record that cannot be read. `at` is where a person would find it. */
export interface BadRecord {
  at: string;
  problem: string;
}

export type Entry = PastMessage | BadRecord;

/** For a page that `Channel.historyOf` yields. */
export const pastFrom = (page: Message[]): PastMessage[] =>
  page.flatMap(({ post, ...message }, order) => (post ? [{ ...message, post, order }] : []));

/** The prefix of an author who is only a name, with no account on any platform. */
export const NAMED = "import:";

/** `moveChat` puts this before the posts of a chat that got a new id. */
export const MOVED = "moved:";

/**
 * Stands in for the post of a message that the export numbers otherwise than the bot would. It is the same in every
 * member's export. `nth` counts that author's messages within the second.
 */
export const postByTime = (time: number, author: string, nth: number): PostId =>
  `at:${Math.floor(time / 1000)}:${author}:${nth}`;

export const isByTime = (post: PostId): boolean => post.startsWith("at:") || post.startsWith(`${MOVED}at:`);
