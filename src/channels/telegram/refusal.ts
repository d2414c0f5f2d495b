import { GrammyError } from "grammy";
import { Refusal, type RefusalReason } from "../../core/channel.ts";
import { SECOND } from "../../core/clock.ts";
import { idOf } from "./ids.ts";

const POST_GONE = /message to (edit|delete) not found|MESSAGE_ID_INVALID/i;

/** Throws the error again, as a `Refusal` if Telegram gave a reason. */
export function refuse(error: unknown): never {
  if (!(error instanceof GrammyError)) throw error;
  const reason = reasonOf(error);
  throw reason ? new Refusal(reason, error.message) : new Error(error.message);
}

/** Most causes share the status 400, so only their wording tells them apart. */
export const says = (error: unknown, wording: RegExp): boolean =>
  error instanceof GrammyError && wording.test(error.description);

export const isBadToken = (error: unknown): boolean =>
  error instanceof GrammyError && (error.error_code === 401 || error.error_code === 404);

export const waitAskedBy = (error: unknown): number =>
  error instanceof GrammyError ? (error.parameters.retry_after ?? 0) * SECOND : 0;

function reasonOf(error: GrammyError): RefusalReason | undefined {
  const { error_code: status, parameters } = error;
  if (status === 429) return { because: "rateLimited", waitMs: waitAskedBy(error) || SECOND };
  if (parameters.migrate_to_chat_id) return { because: "moved", to: idOf(parameters.migrate_to_chat_id) };
  if (says(error, POST_GONE)) return { because: "postGone" };
  // A revoked token is not final: the reply can still go out once the token is replaced.
  return [400, 403, 413].includes(status) ? { because: "final" } : undefined;
}
