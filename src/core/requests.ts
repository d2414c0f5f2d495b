import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { MIB, readUpTo } from "./bytes.ts";
import { type Host, NotAdmitted } from "./channel.ts";
import { SECOND } from "./clock.ts";
import { messageOf } from "./errors.ts";
import { DEEPEST_JSON, parseJson } from "./json.ts";
import type { Log } from "./log.ts";

const LARGEST_BODY = MIB;

/** Ends a request. Its message is for the sender. */
export class BadRequest extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

/** Answers for a handler that throws. A sender is told nothing of a fault of ours but to try again. */
export const answering =
  (log: Log, handle: (...args: Parameters<RequestListener>) => Promise<unknown>): RequestListener =>
  (request, response) =>
    handle(request, response).catch((error: unknown) => {
      const { status, message, headers } = refusalOf(error);
      log[status < 500 ? "info" : "warn"]({ status, error: messageOf(error) }, "A request was refused");
      if (response.headersSent) return void response.destroy();
      // Closing spares reading the rest of a refused body.
      response.writeHead(status, { ...headers, "content-type": "text/plain; charset=utf-8", connection: "close" });
      response.end(`${message}\n`);
    });

function refusalOf(error: unknown): BadRequest {
  if (error instanceof BadRequest) return error;
  if (error instanceof NotAdmitted) return new BadRequest(409, error.message);
  return new BadRequest(500, "It could not be stored. Send it again.");
}

export async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const tooLarge = new BadRequest(413, "The body is larger than 1 MB.");
  if (Number(request.headers["content-length"]) > LARGEST_BODY) throw tooLarge;
  return readUpTo(LARGEST_BODY, request.iterator({ destroyOnReturn: false }), tooLarge);
}

export function textOf(body: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(body);
  } catch {
    throw new BadRequest(400, "The body is not UTF-8 text.");
  }
}

export function jsonOf(text: string): unknown {
  const value = parseJson(text);
  if (value !== undefined) return value;
  throw new BadRequest(400, `The body is not valid JSON, or is nested more than ${DEEPEST_JSON} deep.`);
}

export const bearerOf = ({ headers }: IncomingMessage): string | undefined =>
  /^bearer\s+(\S.*)$/i.exec(headers.authorization ?? "")?.[1];

/** Digests are equally long, so comparing them does not give away the secret's length. */
export function isSecret(offered: string, secret: string): boolean {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return timingSafeEqual(digest(offered), digest(secret));
}

/** Counts a request, and refuses those past `most` in a minute. Count only proven senders, or anyone could use it up. */
export async function limitRate(host: Host, sender: string, most: number): Promise<void> {
  const wait = Math.ceil((await host.count(sender, most)) / SECOND);
  if (wait === 0) return;
  throw new BadRequest(429, `The limit is ${most} a minute. Send it again in ${wait} s.`, { "retry-after": `${wait}` });
}
