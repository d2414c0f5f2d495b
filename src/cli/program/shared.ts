import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import type { Env } from "../../core/env.ts";
import { SetupError } from "../../core/errors.ts";
import { redactor } from "../../core/redact.ts";
import { readEnv } from "../environment.ts";
import { keepPrivate } from "../privacy.ts";
import { readSettings, type Settings } from "../settings.ts";

/** Names secrets to keep out of whatever the process dies of. */
export type Hide = (secrets: string[]) => void;

export const withSettings = (command: (settings: Settings, env: Env, hide: Hide) => Promise<void>): Promise<void> =>
  toTheEnd((hide) => {
    const env = readEnv(process.cwd(), process.env);
    for (const warning of keepPrivate(resolve(".env"))) console.error(`${warning}.`);
    const settings = readSettings(env);
    hide(settings.secrets);
    return command(settings, env, hide);
  });

/** Runs a command, and ends the process with it: a platform's library may hold sockets open. */
export async function toTheEnd(command: (hide: Hide) => Promise<void>): Promise<void> {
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
    await command((secrets) => {
      redact = redactor(secrets);
    });
    process.stdout.write("", () => process.exit());
  } catch (error) {
    die(error);
  }
}

export function wholeNumber(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError("Give a whole number, such as 10.");
  return Number(typed);
}
