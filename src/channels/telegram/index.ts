import type { Channel } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import { SetupError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { isWebAddress } from "../../core/text.ts";
import { forGrammy, newClient } from "./client.ts";
import { downloader } from "./download.ts";
import { isPrivate, linkTo, numberOf } from "./ids.ts";
import { listen, type Webhook } from "./listen.ts";
import { outlet } from "./outlet.ts";
import { isPresent } from "./people.ts";
import { isBadToken, refuse, says } from "./refusal.ts";
import type { Page } from "./render.ts";
import { BAD_TOKEN, persist } from "./retry.ts";
import type { Me } from "./words.ts";

interface Settings {
  token: string;
  apiRoot?: string;
  /** Unset for long polling. */
  webhook?: Webhook;
}

export const API_ROOT = "https://api.telegram.org";
const CALL_SECONDS = 30;
/** Start-up waits for this call. */
const CONNECT_SECONDS = 10;
const NEVER_SEEN = /(user|member) not found|PARTICIPANT_ID_INVALID/i;

export function telegramChannel(settings: Settings, { clock, log }: { clock: Clock; log: Log }): Channel {
  const { token, apiRoot = API_ROOT, webhook } = settings;
  const account = { token, apiRoot: apiRoot.replace(/\/+$/, "") };
  const api = newClient(account, CALL_SECONDS);
  let me: Me | undefined;

  const channel: Channel<Page> = {
    name: "telegram",
    commandPrefix: "/",
    hidesDeletions: true,
    hasOneListener: !webhook,
    handle: () => `@${me?.username ?? "bot"}`,
    linkTo,
    ...outlet(api, log),
    download: downloader(api, account),

    async connect() {
      check(settings);
      try {
        me = await newClient(account, CONNECT_SECONDS).getMe();
      } catch (error) {
        throw isBadToken(error) ? new SetupError(BAD_TOKEN) : error;
      }
    },

    async listen(host, signal) {
      const shift = { clock, log, signal };
      me ??= await persist(shift, () => api.getMe(forGrammy(signal)));
      if (me) await listen({ api, account, me, webhook }, host, shift);
    },

    isMember: (chat, person) =>
      api
        .getChatMember(numberOf(chat), numberOf(person))
        .then(isPresent, (error: unknown) => (says(error, NEVER_SEEN) ? false : refuse(error))),

    async isDeafIn(chat) {
      if (isPrivate(chat)) return false;
      // Asked afresh: people turn privacy mode off and add the bot again while it is running.
      const { id, can_read_all_group_messages } = await api.getMe().catch(refuse);
      if (can_read_all_group_messages) return false;
      const { status } = await api.getChatMember(numberOf(chat), id).catch(refuse);
      return status !== "administrator";
    },
  };
  return channel;
}

export function check({ apiRoot, webhook }: Settings): void {
  if (apiRoot !== undefined && !isWebAddress(apiRoot)) {
    throw new SetupError("TELEGRAM_API_ROOT is not an http or https address. Correct it, or leave it unset.");
  }
  if (webhook && !/^[\w-]{1,256}$/.test(webhook.secret)) {
    throw new SetupError("Telegram cannot take TELEGRAM_WEBHOOK_SECRET. Use 1 to 256 of A-Z, a-z, 0-9, _ and -.");
  }
}
