import type { Api } from "grammy";
import { type Finding, failure, failureOf, type Guide, ok, warning } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { SetupError } from "../../core/errors.ts";
import { newClient } from "./client.ts";
import { numberOf } from "./ids.ts";
import { API_ROOT, check } from "./index.ts";
import { isBadToken } from "./refusal.ts";
import { BAD_TOKEN } from "./retry.ts";

const CALL_SECONDS = 10;
const OUT_OF_REACH = "Check this machine's connection, and TELEGRAM_API_ROOT if it is set.";
const TURN_PRIVACY_OFF =
  "Send /setprivacy to @BotFather, pick the bot and choose Disable. Remove it from any group that it is in, and add it again. Or make it an admin of each group.";

/** It never asks for updates: a second poller would end the first one's poll. */
export function telegramGuide(env: Env): Guide {
  const { TELEGRAM_API_ROOT: root = API_ROOT, TELEGRAM_WEBHOOK_SECRET: secret, SAMOVAR_PUBLIC_URL: url = "" } = env;
  const webhook = secret === undefined ? undefined : { secret, url };

  async function asking<T>(token: string, ask: (api: Api) => Promise<T>): Promise<T | Finding> {
    try {
      check({ token, apiRoot: root, webhook });
      return await ask(newClient({ token, apiRoot: root.replace(/\/+$/, "") }, CALL_SECONDS));
    } catch (error) {
      return failureOf(isBadToken(error) ? new SetupError(BAD_TOKEN) : error, OUT_OF_REACH);
    }
  }

  return {
    tokens: [
      {
        variable: "TELEGRAM_BOT_TOKEN",
        label: "Telegram bot token",
        steps: ["Open https://t.me/BotFather and send /newbot.", "Answer its two questions, and copy the token."],
        check: (token) => asking(token, async (api) => ok(`The token belongs to @${(await api.getMe()).username}.`)),
      },
    ],
    async review(groups) {
      const all = (api: Api) => Promise.all([hearing(api, groups), delivery(api, webhook?.url)]);
      return [await asking(env.TELEGRAM_BOT_TOKEN ?? "", all)].flat(2);
    },
    pairing: (handle, code) =>
      `Open https://t.me/${handle.slice(1)}?start=${code} and press Start, or send ${handle} this in private: pair ${code}`,
    invitation: (handle) => `Add ${handle} to a Telegram group, and mention it there.`,
  };
}

async function hearing(api: Api, groups: Parameters<Guide["review"]>[0]): Promise<Finding> {
  const me = await api.getMe();
  if (!me.can_join_groups) {
    return warning("The bot cannot be added to groups.", "Send /setjoingroups to @BotFather, and choose Enable.");
  }
  if (me.can_read_all_group_messages) return ok("Privacy mode is off, so the bot hears its groups.");
  const deafIn = [];
  for (const { id, title } of groups) {
    const member = await api.getChatMember(numberOf(id), me.id).catch(() => undefined);
    if (member?.status !== "administrator") deafIn.push(title);
  }
  if (groups.length > 0 && deafIn.length === 0) return ok("Privacy mode is on, but the bot is an admin of its groups.");
  const where = deafIn.join(", ") || "groups";
  return warning(`Privacy mode is on, so the bot misses talk and mentions in ${where}.`, TURN_PRIVACY_OFF);
}

async function delivery(api: Api, publicUrl: string | undefined): Promise<Finding[]> {
  const { url, pending_update_count: waiting, last_error_message: lastError } = await api.getWebhookInfo();
  if (!url) return [];
  if (publicUrl === undefined || !url.startsWith(publicUrl)) {
    // Only the host, since other programs put their token in the path.
    const text = `Telegram sends this bot's messages to a webhook at ${new URL(url).host}.`;
    return [warning(text, "Samovar takes them over when it starts. If another program needs them, make a new bot.")];
  }
  // Telegram goes on reporting its last error long after deliveries have recovered.
  if (!lastError || waiting === 0) return [ok("The webhook is set.")];
  const fix = "Start Samovar, and have your HTTPS proxy pass /telegram/webhook to its listener.";
  return [failure(`Telegram cannot deliver to the webhook (${lastError}).`, fix)];
}
