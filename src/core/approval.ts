/** Why a call goes to a person. */
export type Doubt =
  | { because: "dangerous" }
  | { because: "irreversible" }
  /** The run has read outside content, which may be what asks for this. */
  | { because: "outsideContent" }
  | { because: "hook"; says: string }
  /** It has run, and a hook holds its result back from the model. */
  | { because: "heldResult"; says: string }
  /** It timed out or was interrupted, and nobody knows whether it took effect. */
  | { because: "unknown" };

/** How an approval ended. For an unknown outcome, `approved` means that the call did take effect. */
export type Ruling = "approved" | "rejected" | "edited" | "expired" | "withdrawn";
