import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, normalize, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf, SetupError } from "../core/errors.ts";
import { lockFolder } from "./lock.ts";
import { openSqlite } from "./sqlite.ts";

/** A team's own Markdown travels with the database. Settings do not, since they hold keys. */
const FOLDERS = ["personas", "skills", "rules"];

const databaseIn = (home: string): string => join(home, "samovar.db");

/** Writes a consistent copy of a data folder as one SQLite file, beside a running bot or not. */
export async function backUp(home: string, file: string): Promise<void> {
  if (!existsSync(databaseIn(home)))
    throw new SetupError(`${home} holds no database. Set SAMOVAR_HOME to the bot's data folder.`);
  const partial = `${file}.partial`;
  mkdirSync(dirname(resolve(file)), { recursive: true, mode: 0o700 });
  writeFileSync(partial, "", { mode: 0o600 });
  const source = new Sqlite(databaseIn(home), { readonly: true });
  try {
    // One read transaction, or each write of the bot's would make the copy start over.
    source.exec("BEGIN; SELECT count(*) FROM sqlite_master");
    await source.backup(partial);
    const copy = new Sqlite(partial);
    copy.pragma("journal_mode = DELETE");
    copy.exec("CREATE TABLE backup_files (path TEXT PRIMARY KEY, content BLOB)");
    const insert = copy.prepare("INSERT INTO backup_files VALUES (?, ?)");
    const paths = FOLDERS.filter((folder) => existsSync(join(home, folder))).flatMap((folder) =>
      readdirSync(join(home, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
    );
    copy.transaction(() => {
      for (const path of paths)
        if (statSync(join(home, path), { throwIfNoEntry: false })?.isFile())
          insert.run(path, readFileSync(join(home, path)));
    })();
    copy.close();
    renameSync(partial, file);
  } finally {
    source.close();
    rmSync(partial, { force: true });
  }
}

/** Loads a backup into a data folder that nothing is using, once it has been checked. Returns where what was there has gone. */
export async function restore(file: string, home: string, now: number): Promise<string | undefined> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(home);
  const staged = `${databaseIn(home)}.restoring`;
  try {
    const files = checked(file, staged);
    await openSqlite(staged).close();
    const aside = join(home, `before-restore-${new Date(now).toISOString().replaceAll(/[:.]/g, "-")}`);
    const present = ["samovar.db", "samovar.db-wal", "samovar.db-shm", ...FOLDERS].filter((name) =>
      existsSync(join(home, name)),
    );
    if (present.length > 0) mkdirSync(aside);
    for (const name of present) renameSync(join(home, name), join(aside, name));
    renameSync(staged, databaseIn(home));
    for (const { path, content } of files) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), content);
    }
    return present.length > 0 ? aside : undefined;
  } finally {
    for (const end of ["", "-wal", "-shm"]) rmSync(staged + end, { force: true });
    unlock();
  }
}

/** Copies a backup to `staged` and takes its files out of it. */
function checked(file: string, staged: string): { path: string; content: Buffer }[] {
  let copy: Sqlite.Database | undefined;
  try {
    copyFileSync(file, staged);
    copy = new Sqlite(staged);
    const verdict = String(copy.pragma("integrity_check(1)", { simple: true }));
    if (verdict !== "ok") throw new Error(verdict.split("\n").at(-1));
    if (!copy.prepare("SELECT 1 FROM sqlite_master WHERE name = 'backup_files'").get())
      throw new Error("samovar backup did not write it");
    const files = copy.prepare<[], { path: string; content: Buffer }>("SELECT * FROM backup_files").all();
    const stray = files.find(
      ({ path }) => isAbsolute(path) || !FOLDERS.includes(normalize(path).split(/[\\/]/)[0] ?? ""),
    );
    if (stray) throw new Error(`it holds a file outside its folders: ${stray.path}`);
    copy.exec("DROP TABLE backup_files");
    return files;
  } catch (error) {
    throw new SetupError(`${file} cannot be restored (${messageOf(error)}). Nothing was changed.`);
  } finally {
    copy?.close();
  }
}
