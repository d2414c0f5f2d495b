import { messageOf, SetupError } from "./errors.ts";
import type { ChatId } from "./ids.ts";

/** What a check saw. After a `failure` something that is set up does not work; after a `warning` it works less well. */
export type Finding =
  { grade: "ok" | "note"; text: string } | { grade: "warning" | "failure"; text: string; fix: string };

export const ok = (text: string): Finding => ({ grade: "ok", text });
export const note = (text: string): Finding => ({ grade: "note", text });
export const warning = (text: string, fix: string): Finding => ({ grade: "warning", text, fix });
export const failure = (text: string, fix: string): Finding => ({ grade: "failure", text, fix });

export const failed = (findings: Finding[]): boolean => findings.some(({ grade }) => grade === "failure");

/** A `SetupError` ends with its own fix. Any other error gets `fix`. */
export function failureOf(error: unknown, fix = "Check again. If it stays, report it as a bug."): Finding {
  const [, cause, ownFix] = (error instanceof SetupError && /^(.*\.) ([A-Z].*)$/s.exec(error.message)) || [];
  return failure(cause ?? messageOf(error), ownFix ?? fix);
}

/** What `setup` and `doctor` need to know of a platform. Nothing in it may take events from a bot that is running. */
export interface Guide {
  /** In the order in which a person comes by them. */
  tokens: Token[];
  /** Checks what else must be so, once the tokens are right. `groups` are the platform's enabled ones. */
  review(groups: { id: ChatId; title: string }[]): Promise<Finding[]>;
  /** How to send the bot its pairing code. */
  pairing(handle: string, code: string): string;
  /** How to bring it into a group. */
  invitation(handle: string): string;
}

export interface Token {
  variable: string;
  label: string;
  /** How to come by it. */
  steps: string[];
  check(token: string): Promise<Finding>;
}
