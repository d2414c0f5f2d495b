import { printable } from "../../channels/terminal/render.ts";
import { type Clock, systemClock } from "../../core/clock.ts";
import { type Redact, redactAll, redactor } from "../../core/redact.ts";
import type { Db } from "../../store/db.ts";
import { needDatabase, openBeside } from "../folder.ts";
import type { Settings } from "../settings.ts";

/** What a command works with beside a running bot. */
export interface Beside {
  settings: Settings;
  db: Db;
  clock: Clock;
  redact: Redact;
  /** Prints lines, with no secret and nothing that could drive the terminal. */
  print(...lines: string[]): void;
  printJson(value: unknown): void;
}

/** Opens the database without the data folder's lock. */
export async function beside<T>(
  settings: Settings,
  command: (beside: Beside) => Promise<T>,
  { write = (text: string): void => console.log(text), clock = systemClock } = {},
): Promise<T> {
  await needDatabase(settings, `${settings.home} holds no runs yet. Set SAMOVAR_HOME to the bot's data folder.`);
  const { db, close } = await openBeside(settings, { hurried: true });
  const redact = redactor(settings.secrets);
  const print = (...lines: string[]): void => write(redact(printable(lines.join("\n"))));
  const printJson = (value: unknown): void => write(printable(JSON.stringify(redactAll(redact, value))));
  try {
    return await command({ settings, db, clock, redact, print, printJson });
  } finally {
    await close();
  }
}
