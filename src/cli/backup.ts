import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { forgetAgain } from "../automation/forgetting-again.ts";
import { systemClock as clock } from "../core/clock.ts";
import { messageOf, SetupError } from "../core/errors.ts";
import { redactor } from "../core/redact.ts";
import { SqliteEngine } from "../runs/sqlite/engine.ts";
import { backUp } from "../store/backup.ts";
import { ASIDE_DAYS } from "../store/copies.ts";
import { LEDGER } from "../store/forgotten.ts";
import { type ForgetAgain, restore } from "../store/restore.ts";
import { databaseIn } from "../store/sqlite.ts";
import { counted } from "./counted.ts";
import { inFolder } from "./folder.ts";
import { createLog } from "./log.ts";
import type { Settings } from "./settings.ts";

export async function backupTo({ home, databaseUrl }: Settings, file: string): Promise<void> {
  if (databaseUrl) {
    throw new SetupError(
      "DATABASE_URL is set, and samovar backup copies only SQLite. Back Postgres up with pg_dump, or unset DATABASE_URL to back up the data folder.",
    );
  }
  if (!file.trim() || file.endsWith("/") || (existsSync(file) && statSync(file).isDirectory()))
    throw new SetupError(`A backup is one file. Give it a name, such as ${join(file.trim(), "copy.db")}.`);
  if (existsSync(file)) throw new SetupError(`${file} exists already. Name a file that does not.`);
  await backUp(home, file).catch((error) => {
    throw error instanceof SetupError ? error : new SetupError(`${file} could not be written (${messageOf(error)}).`);
  });
  console.log(
    `Backed up to ${file}. It holds everything that the bot has stored, so keep it as safe as the data folder.`,
  );
}

export async function restoreFrom(settings: Settings, file: string): Promise<void> {
  const { home, databaseUrl, defaults, secrets } = settings;
  const log = createLog(settings, process.stderr);
  const elsewhere = databaseUrl ? (await import("./restore-postgres.ts")).intoPostgres(databaseUrl, report) : undefined;
  const again: ForgetAgain = (db, entries) => {
    // It is never begun: the runs that forgetting starts wait for the bot.
    const runs = new SqliteEngine({ db, clock, log, redact: redactor(secrets) });
    return forgetAgain({ db, runs, clock }, entries, defaults.timeZone);
  };
  const { aside, forgottenAgain, unreadable } = await inFolder(home, () => {
    refuseUnlessOwner(databaseIn(home));
    return restore(file, home, clock.now(), again, elsewhere);
  });
  console.log(
    elsewhere
      ? `The backup's skills, personas and rules, if it had any, are in ${home}. Give every worker the same.`
      : `Restored into ${home}.`,
  );
  if (forgottenAgain > 0)
    console.log(`Forgot again what was forgotten since the backup: ${counted(forgottenAgain, "request")}.`);
  if (aside)
    console.log(`What was there is now in ${aside}${elsewhere ? "" : `, and is deleted after ${ASIDE_DAYS} days`}.`);
  if (unreadable > 0)
    console.error(
      `Could not read ${counted(unreadable, "line")} of ${join(home, LEDGER)}, so something that was forgotten may be back.`,
    );
}

function report(counts: Map<string, number>): void {
  const used = [...counts].filter(([, rows]) => rows > 0);
  const total = used.reduce((sum, [, rows]) => sum + rows, 0);
  console.log(`Restored ${counted(total, "row")} into Postgres. Each table has as many as in the backup:`);
  for (const [table, rows] of used) console.log(`  ${table.padEnd(18)}${rows}`);
}

/** Under sudo, the restored files would be root's, and closed to the bot. */
function refuseUnlessOwner(database: string): void {
  const owner = statSync(database, { throwIfNoEntry: false })?.uid;
  if (owner !== undefined && process.getuid && owner !== process.getuid())
    throw new SetupError(
      `${database} belongs to another user. Restore as that user: sudo -u '#${owner}' samovar restore …`,
    );
}
