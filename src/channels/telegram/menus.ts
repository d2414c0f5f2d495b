import type { Api } from "grammy";
import type { LanguageCode } from "grammy/types";
import type { Host } from "../../core/channel.ts";
import { messageOf } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import { forGrammy } from "./client.ts";
import type { Shift } from "./retry.ts";

/** Never rejects: commands work without a menu. */
export async function registerMenus(api: Api, menus: Host["menus"], { log, signal }: Shift): Promise<void> {
  for (const [index, { language, commands }] of menus.entries()) {
    // One name that Telegram dislikes would cost the whole menu.
    const entries = commands
      .filter(({ name }) => /^[a-z0-9_]{1,32}$/.test(name))
      .map(({ name, description }) => ({ command: name, description: clip(description || name, 256) }));
    const language_code = index === 0 ? undefined : (language.split("-")[0] as LanguageCode);
    try {
      await api.setMyCommands(entries, { language_code }, forGrammy(signal));
    } catch (error) {
      if (signal.aborted) return;
      log.warn({ language, error: messageOf(error) }, "Could not register Telegram's command menu");
    }
  }
}
