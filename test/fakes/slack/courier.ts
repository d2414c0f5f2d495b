import { createHmac, randomUUID } from "node:crypto";
import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { type Json, SECRETS } from "./workspace.ts";

export interface Envelope {
  type: "events_api" | "interactive" | "slash_commands";
  payload: Json;
  /** Gets the text that came with the acknowledgement. */
  onAnswer?(text: string): void;
}

interface Parcel extends Envelope {
  id: string;
  tries: number;
  sentAt: number;
}

const SOCKET_RETRY_MS = 1000;
const HTTP_RETRY_MS = 50;

export function signed(body: string, secret = SECRETS.signing, time = Date.now()) {
  const seconds = String(Math.floor(time / 1000));
  const signature = createHmac("sha256", secret).update(`v0:${seconds}:${body}`).digest("hex");
  return { "x-slack-request-timestamp": seconds, "x-slack-signature": `v0=${signature}` };
}

/** Carries envelopes to the bot, over a socket or by HTTP, until each is acknowledged. */
export function courier(server: Server, http: boolean) {
  const sockets = new WebSocketServer({ server, path: "/link" });
  const pending = new Map<string, Parcel>();
  let opened = 0;
  const state = { socket: undefined, url: undefined, silent: false, down: false, closed: false, posting: false };

  function settle(parcel: Parcel | undefined, answer?: { text?: string }) {
    if (parcel && pending.delete(parcel.id) && answer?.text) parcel.onAnswer?.(answer.text);
  }

  sockets.on("connection", (socket) => {
    opened++;
    if (state.down) return socket.terminate();
    Object.assign(state, { socket, silent: false });
    socket.on("error", () => {});
    socket.on("close", () => {
      if (state.socket === socket) state.socket = undefined;
    });
    socket.on("message", (frame) => {
      const { envelope_id, payload } = JSON.parse(String(frame));
      settle(pending.get(envelope_id), payload);
    });
    socket.send(JSON.stringify({ type: "hello", num_connections: 1 }));
    for (const parcel of pending.values()) parcel.sentAt = 0;
    flush();
  });

  function pushAll() {
    for (const parcel of pending.values()) {
      if (Date.now() - parcel.sentAt < SOCKET_RETRY_MS) continue;
      const { id, type, payload } = parcel;
      parcel.sentAt = Date.now();
      state.socket.send(JSON.stringify({ envelope_id: id, type, payload, retry_attempt: parcel.tries++ }));
    }
  }

  async function post(parcel: Parcel) {
    const isEvent = parcel.type === "events_api";
    const form = parcel.type === "interactive" ? { payload: JSON.stringify(parcel.payload) } : parcel.payload;
    const body = isEvent ? JSON.stringify(parcel.payload) : String(new URLSearchParams(form));
    const headers = {
      "content-type": isEvent ? "application/json" : "application/x-www-form-urlencoded",
      ...(parcel.tries > 0 && { "x-slack-retry-num": String(parcel.tries) }),
      ...signed(body),
    };
    parcel.tries++;
    const response = await fetch(state.url, { method: "POST", headers, body, signal: AbortSignal.timeout(3000) });
    const answer = await response.text();
    if (response.status !== 200) throw new Error(`The bot answered ${response.status}.`);
    settle(parcel, answer.startsWith("{") ? JSON.parse(answer) : { text: answer });
  }

  // One at a time, so that a story's messages arrive in the order in which it tells them.
  async function postAll() {
    state.posting = true;
    while (pending.size > 0 && reachable()) await post([...pending.values()][0]).catch(() => sleep(HTTP_RETRY_MS));
    state.posting = false;
  }

  const reachable = () => Boolean(http ? state.url : state.socket) && !state.silent && !state.down && !state.closed;

  function flush() {
    if (!reachable()) return;
    if (!http) pushAll();
    else if (!state.posting) void postAll();
  }
  const retries = setInterval(flush, 100);

  async function until(done: () => boolean) {
    while (!done() && !state.closed) await sleep(5);
  }

  function hangUp() {
    state.socket = undefined;
    for (const socket of sockets.clients) socket.terminate();
  }

  return {
    socketsOpened: () => opened,
    send(envelope: Envelope) {
      if (state.silent) return;
      const id = randomUUID();
      pending.set(id, { ...envelope, payload: structuredClone(envelope.payload), id, tries: 0, sentAt: 0 });
      flush();
    },
    deliverTo(address: string) {
      const url = new URL("/slack/events", address);
      if (url.hostname !== "127.0.0.1" && url.hostname !== "localhost") throw new Error("Loopback addresses only.");
      if (http) Object.assign(state, { url, silent: false });
      flush();
    },
    goSilent() {
      state.silent = true;
      // A socket that is not read answers neither pings nor a close frame.
      for (const socket of sockets.clients) socket.pause();
    },
    down(on: boolean) {
      state.down = on;
      if (on) hangUp();
    },
    isDown: () => state.down,
    refresh: () => state.socket?.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" })),
    unacknowledged: () => pending.size,
    acknowledged: () => until(() => pending.size === 0),
    connected: () => until(reachable),
    close() {
      state.closed = true;
      clearInterval(retries);
      hangUp();
      sockets.close();
    },
  };
}
