import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { DestinationStream } from "pino";
import { terminalChannel } from "../channels/terminal/index.ts";
import { type Channel, speaks } from "../core/channel.ts";
import { systemClock as clock } from "../core/clock.ts";
import type { Env } from "../core/env.ts";
import { PRIVATE } from "../core/files.ts";
import { type Bot, startBot } from "./bot.ts";
import { platformChannels } from "./channels.ts";
import { saveMemoryWhileIdle } from "./heap.ts";
import { createLog } from "./log.ts";
import type { Settings } from "./settings.ts";

const WELCOME = "This is Samovar's terminal chat. /help shows what it does, and /quit leaves.";
const NO_MODEL =
  "No model is set up, so only commands work.\nTo add one, run `samovar setup`, or set OPENAI_API_KEY and SAMOVAR_MODEL in .env.";

/** How whoever started the bot hears from it. */
export interface Screen {
  log: DestinationStream;
  /** Called once the bot is ready. The bot runs meanwhile, and `stopping` aborts when it no longer does. */
  greet(bot: Bot, channels: Channel[], stopping: AbortSignal): Promise<void>;
}

const plainScreen = ({ model, telegram, slack }: Settings): Screen => ({
  log: process.stdout,
  async greet({ pairingCode }) {
    if (!model.models) console.error(NO_MODEL);
    // Printed and not logged: logs get collected, and this code makes an owner.
    if (pairingCode && (telegram || slack))
      console.error(`Samovar has no owner yet. To become one, send it this in private: pair ${pairingCode}`);
  },
});

/** Runs the configured platforms until a signal comes. */
export async function serve(settings: Settings, screen = plainScreen(settings)): Promise<void> {
  const deps = { clock, log: createLog(settings, screen.log) };
  const stopped = signalled();
  const channels = await platformChannels(settings, deps);
  // A platform that hangs at start-up must not hold up a stop.
  const bot = await Promise.race([startBot(settings, channels, deps), stopped]);
  if (!bot) return;
  // A port that is taken fails `listening` at once, and then nothing is ready.
  await Promise.race([bot.listening, setImmediate()]);
  deps.log.info(
    { channels: channels.map((one) => (speaks(one) ? `${one.name} ${one.handle()}` : one.name)), home: settings.home },
    "Samovar is ready",
  );
  saveMemoryWhileIdle();
  const stopping = new AbortController();
  void stopped.then(() => {
    stopping.abort();
    deps.log.info({}, "Samovar is stopping");
  });
  await runUntil(Promise.all([stopped, screen.greet(bot, channels.filter(speaks), stopping.signal)]), bot);
}

/** Chats in the terminal until the input ends or a signal comes. Only answers go to standard output. */
export async function chat(settings: Settings, env: Env, ...remarks: string[]): Promise<void> {
  let greeted = false;
  const log = createLog(settings, {
    write(line) {
      try {
        appendFileSync(join(settings.home, "samovar.log"), line, { mode: PRIVATE.file });
      } catch {
        // A full disk costs this line, and must not end the chat.
      }
      // What is wrong with the set-up or the disk must not wait for someone to open the log.
      const { level, msg, file, problem }: Record<string, string> = JSON.parse(line);
      if (level === "error" || (level === "warn" && !greeted))
        console.error(`${[msg, file, problem].filter(Boolean).join(": ")}\n`);
    },
  });
  const stopped = signalled();
  const { stdin: input, stdout: output } = process;
  const terminal = {
    input,
    output,
    name: env.USER ?? env.USERNAME ?? "Operator",
    folder: join(settings.home, "files"),
    greet() {
      greeted = true;
      const notices = [input.isTTY && WELCOME, ...remarks, !settings.model.models && NO_MODEL];
      for (const notice of notices) if (notice) console.error(`${notice}\n`);
    },
    idle: async () => (await starting).idle(),
  };
  const channel = terminalChannel(terminal, clock);
  const starting: Promise<Bot> = startBot(settings, [channel], { clock, log, alone: true });
  await runUntil(stopped, await starting);
}

const signalled = (): Promise<undefined> =>
  new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => resolve(undefined));
  });

async function runUntil(stopped: Promise<unknown>, bot: Bot): Promise<void> {
  try {
    await Promise.race([stopped, bot.listening]);
  } finally {
    await bot.stop();
  }
}
