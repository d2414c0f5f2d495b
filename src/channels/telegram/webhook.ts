import type { RequestListener } from "node:http";
import type { Update } from "grammy/types";
import { answering, BadRequest, bodyOf, isSecret, jsonOf, textOf } from "../../core/requests.ts";
import type { Shift } from "./retry.ts";

/** Telegram delivers an update again until it gets a 200, so that comes only after the update is stored. */
export const webhookHandler = (
  secret: string,
  store: (updates: Update[]) => Promise<void>,
  { log, signal }: Shift,
): RequestListener =>
  answering(log, async (request, response) => {
    if (!isSecret(String(request.headers["x-telegram-bot-api-secret-token"] ?? ""), secret))
      throw new BadRequest(401, "The secret token is wrong.");
    const update = jsonOf(textOf(await bodyOf(request)));
    if (!update) throw new BadRequest(400, "The body is no update.");
    if (signal.aborted) throw new BadRequest(503, "The bot is stopping.");
    await store([update as Update]);
    response.end();
  });
