import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { A2A_VERSION_HEADER, AgentCard, formatSSEEvent, SSE_HEADERS } from "@a2a-js/sdk";
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import { untilAborted } from "../../core/abort.ts";
import type { Channel, Host } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import type { ChatId, PersonId } from "../../core/ids.ts";
import type { Log } from "../../core/log.ts";
import { answering, BadRequest, bearerOf, bodyOf, isSecret, jsonOf, limitRate, textOf } from "../../core/requests.ts";
import { agentCard } from "./card.ts";
import { methodsFor } from "./methods.ts";

const PATH = "/a2a";
const MOST_A_MINUTE = 600;

export interface Caller {
  id: PersonId;
  name: string;
  chat: ChatId;
  token: string;
}

/** Other agents, over A2A's JSON-RPC binding. Nothing is sent to them: they ask how their tasks stand. */
export function a2aChannel(
  callers: Caller[],
  publicUrl: string | undefined,
  { clock, log }: { clock: Clock; log: Log },
): Channel<null> {
  const cardFor = ({ headers }: IncomingMessage): AgentCard =>
    agentCard(`${publicUrl ?? `http://${headers.host}`}${PATH}`);

  async function call(
    host: Host,
    stopping: AbortSignal,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const caller = callers.find(({ token }) => isSecret(bearerOf(request) ?? "", token));
    if (!caller) throw new BadRequest(401, "Send your token as a bearer token.", { "www-authenticate": "Bearer" });
    await limitRate(host, caller.name, MOST_A_MINUTE);
    const body: Record<string, unknown> = Object(jsonOf(textOf(await bodyOf(request))));
    if (stopping.aborted) throw new BadRequest(503, "The bot is stopping. Send it again.");
    const gone = new AbortController();
    response.once("close", () => gone.abort());

    const card = cardFor(request);
    const methods = methodsFor({ caller, card, host, clock, log, signal: gone.signal });
    const answer =
      wrongVersion(request, card) ?? (await new JsonRpcTransportHandler(methods).handle(body, new ServerCallContext()));
    if (!(Symbol.asyncIterator in answer)) return json(response, answer);

    // What is wrong with the request shows before the first event.
    const first = await answer.next().catch((error) => json(response, failure(error, body.id)));
    if (!first) return;
    response.writeHead(200, SSE_HEADERS).write(formatSSEEvent(first.value));
    for await (const event of answer) response.write(formatSSEEvent(event));
    response.end();
  }

  const nothing = async (): Promise<void> => {};
  return {
    name: "a2a",
    commandPrefix: "/",
    handle: () => "@bot",
    async listen(host, signal) {
      const showCard = answering(log, async (request, response) => json(response, AgentCard.toJSON(cardFor(request))));
      await host.route("/.well-known/agent-card.json", showCard, "GET");
      await host.route(
        PATH,
        answering(log, (request, response) => call(host, signal, request, response)),
      );
      log.info({ path: PATH, callers: callers.map(({ name }) => name) }, "Taking tasks from other agents");
      await untilAborted(signal);
    },
    isMember: async () => false,
    download: () => Promise.reject(new Error("A task has no attachments.")),
    render: () => [null],
    send: async () => randomUUID(),
    edit: nothing,
    remove: nothing,
    upload: nothing,
    typing: nothing,
    acknowledge: nothing,
  };
}

const json = (response: ServerResponse, value: unknown): undefined =>
  void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));

const failure = (error: unknown, id: unknown = null) => ({
  jsonrpc: "2.0",
  id,
  error: JsonRpcTransportHandler.mapToJSONRPCError(error),
});

function wrongVersion({ headers }: IncomingMessage, card: AgentCard): ReturnType<typeof failure> | undefined {
  try {
    // By the protocol, a request that names no version is of 0.3.
    validateVersion(String(headers[A2A_VERSION_HEADER.toLowerCase()] ?? "0.3"), card, "JSONRPC");
    return undefined;
  } catch (error) {
    return failure(error);
  }
}
