import type { PersonId, Place, PostId } from "./ids.ts";

/** Whom and what a piece of work is for. Its replies, trace and spending are filed under this. */
export interface Origin extends Place {
  /** The id of the event that caused it. */
  event: string;
  person?: PersonId;
  session?: string;
  /** The message to answer. */
  post?: PostId;
  /** The message that it replies to. */
  quoted?: PostId;
  /** The skill that it is part of. */
  skill?: string;
  /** The tier that its skill asks for, in place of the fast one that background work gets. */
  tier?: "fast" | "default" | "strong";
  /** The schedule that started it, and when it was due if it is late. */
  schedule?: string;
  late?: number;
  /** Nobody is waiting for it. */
  background?: boolean;
}
