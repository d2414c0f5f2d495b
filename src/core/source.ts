import type { ChatId } from "./ids.ts";

/** Something that derived text was made from. Its scope is the chat where it was said or written. */
export interface Source {
  id: string;
  scope: ChatId;
}

/** A fact that something rests on, and that is unverified or expired. */
export interface Shaky {
  id: string;
  text: string;
  expired: boolean;
}
