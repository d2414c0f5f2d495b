import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { BadRequest, bearerOf, bodyOf, isSecret } from "../../core/requests.ts";

const SIGNATURES = ["x-hub-signature-256", "x-signature-256", "x-signature"];

/** The body of a request that proves to know the secret. Without a signature to check, a stranger's is never read. */
export async function provenBody(request: IncomingMessage, secret: string): Promise<Buffer> {
  const refusal = (why: string): BadRequest => new BadRequest(401, why, { "www-authenticate": "Bearer" });
  const token = bearerOf(request);
  if (token !== undefined && isSecret(token, secret)) return bodyOf(request);

  const signature = SIGNATURES.map((header) => request.headers[header]).find(Boolean);
  if (!signature)
    throw refusal(
      token
        ? "The bearer token is wrong."
        : "Send the secret as a bearer token, or sign the body in X-Hub-Signature-256.",
    );
  const body = await bodyOf(request);
  const offered = String(signature)
    .toLowerCase()
    .replace(/^sha256=/, "");
  if (isSecret(offered, createHmac("sha256", secret).update(body).digest("hex"))) return body;
  throw refusal("The signature is not the HMAC-SHA256 of the body, in hex, under this webhook's secret.");
}
