import { type Command, Option } from "commander";
import { wholeNumber, withSettings } from "./shared.ts";

/** Memory in, out and searched. */
export function memoryCommands(program: Command): void {
  program
    .command("import")
    .description("load a Slack export, a Telegram Desktop export or JSON Lines into memory")
    .argument("<path>", "a zip, a folder or a file")
    .addOption(new Option("--dates <order>", "how to read a date such as 01/02/2024").choices(["dmy", "mdy"]))
    .action((path, options) =>
      withSettings(async (settings) => (await import("../import.ts")).importPath(settings, path, options)),
    );

  program
    .command("search")
    .description("search memory as the bot does")
    .argument("[query]", "without one, each line of standard input is a query")
    .option("--chat <id>", "only what this chat may hear")
    .option("--limit <n>", "how many hits to give", wholeNumber, 10)
    .option("--json", "print one JSON array for each query")
    .action((query, options) =>
      withSettings(async (settings) => (await import("../search.ts")).search(settings, query, options)),
    );

  program
    .command("dashboard")
    .description("print a one-time link to the running bot's dashboard")
    .action(() =>
      withSettings(async (settings, env) =>
        (await import("../dashboard.ts")).printLink(settings, env.USER ?? env.USERNAME ?? "Operator"),
      ),
    );

  program
    .command("export")
    .description("write memory as Markdown that Obsidian opens, and as JSON Lines")
    .argument("[folder]", "where to write it", "samovar-export")
    .option("--chat <id>", "only what this chat may hear")
    .action((folder, options) =>
      withSettings(async (settings) => (await import("../export.ts")).exportTo(settings, folder, options)),
    );
}
