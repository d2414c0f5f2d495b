import type { Command } from "commander";
import { withSettings } from "./shared.ts";

/** The data folder. */
export function dataCommands(program: Command): void {
  program
    .command("check")
    .description("find what is wrong with skills, personas and rules")
    .argument("[folder]", "one that holds skills/, personas/ or rules/, or a skill's own; by default the data folder")
    .option("--json", "print an array of {kind, name, loaded, problems}")
    .action((folder, options) =>
      withSettings(async (settings) => (await import("../check.ts")).check(folder ?? settings.home, options)),
    );
  program
    .command("backup")
    .description("write a consistent copy of the data, also while the bot runs")
    .argument("<file>")
    .action((file) => withSettings(async (settings) => (await import("../backup.ts")).backupTo(settings, file)));

  program
    .command("restore")
    .description("check a backup, and load it into the data folder, or into an empty Postgres")
    .argument("<file>")
    .action((file) => withSettings(async (settings) => (await import("../backup.ts")).restoreFrom(settings, file)));
}
