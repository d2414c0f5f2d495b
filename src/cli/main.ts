#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { program } from "commander";
import { SetupError } from "../core/errors.ts";
import { redactor } from "../core/redact.ts";
import { type Env, readEnv, readSettings, type Settings } from "./settings.ts";

const { version, description } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

/** Runs a command with the settings, and ends the process with it: a platform's library may hold sockets open. */
const withSettings = (command: (settings: Settings, env: Env) => Promise<void>) => async (): Promise<void> => {
  let redact = redactor([]);
  const die = (error: unknown): void => {
    console.error(
      redact(error instanceof SetupError ? error.message : String(error instanceof Error ? error.stack : error)),
    );
    process.exit(1);
  };
  process.on("uncaughtException", die);
  // The reader has had enough, as in `samovar chat | head -1`.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit(1) : die(error)));
  try {
    const env = readEnv(process.cwd(), process.env);
    const settings = readSettings(env);
    redact = redactor(settings.secrets);
    await command(settings, env);
    process.stdout.write("", () => process.exit(0));
  } catch (error) {
    die(error);
  }
};

const NO_PLATFORM =
  "No platform is set up, so only the terminal is served.\nTo add one, set TELEGRAM_BOT_TOKEN or SLACK_BOT_TOKEN in .env.";

const chat = async (settings: Settings, env: Env, ...remarks: string[]): Promise<void> =>
  (await import("./serve.ts")).chat(settings, env.USER ?? env.USERNAME ?? "Operator", remarks);

program.name("samovar").description(description).version(version);

program
  .command("start")
  .description("run every configured channel; with none, the terminal chat")
  .action(
    withSettings(async (settings, env) =>
      settings.telegram || settings.slack
        ? (await import("./serve.ts")).serve(settings)
        : chat(settings, env, NO_PLATFORM),
    ),
  );

program.command("chat").description("chat in the terminal, or answer the lines of a pipe").action(withSettings(chat));

await program.parseAsync();
