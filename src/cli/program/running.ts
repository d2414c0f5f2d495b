import type { Command } from "commander";
import type { Env, Settings } from "../settings.ts";
import { withSettings } from "./shared.ts";

const NO_PLATFORM =
  "No platform is set up, so only the terminal is served.\nTo add one, set TELEGRAM_BOT_TOKEN or SLACK_BOT_TOKEN in .env.";

const chat = async (settings: Settings, env: Env, ...remarks: string[]): Promise<void> =>
  (await import("../serve.ts")).chat(settings, env.USER ?? env.USERNAME ?? "Operator", remarks);

/** Setting the bot up and running it. */
export function runningCommands(program: Command): void {
  program
    .command("start")
    .description("run every configured channel; with none, the terminal chat")
    .action(() =>
      withSettings(async (settings, env) =>
        settings.telegram || settings.slack
          ? (await import("../serve.ts")).serve(settings)
          : chat(settings, env, NO_PLATFORM),
      ),
    );

  program
    .command("chat")
    .description("chat in the terminal, or answer the lines of a pipe")
    .action(() => withSettings(chat));
}
