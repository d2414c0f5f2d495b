// `readSettings` stops at the first thing that is wrong. Reading the settings in parts lets the sound ones be used.
import { devNull } from "node:os";
import type { Env } from "../../core/env.ts";
import { SetupError } from "../../core/errors.ts";
import { readSettings, type Settings } from "../settings.ts";

/** Variables that only make sense together. Leaving out one of them could send a key to the wrong server. */
export const MODEL_PART = /^(OPENAI_|SAMOVAR_PROVIDER$|SAMOVAR_MODEL(?!_TIMEOUT|_CONCURRENCY))/;
const TOKEN_PART = /^(TELEGRAM|SLACK)_.*(TOKEN|SECRET)$/;

export const isSecret = (name: string): boolean => /_(TOKEN|KEY|SECRET)$|^DATABASE_URL$/.test(name);

export const secretsIn = (env: Env): string[] => Object.values(only(env, isSecret)).flatMap((value) => value ?? []);

export const only = (env: Env, wanted: (name: string) => boolean): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => wanted(name)));

/** All but the model and the platforms' tokens. */
export const generalPart = (env: Env): Env => only(env, (name) => !MODEL_PART.test(name) && !TOKEN_PART.test(name));

/** As if there were no samovar.yaml. */
export const withoutFile = (env: Env): Env => ({ ...env, SAMOVAR_HOME: devNull });

/** The settings, or what is wrong with them and the variable that it lies in, if it lies in one. */
export function tryReading(env: Env): { settings: Settings } | { error: SetupError; variable?: string } {
  try {
    return { settings: readSettings(env) };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    const [first = ""] = error.message.split(" ");
    return { error, variable: Object.hasOwn(env, first) ? first : undefined };
  }
}
