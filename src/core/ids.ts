/** `telegram:-1001` or `slack:C0AB`. A person's private chat has that person's id. */
export type ChatId = string;
/** `telegram:42` or `slack:U0AB`. */
export type PersonId = string;
/** The platform's own id for a message, unique within its chat. */
export type PostId = string;

/** Whoever sits at the machine, and so also their chat. */
export const TERMINAL = "terminal:you";

/** Where something is said. Without `thread` it is the chat's main line. */
export interface Place {
  chat: ChatId;
  thread?: string;
}

/** The name of the channel that a chat or person belongs to. */
export const channelOf = (id: string): string => id.slice(0, id.indexOf(":"));

/** The platform's own id for a chat or person. */
export const localPart = (id: string): string => id.slice(id.indexOf(":") + 1);

/** Whether a list names a sender, or has `@domain` for their address. All are folded. */
export const isAmong = (sender: string, listed: string[]): boolean =>
  listed.some((one) => (one.startsWith("@") ? sender.endsWith(one) : sender === one));
