import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { MIB } from "../../core/bytes.ts";
import { type Finding, failure, note, ok, warning } from "../../core/checkup.ts";
import type { Examined } from "../../store/examine.ts";
import { holderOf } from "../../store/lock.ts";
import { counted } from "../counted.ts";

const LEAST_FREE = 200 * MIB;
const OTHER_USERS = 0o077;

/** Nothing if the path is absent, or on Windows, which has no such modes. */
export function checkPrivate(path: string): Finding[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || process.platform === "win32") return [];
  if ((stats.mode & OTHER_USERS) === 0) return [ok(`${path} is private to its user.`)];
  const command = `chmod ${stats.isDirectory() ? 700 : 600} '${path.replaceAll("'", "'\\''")}'`;
  return [warning(`${path} is open to other users (mode ${(stats.mode & 0o777).toString(8)}).`, `Run: ${command}`)];
}

export function checkFolder(home: string, onPostgres = false): Finding[] {
  let nearest = home;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!isWritableFolder(nearest)) {
    return [failure(`${nearest} is not a folder that this user can write.`, "Set SAMOVAR_HOME to one that is.")];
  }
  const { bavail, bsize } = statfsSync(nearest);
  const room = `Only ${Math.floor((bavail * bsize) / MIB)} MB of its disk are free.`;
  const pid = holderOf(home);
  return [
    ...(nearest === home ? checkPrivate(home) : [note(`${home} will be made at the first start.`)]),
    ...(bavail * bsize < LEAST_FREE ? [warning(room, "Free some space: a full disk stops the bot.")] : []),
    ...(onPostgres ? [] : [note(pid ? `Samovar is running, as process ${pid}.` : "Samovar is not running.")]),
  ];
}

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK | constants.X_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function checkDatabase(database: Examined | undefined, needsOwner: boolean): Finding[] {
  if (database?.format === "newer") {
    return [failure("The database was written by a newer Samovar.", "Upgrade to that release or later.")];
  }
  const sound =
    database?.workers === undefined
      ? "The database is sound."
      : `Postgres answers, and has ${counted(database.workers, "worker")}.`;
  const findings = [database ? ok(sound) : note("There is no database yet.")];
  if (database?.format === "older")
    findings.push(note("It has an older format, which the next start brings up to date."));
  if (database?.owners.length) findings.push(ok(`Owned by ${database.owners.join(", ")}.`));
  else if (needsOwner) {
    const fix = "Run `samovar start`, and send the bot the code that it prints. Or set SAMOVAR_OWNERS.";
    findings.push(warning("The bot has no owner, so it answers nobody.", fix));
  }
  return findings;
}
