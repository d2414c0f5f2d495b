import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { untilAborted } from "../../core/abort.ts";
import type { Host, Inlet } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import type { Arrival } from "../../core/event.ts";
import type { ChatId } from "../../core/ids.ts";
import type { Log } from "../../core/log.ts";
import { answering, BadRequest, limitRate } from "../../core/requests.ts";
import { payloadOf } from "./payload.ts";
import { provenBody } from "./proof.ts";

const PATH = "/hooks/";
/** The same for each attempt at one delivery. `X-Request-Id` is not, since proxies set it anew. */
const DELIVERY_IDS = ["x-github-delivery", "x-delivery-id", "idempotency-key", "webhook-id"];

export interface Webhook {
  name: string;
  secret: string;
  chat: ChatId;
  /** Dotted paths. Only these are kept of a JSON body. */
  fields?: string[];
  perMinute: number;
}

export function webhookChannel(webhooks: Webhook[], { clock, log }: { clock: Clock; log: Log }): Inlet {
  const byName = new Map(webhooks.map((one) => [one.name, one]));

  async function arrivalOf(host: Host, request: IncomingMessage): Promise<Arrival> {
    const { url = "", headers } = request;
    const webhook = byName.get(
      url
        .slice(PATH.length)
        .replace(/\/?(\?.*)?$/s, "")
        .toLowerCase(),
    );
    if (!webhook) throw new BadRequest(404, "There is no webhook of that name.");
    const body = await provenBody(request, webhook.secret);
    await limitRate(host, webhook.name, webhook.perMinute);
    const id = `webhook:${webhook.name}`;
    return {
      type: "arrival",
      kind: "webhook",
      routine: true,
      time: clock.now(),
      key: `${id}:${DELIVERY_IDS.map((header) => headers[header]).find(Boolean) ?? randomUUID()}`,
      chat: { id: webhook.chat },
      sender: { id, name: `Webhook ${webhook.name}` },
      text: payloadOf(body, headers["content-type"] ?? "", webhook.fields),
    };
  }

  return {
    name: "webhook",
    async listen(host, signal) {
      const handler = answering(log, async (request, response) => {
        const arrival = await arrivalOf(host, request);
        if (signal.aborted) throw new BadRequest(503, "The bot is stopping. Send it again.");
        await host.accept([arrival]);
        response.writeHead(202).end();
      });
      await host.route(PATH, handler);
      log.info({ paths: [...byName.keys()].map((name) => PATH + name) }, "Taking webhooks");
      await untilAborted(signal);
    },
  };
}
