import { existsSync } from "node:fs";
import { SECOND } from "../core/clock.ts";
import { SetupError } from "../core/errors.ts";
import { TERMINAL } from "../core/ids.ts";
import { LINK_MINUTES, newLink } from "../dashboard/sign-in.ts";
import { findPerson, notePerson } from "../people/directory.ts";
import { addressOf } from "../store/listening.ts";
import { databaseIn, openSqlite } from "../store/sqlite.ts";
import { examineEither, openBeside } from "./folder.ts";
import type { Settings } from "./settings.ts";

/** `samovar dashboard`. The link signs in as the terminal's operator: an owner, who is in nobody's private chat. */
export async function printLink(settings: Settings, name: string): Promise<void> {
  const { home, databaseUrl } = settings;
  const file = databaseIn(home);
  const notRunning = new SetupError(
    `No bot with a dashboard is running on ${databaseUrl ? "the database in DATABASE_URL" : home}. Run samovar start, and then this beside it.`,
  );
  if (databaseUrl ? !(await examineEither(settings))?.workers : !existsSync(file)) throw notRunning;
  const { db, close } = databaseUrl ? await openBeside(settings) : openSqlite(file, { hurried: true });
  try {
    const address = await addressOf(db);
    // A worker's own address means nothing on another machine.
    const answer =
      address &&
      ((databaseUrl && address.public) ||
        (await fetch(`${address.local}/healthz`, { signal: AbortSignal.timeout(10 * SECOND) }).catch(() => {})));
    if (!address || !answer) throw notRunning;
    await notePerson(db, { id: TERMINAL, name, is: "operator" }, await findPerson(db, TERMINAL));
    console.log(await newLink(db, address.public ?? address.local, TERMINAL, Date.now()));
    console.error(`The link signs you in once, within ${LINK_MINUTES} minutes.`);
  } finally {
    await close();
  }
}
