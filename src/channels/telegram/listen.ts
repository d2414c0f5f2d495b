import type { Api } from "grammy";
import type { Update } from "grammy/types";
import { untilAborted } from "../../core/abort.ts";
import type { Host } from "../../core/channel.ts";
import { messageOf } from "../../core/errors.ts";
import type { Event } from "../../core/event.ts";
import { type Account, forGrammy } from "./client.ts";
import { eventsOf, UPDATE_KINDS, withoutUpgradeEchoes } from "./events.ts";
import { registerMenus } from "./menus.ts";
import { poll } from "./poll.ts";
import { persist, type Shift } from "./retry.ts";
import { webhookHandler } from "./webhook.ts";
import type { Me } from "./words.ts";

export interface Webhook {
  url: string;
  secret: string;
}

interface Connection {
  api: Api;
  account: Account;
  me: Me;
  webhook?: Webhook;
}

/** Passes updates on to the host, from a webhook or by polling, until the signal aborts. */
export async function listen({ api, account, me, webhook }: Connection, host: Host, shift: Shift): Promise<void> {
  const { clock, log, signal } = shift;

  function translate(update: Update): Event[] {
    try {
      return eventsOf(update, me, clock.now());
    } catch (error) {
      log.warn({ update: update?.update_id, error: messageOf(error) }, "Skipped a malformed Telegram update");
      return [];
    }
  }

  async function store(updates: Update[]): Promise<void> {
    const events = withoutUpgradeEchoes(updates.flatMap(translate));
    if (events.length > 0) await host.accept(events);
  }

  if (webhook) {
    await host.route("/telegram/webhook", webhookHandler(webhook.secret, store, shift));
    const options = { secret_token: webhook.secret, allowed_updates: UPDATE_KINDS };
    await persist(shift, () => api.setWebhook(webhook.url, options, forGrammy(signal)));
  } else {
    await persist(shift, () => api.deleteWebhook({ drop_pending_updates: false }, forGrammy(signal)));
  }
  if (signal.aborted) return;

  log.info({ bot: `@${me.username}`, mode: webhook ? "webhook" : "polling" }, "Listening on Telegram");
  const receiving = webhook ? untilAborted(signal) : poll(account, store, shift);
  await Promise.all([receiving, registerMenus(api, host.menus, shift)]);
}
