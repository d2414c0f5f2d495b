import { readUpTo } from "../../core/bytes.ts";
import type { Attachment } from "../../core/event.ts";
import type { Client } from "./client.ts";

const MOST_REDIRECTS = 3;

/** A file's address comes from a payload and may point anywhere, as it does for files kept in other services. */
const isSlacks = (url: URL, client: Client): boolean =>
  url.origin === new URL(client.slackApiUrl).origin ||
  (url.protocol === "https:" && /(^|\.)slack(-gov)?\.com$/.test(url.host));

export async function download(
  client: Client,
  attachment: Attachment,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Uint8Array> {
  if (!URL.canParse(attachment.ref)) throw new Error("Slack gave no address for this file.");
  let url = new URL(attachment.ref);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (!isSlacks(url, client)) throw new Error(`The file is kept at ${url.host}, outside Slack.`);
    const headers = { authorization: `Bearer ${client.token}` };
    const response = await fetch(url, { headers, redirect: "manual", signal });
    const isPage = response.headers.get("content-type")?.startsWith("text/html");
    const isSignIn = isPage && (redirects > 0 || attachment.mime !== "text/html");
    if (response.ok && !isSignIn)
      return readUpTo(maxBytes, response.body ?? [], new Error(`The file is larger than ${maxBytes} bytes.`));

    await response.body?.cancel();
    if (response.ok) {
      throw new Error("Slack sent its sign-in page instead of the file. Give the app files:read and reinstall it.");
    }
    const location = response.headers.get("location");
    if (!location) throw new Error(`Slack answered ${response.status} for the file.`);
    url = new URL(location, url);
  }
  throw new Error("Slack kept redirecting the download.");
}
