import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import type { Update } from "grammy/types";
import { messageOf } from "../../core/errors.ts";
import type { Shift } from "./retry.ts";

const LARGEST_BODY = 1024 * 1024;

/** Telegram delivers an update again until it gets a 200, so that comes only after the update is stored. */
export function webhookHandler(
  secret: string,
  store: (updates: Update[]) => Promise<void>,
  { log, signal }: Shift,
): RequestListener {
  const expected = digest(secret);

  async function statusFor(request: IncomingMessage): Promise<number> {
    const offered = String(request.headers["x-telegram-bot-api-secret-token"] ?? "");
    if (!timingSafeEqual(digest(offered), expected)) return 401;
    const body = await bodyOf(request);
    if (body === undefined) return 413;
    const update = parse(body);
    if (!update) return 400;
    if (signal.aborted) return 503;
    await store([update]);
    return 200;
  }

  return async (request, response) => {
    const status = await statusFor(request).catch((error: unknown) => {
      log.warn({ error: messageOf(error) }, "Could not store an update; Telegram will deliver it again");
      return 500;
    });
    // Closing spares reading the rest of a refused body.
    response.writeHead(status, status === 200 ? {} : { connection: "close" }).end();
  };
}

/** Digests are equally long, so comparing them does not give away the secret's length. */
const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > LARGEST_BODY) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function parse(body: string): Update | undefined {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}
