import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import { SetupError } from "../../core/errors.ts";
import { redactor } from "../../core/redact.ts";
import { keepPrivate } from "../privacy.ts";
import { type Env, readEnv, readSettings, type Settings } from "../settings.ts";

/** Runs a command with the settings, and ends the process with it: a platform's library may hold sockets open. */
export async function withSettings(command: (settings: Settings, env: Env) => Promise<void>): Promise<void> {
  let redact = redactor([]);
  const die = (thrown: unknown): void => {
    // A query that fails wraps its reason.
    const error = thrown instanceof Error && thrown.cause instanceof SetupError ? thrown.cause : thrown;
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
    for (const warning of keepPrivate(resolve(".env"))) console.error(`${warning}.`);
    const settings = readSettings(env);
    redact = redactor(settings.secrets);
    await command(settings, env);
    process.stdout.write("", () => process.exit());
  } catch (error) {
    die(error);
  }
}

export function wholeNumber(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError("Give a whole number, such as 10.");
  return Number(typed);
}
