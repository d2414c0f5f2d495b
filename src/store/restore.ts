import { chmodSync, copyFileSync, existsSync, lstatSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf, SetupError } from "../core/errors.ts";
import { makeFolder, PRIVATE } from "../core/files.ts";
import { checksumOf, FOLDERS } from "./backup.ts";
import { beforeRestore } from "./copies.ts";
import type { Db } from "./db.ts";
import { addToLedger, type Forgotten, LEDGER, readLedger } from "./forgotten.ts";
import { checkStructure } from "./format.ts";
import { isInUse, lockFolder } from "./lock.ts";
import { databaseIn, openSqlite } from "./sqlite.ts";

const REPLACED = ["samovar.db", "samovar.db-wal", "samovar.db-shm", ...FOLDERS];

export interface Restored {
  /** Where what was there has gone. */
  aside?: string;
  forgottenAgain: number;
  /** Lines of the ledger. */
  unreadable: number;
}

export type ForgetAgain = (db: Db, entries: Forgotten[]) => Promise<number>;

/** Takes a backup's database in place of the data folder, whose own is then left alone. Either may throw to refuse. */
export interface Destination {
  /** Sees it as it was backed up. */
  admit(db: Db): Promise<void>;
  /** All of it, or nothing. */
  load(file: string): Promise<void>;
}

/**
 * Loads a backup into a data folder that nothing is using. It is checked, upgraded and put through `forgetAgain` in a
 * folder of its own, so until the last renames a failure changes nothing, and the present database may be in any state.
 */
export async function restore(
  file: string,
  home: string,
  now: number,
  forgetAgain: ForgetAgain,
  elsewhere?: Destination,
): Promise<Restored> {
  makeFolder(home);
  const unlock = lockFolder(home, "Stop it before restoring.");
  const stage = join(home, "restoring");
  const clearStage = (): void => rmSync(stage, { recursive: true, force: true });
  try {
    clearStage();
    const staged = async (): Promise<Restored> => {
      const prepared = await prepare(file, stage, home, async (db, entries) => {
        await elsewhere?.admit(db);
        return forgetAgain(db, entries);
      });
      await elsewhere?.load(databaseIn(stage));
      return prepared;
    };
    const prepared = await staged().catch((error) => {
      const why = messageOf(error).replace(databaseIn(stage), file);
      throw new SetupError(
        `${error instanceof SetupError ? why : `${file} cannot be restored (${why}).`} Nothing was changed.`,
      );
    });
    if (!elsewhere && isInUse(databaseIn(home)))
      throw new SetupError(`Another program, such as samovar import, has ${databaseIn(home)} open. Let it end first.`);
    const aside = beforeRestore(home, now);
    const replaced = elsewhere ? FOLDERS : REPLACED;
    const moved = move(replaced, home, aside);
    move(replaced, stage, home);
    return { ...prepared, aside: moved ? aside : undefined };
  } finally {
    clearStage();
    unlock();
  }
}

/** False if there was nothing to move. */
function move(names: string[], from: string, to: string): boolean {
  const present = names.filter((name) => lstatSync(join(from, name), { throwIfNoEntry: false }));
  if (present.length > 0) makeFolder(to);
  for (const name of present) renameSync(join(from, name), join(to, name));
  return present.length > 0;
}

async function prepare(file: string, stage: string, home: string, forgetAgain: ForgetAgain): Promise<Restored> {
  if (!existsSync(file))
    throw new SetupError(`There is no ${file}. The daily backups are in ${join(home, "backups")}.`);
  if (!statSync(file).isFile()) throw new SetupError(`${file} is not a file. Name the backup itself.`);
  await unpack(file, stage);
  const [here, carried] = [readLedger(home), readLedger(stage)];
  const known = new Set(here.entries.map(({ id }) => id));
  const news = carried.entries.filter(({ id }) => !known.has(id));
  const { db, close } = openSqlite(databaseIn(stage), { hurried: true, upgrade: true });
  try {
    const forgottenAgain = await forgetAgain(db, [...news, ...here.entries]);
    await db.scrub();
    addToLedger(home, news);
    return { forgottenAgain, unreadable: here.unreadable };
  } finally {
    await close();
  }
}

/** Checks a backup, and lays it out as a data folder. */
async function unpack(file: string, folder: string): Promise<void> {
  const database = databaseIn(folder);
  makeFolder(folder);
  copyFileSync(file, database);
  // The copy has the backup's mode, which may be read-only.
  chmodSync(database, PRIVATE.file);
  const checksum = await checksumOf(database);
  const copy = new Sqlite(database);
  try {
    checkStructure(copy, "integrity_check");
    if (!copy.prepare("SELECT 1 FROM sqlite_master WHERE name = 'backup_files'").get())
      throw new Error("samovar backup did not write it");
    if (copy.pragma("application_id", { simple: true }) !== checksum)
      throw new Error("it has changed since it was written");
    const files = copy.prepare<[], { path: string; content: Buffer }>("SELECT * FROM backup_files").iterate();
    for (const { path, content } of files) {
      if (isAbsolute(path) || ![LEDGER, ...FOLDERS].includes(normalize(path).split(/[\\/]/)[0] ?? ""))
        throw new Error(`it holds a file outside its folders: ${JSON.stringify(path)}`);
      makeFolder(dirname(join(folder, path)));
      writeFileSync(join(folder, path), content, { mode: PRIVATE.file });
    }
    copy.exec("PRAGMA secure_delete = ON; DROP TABLE backup_files; PRAGMA application_id = 0");
  } finally {
    copy.close();
  }
}
