export type WokenBy =
  "private" | "mention" | "reply" | "command" | "skill" | "keyword" | "followUp" | "attention" | "schedule" | "rule";

export type QuietBecause =
  | "notAddressed"
  | "fromBot"
  | "muted"
  /** Another item of the same album woke the bot. */
  | "sameAlbum"
  /** It arrived long after it was sent. */
  | "late"
  | "greeting"
  /** Attentive waking had used up its share of this chat's messages. */
  | "attentionSpent"
  | "considering"
  | "judgedQuiet"
  | "judgedUnsure";

export type WakeReason = WokenBy | QuietBecause;

export type Wake = { wake: true; by: WokenBy } | { wake: false; because: QuietBecause };
