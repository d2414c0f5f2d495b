import { createHmac } from "node:crypto";
import { SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";

export const SECRET = "a-secret-of-the-webhook";
export const signed = (body, secret = SECRET) => `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

/** Posts as GitHub would. */
export async function deliver(url, body, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: Object.entries({ "x-hub-signature-256": signed(body), ...headers }).filter(([, value]) => value),
  });
  return { status: response.status, text: await response.text(), headers: response.headers };
}

export const stateOf = (task) => TaskState[task.status.state].replace("TASK_STATE_", "");
export const textOf = ({ parts }) => parts.map(({ content }) => content.value).join("");

/** The SDK's own client, which finds the bot by its card. */
export async function agentAt(url, token) {
  const fetchImpl = (to, init) =>
    fetch(to, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } });
  const client = await new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(
    url,
  );
  const request = (text, { wait = true, ...message } = {}) =>
    SendMessageRequest.fromJSON({
      message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], ...message },
      configuration: { returnImmediately: !wait },
    });
  return {
    client,
    send: (text, message?) => client.sendMessage(request(text, message)),
    stream: (text, message?) => client.sendMessageStream(request(text, message)),
    get: ({ id }) => client.getTask({ id }),
  };
}
