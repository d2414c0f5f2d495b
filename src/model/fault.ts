import { APIConnectionError, APIError } from "openai";
import { AnswerTooLarge } from "../core/bounded-fetch.ts";
import { SECOND } from "../core/clock.ts";
import { codeOf, messageOf, type Trouble } from "../core/errors.ts";
import { glimpse } from "../core/text.ts";

const LONGEST_DETAIL = 200;

/** One attempt failed because of the provider. Its message may hold a key, so only `troubleOf` lets it out. */
export class Fault extends Error {
  constructor(
    message: string,
    /** Absent when no response came, or one broke off. */
    readonly status?: number,
    private readonly retryAfter?: string,
  ) {
    super(message);
  }

  /** Whether the same request may succeed a moment later. */
  get transient(): boolean {
    if (this.status === undefined) return true;
    // OpenAI reports an empty account with the status of a rate limit.
    if (this.status === 429) return !/exceeded your current quota|insufficient.quota/i.test(this.message);
    return this.status === 408 || this.status === 409 || this.status >= 500;
  }

  /** How long the provider asks us to wait, in seconds or until a date. */
  waitMs(now: number): number {
    if (!this.retryAfter) return 0;
    const seconds = Number(this.retryAfter);
    return Number.isNaN(seconds) ? Date.parse(this.retryAfter) - now || 0 : seconds * SECOND;
  }

  troubleOf(secrets: readonly string[]): Trouble {
    const aboutKey = (this.status === 400 || this.status === 403) && /api.?key/i.test(this.message);
    if (this.status === 401 || aboutKey) return { kind: "modelKey" };
    const detail = glimpse(redact(this.message, secrets), LONGEST_DETAIL);
    return { kind: this.transient ? "modelDown" : "modelRefused", detail };
  }
}

/** Whatever the SDK threw. A broken connection is a plain TypeError, and a garbled chunk a SyntaxError. */
export function faultOf(error: unknown): Fault {
  if (error instanceof AnswerTooLarge) return new Fault(error.message, 400);
  if (error instanceof APIConnectionError) return new Fault(`no connection (${rootCause(error)})`);
  if (error instanceof APIError) {
    // An error inside a stream comes after status 200, with its own status as its code.
    const code = Number(error.code);
    const status = error.status ?? (code >= 400 && code < 600 ? code : undefined);
    return new Fault(error.message, status, error.headers?.get("retry-after") ?? undefined);
  }
  return new Fault(
    error instanceof SyntaxError ? "the answer was garbled" : `the answer broke off (${rootCause(error)})`,
  );
}

function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause);
  return codeOf(error) ?? messageOf(error);
}

/** Some providers echo a key with its middle masked, which no exact match finds. */
const redact = (text: string, secrets: readonly string[]): string =>
  secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text)
    .replace(/\bsk-[\w*.-]{6,}/g, "[key]");
