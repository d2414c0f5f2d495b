import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, Violation } from "./errors.ts";

const OPT_IN = ["chat_member", "message_reaction", "message_reaction_count"];
const SECOND_POLLER =
  "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running";
const WEBHOOK_ACTIVE =
  "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first";

export type Delivery = ReturnType<typeof newDelivery>;

/** Keeps updates until the bot has confirmed them, by a poll's offset or a webhook's 200. */
export function newDelivery() {
  const changes = new EventEmitter().setMaxListeners(0);
  let pending: { update_id: number }[] = [];
  let nextId = 500_000;
  let allowed: string[] = [];
  let waiting: { end(error?: ApiError): void } | undefined;
  let webhook: { url: string; path: string; secret?: string; error?: string } | undefined;
  let listener: string | undefined;
  let [conflict, held, pushing] = [false, false, false];

  async function until(holds: () => unknown) {
    while (!holds()) await once(changes, "change");
  }

  function keep(updates: typeof pending) {
    pending = updates;
    changes.emit("change");
  }

  const longPoll = (ms: number, gone: AbortSignal) =>
    new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => poll.end(), ms);
      const poll = {
        end(error?: ApiError) {
          clearTimeout(timer);
          if (waiting === poll) waiting = undefined;
          if (error) reject(error);
          else resolve();
        },
      };
      gone.addEventListener("abort", () => poll.end());
      waiting = poll;
      changes.emit("change");
    });

  async function pushToWebhook() {
    if (pushing) return;
    pushing = true;
    while (webhook && listener && !held && pending.length > 0) {
      const [update] = pending;
      if (await post(listener + webhook.path, webhook.secret, update)) keep(pending.filter((each) => each !== update));
      else {
        if (webhook) webhook.error = "Connection refused";
        await sleep(25);
      }
    }
    pushing = false;
  }

  return {
    push(update: object) {
      const [kind] = Object.keys(update);
      if (allowed.length > 0 ? allowed.includes(kind) : !OPT_IN.includes(kind)) this.inject(update);
    },
    /** Delivers anything, whether or not the bot asked for its kind. */
    inject(update: object) {
      pending.push({ update_id: nextId++, ...update });
      waiting?.end();
      void pushToWebhook();
    },
    restartIds() {
      nextId = 7;
      // No poll lasts a week.
      waiting?.end();
    },
    acknowledged: () => until(() => pending.length === 0),
    polling: () => until(() => waiting),
    conflict(on: boolean) {
      conflict = on;
      if (on) waiting?.end(new ApiError(409, SECOND_POLLER));
    },
    hold(on: boolean) {
      held = on;
      void pushToWebhook();
    },
    deliverTo(url: string) {
      const { hostname, origin } = new URL(url);
      if (!["127.0.0.1", "localhost", "[::1]"].includes(hostname)) throw new Error(`${url} is not on loopback.`);
      listener = origin;
      void pushToWebhook();
    },

    methods: {
      async getUpdates({ offset = 0, limit = 100, timeout = 0, allowed_updates = allowed }, gone: AbortSignal) {
        if (webhook) throw new ApiError(409, WEBHOOK_ACTIVE);
        if (conflict) throw new ApiError(409, SECOND_POLLER);
        waiting?.end(new ApiError(409, SECOND_POLLER));
        allowed = allowed_updates;
        keep(pending.filter((update) => update.update_id >= offset));
        if (pending.length === 0 && timeout > 0 && !gone.aborted) await longPoll(timeout * 1000, gone);
        return pending.slice(0, Math.min(limit, 100));
      },
      setWebhook({ url, secret_token, allowed_updates = allowed, drop_pending_updates }) {
        if (!url?.startsWith("https://")) throw new Violation("bad webhook: An HTTPS URL must be provided for webhook");
        if (!/^[\w-]{1,256}$/.test(secret_token ?? "-"))
          throw new Violation("secret token contains unallowed characters");
        if (drop_pending_updates) keep([]);
        allowed = allowed_updates;
        webhook = { url, path: new URL(url).pathname, secret: secret_token };
        waiting?.end(new ApiError(409, "Conflict: terminated by setWebhook request"));
        void pushToWebhook();
        return true;
      },
      getWebhookInfo: () => ({
        url: webhook?.url ?? "",
        has_custom_certificate: false,
        pending_update_count: pending.length,
        last_error_message: webhook?.error,
      }),
      deleteWebhook({ drop_pending_updates }) {
        if (drop_pending_updates) keep([]);
        webhook = undefined;
        return true;
      },
    },
  };
}

const post = (url: string, secret: string | undefined, update: object) =>
  new Promise<boolean>((resolve) => {
    const headers = {
      "content-type": "application/json",
      ...(secret && { "x-telegram-bot-api-secret-token": secret }),
    };
    request(url, { method: "POST", headers, agent: false }, (response) => resolve(response.resume().statusCode === 200))
      .on("error", () => resolve(false))
      .end(JSON.stringify(update));
  });
