import { type Command, InvalidArgumentError } from "commander";
import type { Beside } from "../runs/beside.ts";
import { wholeNumber, withSettings } from "./shared.ts";

const STATUSES = ["active", "waiting", "done", "failed", "cancelled"];
const RUN_ID = "a short id from samovar runs, a full id, or a part of one that no other run has";

/** A command that gives false has found something, and exits with 1. */
const besideBot = (command: (beside: Beside) => Promise<unknown>): Promise<void> =>
  withSettings(async (settings) => {
    if ((await (await import("../runs/beside.ts")).beside(settings, command)) === false) process.exitCode = 1;
  });

function status(typed: string): string {
  const word = typed.trim().toLowerCase().replace("canceled", "cancelled");
  if (!STATUSES.includes(word)) throw new InvalidArgumentError(`Give one of: ${STATUSES.join(", ")}.`);
  return word;
}

function text(typed: string): string {
  if (!typed.trim()) throw new InvalidArgumentError("It is empty.");
  return typed.trim();
}

const each = (typed: string, earlier: string[] = []): string[] => [...earlier, text(typed)];

/** What the bot did, and whether it would do so again. A full id has spaces, so it may come as several arguments. */
export function traceCommands(program: Command): void {
  program
    .command("runs")
    .description("list runs, newest first, or show one's steps")
    .argument("[id...]", RUN_ID)
    .option("--chat <id>", "only those of this chat, by its id or title", text)
    .option("--status <status>", `only those that are ${STATUSES.join(", ")}`, status)
    .option("--name <name>", "only those of this workflow or skill", text)
    .option("--limit <n>", "how many to list", wholeNumber, 20)
    .option("--full", "show a run's whole prompts and results")
    .option("--json", "print JSON")
    .action((id: string[], options) =>
      besideBot(async (beside) =>
        id.length > 0
          ? (await import("../runs/timeline.ts")).showRun(beside, id.join(" "), options)
          : (await import("../runs/list.ts")).listRuns(beside, options),
      ),
    );

  program
    .command("replay")
    .description("take today's code and prompts through a recorded run, and show where they diverge")
    .argument("<id...>", RUN_ID)
    .option("--live", "ask a model again, and show the old and new answers; no tool is run")
    .option("--model <name>", "with --live, ask this model", text)
    .action((id: string[], options) =>
      besideBot(async (beside) => (await import("../replay/command.ts")).replayRun(beside, id.join(" "), options)),
    );

  evalCommands(program.command("eval"));
}

function evalCommands(evaluation: Command): void {
  evaluation
    .description("run kept cases against a model, and compare models or versions of a skill")
    .argument("[cases...]", "by default all")
    .option("--model <name>", "ask this model; give it twice to compare", each)
    .option("--skill <version>", "NAME, NAME@2 or the path of a SKILL.md; give it twice to compare", each)
    .option("--repeat <n>", "how often to run each case", wholeNumber, 1)
    .option("--json", "print JSON")
    .action((names, options) =>
      besideBot(async (beside) => (await import("../eval/evaluate.ts")).evaluate(beside, names, options)),
    );

  evaluation
    .command("add")
    .description("keep a run as a case; with no assertion given, it must call the same tools and agree in substance")
    .argument("<id...>", RUN_ID)
    .option("--name <name>", "what to call the case", text)
    .option("--contains <text>", "the answer has this text", each)
    .option("--lacks <text>", "the answer does not have this text", each)
    .option("--matches <pattern>", "the answer matches this regular expression", each)
    .option("--calls <tool>", "the model calls this tool", each)
    .option("--judge <criterion>", "a model finds that the answer meets this", each)
    .action((id: string[], options) =>
      besideBot(async (beside) => (await import("../eval/add.ts")).addCase(beside, id.join(" "), options)),
    );

  evaluation
    .command("list")
    .description("list the cases; takes --json")
    .action(() => besideBot(async (beside) => (await import("../eval/cases.ts")).listCases(beside, evaluation.opts())));

  evaluation
    .command("remove")
    .description("delete cases")
    .argument("<cases...>")
    .action((names) => besideBot(async (beside) => (await import("../eval/cases.ts")).removeCases(beside, names)));
}
