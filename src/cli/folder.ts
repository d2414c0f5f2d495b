import { existsSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { MIB } from "../core/bytes.ts";
import { type Clock, systemClock } from "../core/clock.ts";
import { messageOf, SetupError } from "../core/errors.ts";
import { makeFolder } from "../core/files.ts";
import type { Log } from "../core/log.ts";
import type { Examined } from "../store/examine.ts";
import { inspect } from "../store/format.ts";
import { lockFolder } from "../store/lock.ts";
import { databaseIn, type Opening, openSqlite, type Store } from "../store/sqlite.ts";
import { keepFolderPrivate } from "./privacy.ts";
import type { Settings } from "./settings.ts";

/** Looking for damage takes a second for each 150 MB. In a larger database, the daily backup and `doctor` look. */
const LARGEST_EXAMINED = 16 * MIB;

/** Claims the data folder for the bot, and opens its database. */
export function openFolder(home: string, clock: Clock, log: Log): Promise<{ store: Store; unlock(): void }> {
  return inFolder(home, async () => {
    const unlock = lockFolder(
      home,
      "Only one can serve a data folder: stop it, or set SAMOVAR_HOME to another folder.",
    );
    try {
      for (const warning of keepFolderPrivate(home)) log.warn({}, warning);
      const file = databaseIn(home);
      const hurried = existsSync(file) && statSync(file).size > LARGEST_EXAMINED;
      if (inspect(file, { hurried }) === "older") log.info({}, await upgrade(home, clock.now()));
      return { store: openSqlite(file, { hurried: true }), unlock };
    } catch (error) {
      unlock();
      throw error;
    }
  });
}

type Whereabouts = Pick<Settings, "home" | "databaseUrl">;

/** For a command that must not make a database. `none` is what to say of a data folder that has none. */
export async function needDatabase({ home, databaseUrl }: Whereabouts, none: string): Promise<void> {
  if (!databaseUrl && !existsSync(databaseIn(home))) throw new SetupError(none);
  if (databaseUrl && !(await examineEither({ home, databaseUrl })))
    throw new SetupError(
      "Samovar has stored nothing yet in the database that DATABASE_URL names. Correct it, or unset it to use SQLite.",
    );
}

/** Reads whichever database is set, and changes nothing. */
export const examineEither = async ({ home, databaseUrl }: Whereabouts): Promise<Examined | undefined> =>
  databaseUrl
    ? (await import("../store/postgres/format.ts")).examinePostgres(databaseUrl)
    : (await import("../store/examine.ts")).examine(home, { forDamage: true });

/** Opens the database for a command that may run beside the bot. It is upgraded only if no bot is running on it. */
export async function openBeside(
  { home, databaseUrl }: Whereabouts,
  opening: Omit<Opening, "upgrade"> = {},
): Promise<Pick<Store, "db" | "close">> {
  if (databaseUrl) return (await import("../store/postgres/store.ts")).openPostgres(databaseUrl);
  return inFolder(home, async () => {
    for (const warning of keepFolderPrivate(home)) console.error(`${warning}.`);
    if (inspect(databaseIn(home), { hurried: true }) === "older") {
      const unlock = lockFolder(
        home,
        "It is an older release than this command: restart it with this release, which upgrades the database.",
      );
      console.error(`${await upgrade(home, systemClock.now()).finally(unlock)}.`);
    }
    return openSqlite(databaseIn(home), opening);
  });
}

/** Makes the data folder if it is missing, and words whatever the file system has against `work`. */
export async function inFolder<T>(home: string, work: () => Promise<T>): Promise<T> {
  try {
    makeFolder(home);
    return await work();
  } catch (error) {
    if (error instanceof SetupError) throw error;
    const why = messageOf(error);
    const fix = /^(ENOSPC|EDQUOT|EFBIG)|disk is full/.test(why)
      ? "Make room on its disk"
      : "Run this as the user who owns it, or set SAMOVAR_HOME to a folder that this user can write";
    throw new SetupError(`The data folder ${home} cannot be used (${why}). ${fix}.`);
  }
}

/** No backup, no upgrade. Returns what to tell the operator. */
async function upgrade(home: string, now: number): Promise<string> {
  const [{ backUp }, { beforeUpgrade }] = await Promise.all([
    import("../store/backup.ts"),
    import("../store/copies.ts"),
  ]);
  const [database, backup] = [databaseIn(home), beforeUpgrade(home, now)];
  await backUp(home, backup).catch((error) => {
    throw new SetupError(
      `The database ${database} was not upgraded, because it could not be backed up first (${messageOf(error)}). See that ${dirname(backup)} can be written, and has room for a copy.`,
    );
  });
  try {
    await openSqlite(database, { hurried: true, upgrade: true }).close();
  } catch (error) {
    // Or a service that keeps restarting would fill the disk with copies.
    rmSync(backup);
    throw new SetupError(
      `The database ${database} could not be upgraded, and still works with the release that wrote it (${messageOf(error)}).`,
    );
  }
  return `The database was upgraded. How it was before is in ${backup}`;
}
