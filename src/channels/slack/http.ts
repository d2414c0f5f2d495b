import { type App, HTTPReceiver } from "@slack/bolt";
import { MIB } from "../../core/bytes.ts";
import type { Host } from "../../core/channel.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { boltLogger } from "./client.ts";
import type { Inbox } from "./inbox.ts";

const PATH = "/slack/events";
const BODY_LIMIT = MIB;

/** Takes signed requests until `signal` aborts. Bolt checks the signature and answers Slack's test of the address. */
export async function serveEvents(
  host: Host,
  { signingSecret, inbox, log }: { signingSecret: string; inbox: Inbox; log: Log },
  signal: AbortSignal,
): Promise<void> {
  const receiver = new HTTPReceiver({
    signingSecret,
    endpoints: PATH,
    bodyLimit: BODY_LIMIT,
    logger: boltLogger(log),
    async processEventErrorHandler({ error, response }) {
      log.warn({ error: messageOf(error) }, "A Slack event was not acknowledged");
      if (!response.headersSent) response.writeHead(500).end();
      // This only tells Bolt that the request has had its response.
      return true;
    },
  });
  receiver.init(inbox as Pick<App, "processEvent"> as App);
  await host.route(PATH, (request, response) => {
    if (signal.aborted) response.writeHead(503).end();
    else receiver.requestListener(request, response);
  });
}
