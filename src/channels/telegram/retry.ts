import { backoff, type Clock, SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { isBadToken, says, waitAskedBy } from "./refusal.ts";

export const BAD_TOKEN = "Telegram refused TELEGRAM_BOT_TOKEN. Copy the bot's token again from @BotFather.";

/** What the parts of one `listen` share. */
export interface Shift {
  clock: Clock;
  log: Log;
  signal: AbortSignal;
}

/** Tries until it works, and says why it does not. Yields nothing only if the signal aborted. */
export async function persist<T>({ clock, log, signal }: Shift, attempt: () => Promise<T>): Promise<T | undefined> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const result = await attempt();
      if (failures > 0) log.info({ failures }, "Telegram works again");
      return result;
    } catch (error) {
      if (signal.aborted) break;
      const waitMs = Math.max(waitAskedBy(error), backoff(failures + 1, SECOND / 2, 30 * SECOND));
      log[isBadToken(error) ? "error" : "warn"]({ error: messageOf(error), waitMs }, diagnose(error));
      await clock.sleep(waitMs, signal);
    }
  }
  return undefined;
}

function diagnose(error: unknown): string {
  if (isBadToken(error)) return BAD_TOKEN;
  if (says(error, /^Conflict.*webhook/i)) {
    return "Telegram answered 409: another program set a webhook for this bot. Stop it, then restart Samovar.";
  }
  if (says(error, /^Conflict/i)) {
    return "Telegram answered 409: a second poller is using this bot token. Stop it, or give it a bot of its own.";
  }
  if (says(error, /bad webhook/i)) return "Telegram refused the webhook's address. Check SAMOVAR_PUBLIC_URL.";
  return "Could not take updates from Telegram; trying again";
}
