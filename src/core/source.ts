import type { ChatId } from "./ids.ts";

/** Something that derived text was made from. Its scope is the chat where it was said or written. */
export interface Source {
  id: string;
  scope: ChatId;
}

/** Without its other fields, for where only the reference is to be stored. */
export const asSource = ({ id, scope }: Source): Source => ({ id, scope });

/** A fact that something rests on, and that is unverified or expired. */
export interface Shaky {
  id: string;
  text: string;
  expired: boolean;
}
