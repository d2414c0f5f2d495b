import type { PersonId, Place, PostId } from "./ids.ts";
import type { Source } from "./source.ts";
export const HAPPENINGS = ["message", "fact", "note", "file", "run", "tool", "webhook", "mail"] as const;

/** Something that a rule can match. */
export interface Happening extends Place {
  kind: (typeof HAPPENINGS)[number];
  /** What keywords and patterns are looked for in. */
  text: string;
  person: PersonId;
  /** The event whose work brought it about. */
  cause: string;
  /** What `text` was made from. */
  sources: Source[];
  post?: PostId;
  /** Of a file, and its workspace. */
  path?: string;
  workspace?: string;
  /** The id of a roundtable or sprint. */
  work?: string;
  /** It comes from another bot, which may be answering us. */
  fromBot?: boolean;
}
