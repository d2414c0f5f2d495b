import type { Shortfall } from "./budget.ts";

/** Stops start-up. Its message is one line that names the cause and the fix, and holds no secret. */
export class SetupError extends Error {}

/** Why work could not be done, as data, so that it survives the journal and is worded in the reader's language. */
export type Trouble =
  | { kind: "noModel" }
  /** Unreachable, overloaded, too slow or cut off, after every retry and the fallback. */
  | { kind: "modelDown"; detail: string }
  | { kind: "modelKey" }
  /** The provider rejects the request itself, as with an unknown model name. */
  | { kind: "modelRefused"; detail: string }
  /** Empty, or not in the form that was asked for, even after a second try. */
  | { kind: "badAnswer" }
  /** The model or provider cannot take this sort of input. */
  | { kind: "unsupported"; input: "image" | "voice" }
  /** A step that must not run twice was cut short, and nobody knows whether it took effect. */
  | { kind: "interrupted"; step: string }
  /** The run was begun by another release and no longer fits the code. */
  | { kind: "outdated" }
  /** A run that this one was waiting for was stopped. */
  | { kind: "cancelled" }
  /** While it waited, its asker lost access or its chat lost the right to hear what it had read. */
  | { kind: "audienceChanged" }
  | ({ kind: "overBudget" } & Shortfall)
  /** An operator's hook said no. */
  | { kind: "blocked"; detail: string }
  | { kind: "bug"; detail: string };

/** An expected way for work to fail. Steps do not retry it. */
export class Failure extends Error {
  constructor(readonly trouble: Trouble) {
    super("detail" in trouble ? `${trouble.kind}: ${trouble.detail}` : trouble.kind);
  }
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A failed query's own message lists its values, which are people's words, and leaves out why it failed.
  return "query" in error && error.cause ? messageOf(error.cause) : error.message;
}

/** Such as `ENOENT`, where an error has one. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error ? String(error.code) : undefined;

export const troubleOf = (error: unknown): Trouble =>
  error instanceof Failure ? error.trouble : { kind: "bug", detail: messageOf(error) };
