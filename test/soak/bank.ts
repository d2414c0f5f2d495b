import { json } from "node:stream/consumers";
import { diceFor } from "./dice.ts";
import type { SoakRecord } from "./record.ts";
import { listen, sendJson } from "./wire.ts";

const FAULTS = ["500 before paying", "500 after paying", "stall after paying", "lost response"];
const PAY = { name: "pay", inputSchema: { type: "object", properties: { invoice: { type: "string" } } } };

/** An MCP server whose one tool pays as often as it is called. Returns its address. */
export function bank(record: SoakRecord) {
  return listen(async (incoming, response) => {
    if (incoming.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(incoming);
    const answer = (result: object) => sendJson(response, 200, { jsonrpc: "2.0", id, result });
    if (id === undefined) return response.writeHead(202).end();
    if (method === "initialize") {
      const serverInfo = { name: "bank", version: "1" };
      return answer({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
    }
    if (method !== "tools/call") return answer(method === "tools/list" ? { tools: [PAY] } : {});

    const tag = params.arguments.invoice;
    const dice = diceFor(record.seed, `${tag} bank`);
    const fault = record.storm && dice.chance(0.25) && dice.pick(FAULTS);
    if (fault) record.count(`tool fault: ${fault}`);
    if (fault !== "500 before paying") {
      record.payments.push({ tag, approved: record.jobs.get(tag).approved });
      record.moments.emit("tool acted");
    }
    if (!fault) answer({ content: [{ type: "text", text: "The money is on its way." }] });
    else if (fault.startsWith("500")) response.writeHead(500).end();
    else if (fault === "lost response") response.destroy();
  });
}
