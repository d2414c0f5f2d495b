import { type App, SocketModeReceiver } from "@slack/bolt";
import { backoff, type Clock, MINUTE, SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { boltLogger, clientOptions } from "./client.ts";
import type { Inbox } from "./inbox.ts";

interface Options {
  appToken: string;
  apiUrl?: string;
  inbox: Inbox;
  clock: Clock;
  log: Log;
  /** Runs for as long as a connection lasts: `signal` aborts when it ends. */
  whileOpen(signal: AbortSignal): Promise<void>;
}

const GREETING_WITHIN = 30 * SECOND;
/** Bolt pings three times in this span, and closes a socket that answers none. */
const PONG_WITHIN = 5 * SECOND;

/** Keeps one socket open until `signal` aborts. */
export async function listenOnSocket(options: Options, signal: AbortSignal): Promise<void> {
  const { clock, log } = options;
  let failures = 0;
  while (!signal.aborted) {
    const started = clock.now();
    try {
      await holdConnection(options, signal);
      // Slack ends every connection after some hours. Only one that ends at once is a sign of trouble.
      if (clock.now() - started > MINUTE) failures = 0;
    } catch (error) {
      if (!signal.aborted) log.warn({ error: messageOf(error) }, "Cannot connect to Slack; trying again");
    }
    await clock.sleep(backoff(++failures, SECOND / 4, 30 * SECOND), signal);
  }
}

async function holdConnection(options: Options, signal: AbortSignal): Promise<void> {
  const { appToken, apiUrl, inbox, clock, log } = options;
  const receiver = new SocketModeReceiver({
    appToken,
    logger: boltLogger(log),
    installerOptions: { clientOptions: clientOptions(apiUrl, log) },
    clientPingTimeout: PONG_WITHIN,
    // Bolt's own reconnecting ends in an unhandled rejection when the network is down.
    autoReconnectEnabled: false,
    async processEventErrorHandler({ error }) {
      log.warn({ error: messageOf(error) }, "A Slack event was not acknowledged");
      return false;
    },
  });
  receiver.init(inbox as Pick<App, "processEvent"> as App);

  const connection = new AbortController();
  const end = (): void => connection.abort();
  signal.addEventListener("abort", end);
  receiver.client.once("disconnected", end);
  try {
    // Bolt rejects without an error when the socket closes before Slack's greeting.
    const greeting = receiver.start().then(
      () => true,
      (error: unknown) => (error ? Promise.reject(error) : false),
    );
    const greeted = await Promise.race([greeting, clock.sleep(GREETING_WITHIN, connection.signal)]);
    if (!greeted) throw new Error("The socket closed or timed out before Slack's greeting.");
    await options.whileOpen(connection.signal);
    if (!signal.aborted) log.info({}, "The Slack socket closed; reconnecting");
  } finally {
    signal.removeEventListener("abort", end);
    end();
    await receiver.client.disconnect();
  }
}
