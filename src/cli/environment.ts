import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse as parseEnv } from "dotenv";
import type { Env } from "../core/env.ts";
import { messageOf, SetupError } from "../core/errors.ts";

const LARGEST_FILE = 256 * 1024;
const NAMES_A_SETTING = /^\s*(?:export\s+|set\s+|\$env:)?((?:SAMOVAR|OPENAI|TELEGRAM|SLACK)_\w+|DATABASE_URL\b)/i;

export function readText(file: string): string {
  if (existsSync(file) && statSync(file).size > LARGEST_FILE)
    throw new SetupError(`${file} is larger than ${LARGEST_FILE / 1024} KiB. Check that it holds only settings.`);
  try {
    return existsSync(file) ? new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)) : "";
  } catch (error) {
    throw new SetupError(`${file} cannot be read (${messageOf(error)}). Save it as UTF-8 text.`);
  }
}

/** The environment, over whatever `.env` in `folder` sets. Blank values count as unset. */
export function readEnv(folder: string, environment: Env): Env {
  const all = [...readEnvFile(join(folder, ".env")), ...Object.entries(environment)];
  return Object.fromEntries(all.flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])));
}

function readEnvFile(file: string): Map<string, string> {
  const text = readText(file);
  const values = new Map(Object.entries(parseEnv(text)).map(([name, value]) => [name.toUpperCase(), value]));
  // dotenv skips a line that it cannot read, and the bot would start without that setting.
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const name = NAMES_A_SETTING.exec(line)?.[1]?.toUpperCase();
    if (name && !values.has(name))
      throw new SetupError(`${file} cannot be read at line ${index + 1}. Write that line as ${name}=value.`);
  }
  return values;
}
