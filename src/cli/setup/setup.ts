import { mkdirSync, writeFileSync } from "node:fs";
import { intro, log, outro } from "@clack/prompts";
import { messageOf, SetupError } from "../../core/errors.ts";
import { holderOf } from "../../store/lock.ts";
import { generalPart } from "../doctor/parts.ts";
import type { Hide } from "../program/shared.ts";
import { agree } from "./ask.ts";
import { atTerminal, declinedMark } from "./first-start.ts";
import { setUpModel } from "./model.ts";
import { pairingScreen } from "./pairing.ts";
import { setUpPlatforms } from "./platforms.ts";
import { repair } from "./repair.ts";
import { Session } from "./session.ts";

/** The offer of a first start. A no is remembered. */
export async function wantsSetup(home: string): Promise<boolean> {
  intro("Welcome to Samovar");
  const wanted = await agree("Nothing is set up yet. Connect a model and Telegram or Slack now?");
  outro(wanted ? "It takes about five minutes." : "`samovar setup` does it whenever you like.");
  if (wanted) return true;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    writeFileSync(declinedMark(home), "", { mode: 0o600 });
  } catch (error) {
    throw new SetupError(`${home} cannot be written (${messageOf(error)}). Set SAMOVAR_HOME to a folder that can.`);
  }
  return false;
}

/** `samovar setup`. It ends as `samovar start` does, with the bot running. */
export async function setup(hide: Hide): Promise<void> {
  if (!atTerminal()) {
    throw new SetupError(
      "`samovar setup` asks questions, so it needs a terminal. Without one, fill in a copy of .env.example as .env, and run `samovar doctor`.",
    );
  }
  const session = new Session(hide);
  intro("Samovar set-up");
  log.message(`Each answer is checked, and saved in ${session.file}. Ctrl-C stops at any time.`);
  if ((await repair(session, generalPart)).databaseUrl) {
    throw new SetupError(
      "`samovar setup` sets up one machine, and DATABASE_URL is set. Run it without that and copy .env to each worker, or fill in a copy of .env.example and run `samovar doctor`.",
    );
  }
  // A folder that cannot be written should show before any key is pasted.
  session.save({});
  await setUpModel(session);
  await setUpPlatforms(session);
  const settings = await repair(session, (env) => env);

  const pid = holderOf(settings.home);
  if (pid) return outro(`Saved. Samovar is already running, as process ${pid}: restart it to use these settings.`);
  const { chat, serve } = await import("../serve.ts");
  if (settings.telegram || settings.slack) return serve(settings, pairingScreen(session, settings.home));
  outro("Saved. Run `samovar setup` again to connect Telegram or Slack.");
  return chat(settings, session.env());
}
