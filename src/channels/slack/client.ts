import { type Logger, LogLevel, webApi } from "@slack/bolt";
import { Refusal } from "../../core/channel.ts";
import { SECOND } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";

export type Client = webApi.WebClient;

const SECRET = /\b(?:xox[a-z]|xapp)[.-][\w.-]+|\bticket=[\w-]+/g;

const BAD_TOKEN = new Set([
  "account_inactive",
  "invalid_auth",
  "not_allowed_token_type",
  "not_authed",
  "token_expired",
  "token_revoked",
]);

const PASSING = new Set([
  "fatal_error",
  "internal_error",
  "org_login_required",
  "request_timeout",
  "service_unavailable",
  "team_added_to_org",
]);

/** One attempt per call: whoever calls knows better when to try again. Clients write into this, so each gets its own. */
export const clientOptions = (apiUrl: string | undefined, log: Log): webApi.WebClientOptions => ({
  slackApiUrl: apiUrl,
  logger: boltLogger(log),
  timeout: 15 * SECOND,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
});

export function boltLogger(log: Log): Logger {
  const passTo =
    (level: "debug" | "warn") =>
    (...parts: unknown[]): void => {
      const words = parts.filter((part) => typeof part === "string").join(" ");
      log[level]({ from: "bolt" }, words.replaceAll(SECRET, "[secret]"));
    };
  const ignore = (): void => {};
  return {
    // Bolt's debug lines quote whole payloads, private talk included.
    debug: ignore,
    info: passTo("debug"),
    warn: passTo("warn"),
    // Whatever Bolt calls an error is retried or reported here.
    error: passTo("warn"),
    getLevel: () => LogLevel.INFO,
    setLevel: ignore,
    setName: ignore,
  };
}

/** Slack's error code. The client puts any body that is not JSON, such as a proxy's page, in the same field. */
export const slackCodeOf = (error: unknown): string | undefined =>
  error instanceof webApi.WebAPIPlatformError ? /^[a-z_]+$/.exec(error.data.error)?.[0] : undefined;

export const isBadToken = (code: string): boolean => BAD_TOKEN.has(code);

/** Rethrows an error of the client as a `Refusal` where Slack gave a reason. */
export function refuse(error: unknown): never {
  const code = slackCodeOf(error);
  if (error instanceof webApi.WebAPIRateLimitedError || code === "ratelimited" || code === "rate_limited") {
    const seconds = error instanceof webApi.WebAPIRateLimitedError ? error.retryAfter : 10;
    throw new Refusal({ because: "rateLimited", waitMs: seconds * SECOND }, "Slack asks us to slow down.");
  }
  // A reply should outlive a revoked token: it can go out once the operator has set a new one.
  if (code === undefined || PASSING.has(code) || isBadToken(code)) throw error;
  throw new Refusal({ because: code === "message_not_found" ? "postGone" : "final" }, `Slack refused: ${code}.`);
}

/** Follows Slack's cursors for as long as the caller keeps reading. */
export async function* pages<Page extends { response_metadata?: { next_cursor?: string } }>(
  fetchPage: (cursor: string | undefined) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield page;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}
