#!/usr/bin/env node
import { InvalidArgumentError, Option, program } from "commander";
import { SetupError } from "../core/errors.ts";
import { about } from "../core/package.ts";
import { redactor } from "../core/redact.ts";
import { type Env, readEnv, readSettings, type Settings } from "./settings.ts";

const { version, description } = about();

/** Runs a command with the settings, and ends the process with it: a platform's library may hold sockets open. */
async function withSettings(command: (settings: Settings, env: Env) => Promise<void>): Promise<void> {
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
    process.stdout.write("", () => process.exit());
  } catch (error) {
    die(error);
  }
}

const NO_PLATFORM =
  "No platform is set up, so only the terminal is served.\nTo add one, set TELEGRAM_BOT_TOKEN or SLACK_BOT_TOKEN in .env.";

const chat = async (settings: Settings, env: Env, ...remarks: string[]): Promise<void> =>
  (await import("./serve.ts")).chat(settings, env.USER ?? env.USERNAME ?? "Operator", remarks);

function wholeNumber(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError("Give a whole number, such as 10.");
  return Number(typed);
}

program.name("samovar").description(description).version(version);

program
  .command("start")
  .description("run every configured channel; with none, the terminal chat")
  .action(() =>
    withSettings(async (settings, env) =>
      settings.telegram || settings.slack
        ? (await import("./serve.ts")).serve(settings)
        : chat(settings, env, NO_PLATFORM),
    ),
  );

program
  .command("chat")
  .description("chat in the terminal, or answer the lines of a pipe")
  .action(() => withSettings(chat));

program
  .command("import")
  .description("load a Slack export, a Telegram Desktop export or JSON Lines into memory")
  .argument("<path>", "a zip, a folder or a file")
  .addOption(new Option("--dates <order>", "how to read a date such as 01/02/2024").choices(["dmy", "mdy"]))
  .action((path, options) =>
    withSettings(async (settings) => (await import("./import.ts")).importPath(settings, path, options)),
  );

program
  .command("search")
  .description("search memory as the bot does")
  .argument("[query]", "without one, each line of standard input is a query")
  .option("--chat <id>", "only what this chat may hear")
  .option("--limit <n>", "how many hits to give", wholeNumber, 10)
  .option("--json", "print one JSON array for each query")
  .action((query, options) =>
    withSettings(async (settings) => (await import("./search.ts")).search(settings, query, options)),
  );

program
  .command("export")
  .description("write memory as Markdown that Obsidian opens, and as JSON Lines")
  .argument("[folder]", "where to write it", "samovar-export")
  .option("--chat <id>", "only what this chat may hear")
  .action((folder, options) =>
    withSettings(async (settings) => (await import("./export.ts")).exportTo(settings, folder, options)),
  );

program
  .command("check")
  .description("find what is wrong with skills, personas and rules")
  .argument("[folder]", "one that holds skills/, personas/ or rules/, or a skill's own; by default the data folder")
  .option("--json", "print an array of {kind, name, loaded, problems}")
  .action((folder, options) =>
    withSettings(async (settings) => (await import("./check.ts")).check(folder ?? settings.home, options)),
  );
program
  .command("backup")
  .description("write a consistent copy of the data, also while the bot runs")
  .argument("<file>")
  .action((file) => withSettings(async (settings) => (await import("./backup.ts")).backupTo(settings, file)));

program
  .command("restore")
  .description("check a backup, and load it into the data folder")
  .argument("<file>")
  .action((file) => withSettings(async (settings) => (await import("./backup.ts")).restoreFrom(settings, file)));

await program.parseAsync();
