import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Env } from "../../core/env.ts";
import type { Settings } from "../settings.ts";
import { atTerminal, declinedMark } from "../setup/first-start.ts";
import { type Hide, toTheEnd, withSettings } from "./shared.ts";

const NO_PLATFORM =
  "No platform is set up, so only the terminal is served.\nTo add one, run `samovar setup`, or set TELEGRAM_BOT_TOKEN or SLACK_BOT_TOKEN in .env.";

const chat = async (settings: Settings, env: Env, ...remarks: string[]): Promise<void> =>
  (await import("../serve.ts")).chat(settings, env, ...remarks);

async function start(settings: Settings, env: Env, hide: Hide): Promise<void> {
  const { telegram, slack, webhooks, mail, agents } = settings;
  if (telegram || slack || mail || webhooks.length + agents.length > 0)
    return (await import("../serve.ts")).serve(settings);
  if (!settings.model.models && !settings.databaseUrl && atTerminal() && !existsSync(declinedMark(settings.home))) {
    const { wantsSetup, setup } = await import("../setup/setup.ts");
    if (await wantsSetup(settings.home)) return setup(hide);
  }
  return chat(settings, env, NO_PLATFORM);
}

/** Setting the bot up and running it. */
export function runningCommands(program: Command): void {
  program
    .command("start")
    .description("run every configured channel; with none, the terminal chat")
    .action(() => withSettings(start));

  program
    .command("chat")
    .description("chat in the terminal, or answer the lines of a pipe")
    .action(() => withSettings((settings, env) => chat(settings, env)));

  program
    .command("setup")
    .description("choose a model, connect Telegram or Slack, and pair as the owner")
    .action(() => toTheEnd(async (hide) => (await import("../setup/setup.ts")).setup(hide)));

  program
    .command("doctor")
    .description("check the settings, the data and every connection, also while the bot runs")
    .action(() => toTheEnd(async () => (await import("../doctor/doctor.ts")).doctor()));
}
