import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { diceFor } from "./dice.ts";
import type { SoakRecord } from "./record.ts";

const FAULTS = ["429", "500", "stall", "lost response"];
const FAULTY = { writing: 0.1, other: 0.02 };
const SENDS = /^(sendMessage|sendDocument|chat\.postMessage|files\.completeUploadExternal)$/;
const EDITS = /^(editMessageText|chat\.update)$/;

const REFUSALS = {
  429: { ok: false, error: "ratelimited", error_code: 429, description: "Slow down", parameters: { retry_after: 1 } },
  500: { ok: false, error_code: 500, description: "Internal Server Error" },
};

/** Serves `handle` on loopback until the test ends. A handler that throws drops its connection. */
export async function listen(handle: (incoming: IncomingMessage, response: ServerResponse) => Promise<unknown>) {
  const server = createServer({ keepAliveTimeout: 600_000 }, (incoming, response) =>
    handle(incoming, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const sendJson = (response: ServerResponse, status: number, body: object) =>
  response.writeHead(status, { "content-type": "application/json", "retry-after": 1 }).end(JSON.stringify(body));

/** A bad network in front of a fake platform's API. Each life of the bot gets its own address to use in place of `api`. */
export async function wire(record: SoakRecord, platform: string, api: string) {
  const { origin } = new URL(api);
  const dice = diceFor(record.seed, `${platform} wire`);

  async function forward({ url, method, headers }: IncomingMessage, body: Buffer, response: ServerResponse) {
    const onward = request(origin + url.replace(/^\/\d+/, ""), { method, headers }).end(body);
    // A long poll must end with the process that made it.
    if (url.endsWith("/getUpdates")) response.on("close", () => response.writableEnded || onward.destroy());
    const [answer] = await once(onward, "response");
    return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
  }

  const address = await listen(async (incoming, response) => {
    // A request may still be read here after its process has died and the next has begun.
    const life = Number(incoming.url.split("/")[1]);
    const method = incoming.url.split("/").at(-1);
    const body = await buffer(incoming);
    const share = SENDS.test(method) || EDITS.test(method) ? FAULTY.writing : FAULTY.other;
    const fault = record.storm && dice.chance(share) && dice.pick(FAULTS);
    if (fault) record.count(`platform fault: ${fault}`);
    if (fault in REFUSALS) return sendJson(response, Number(fault), REFUSALS[fault]);

    if (method === "getUpdates" && JSON.parse(String(body)).offset) record.moments.emit("event acknowledged");
    const answer = await forward(incoming, body, response);
    const said = JSON.parse(String(answer.body));
    if (SENDS.test(method) && said.ok) {
      const chat = said.result?.chat.id ?? said.channel ?? new URLSearchParams(String(body)).get("channel_id");
      const post = String(said.result?.message_id ?? said.ts);
      const file = !/Message$/.test(method);
      record.sends.push({ post, chat: String(chat), life, file, unheard: fault === "lost response" });
      record.moments.emit("message accepted");
    }
    if (fault === "lost response") return response.destroy();
    if (fault === "stall") await sleep(1000 + dice.upTo(2000));
    response.writeHead(answer.status, answer.headers).end(answer.body);
    if (method === "getUpdates" && said.result?.length > 0) record.moments.emit("event delivered");
  });
  return (life: number) => api.replace(origin, `${address}/${life}`);
}
