import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  createReadStream,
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
const HEADER_BYTES = 100;

const databaseIn = (home: string): string => join(home, "samovar.db");

/** SQLite checks its structure and not its contents. The sum leaves out the file's header, and so can be kept there. */
async function checksumOf(file: string): Promise<number> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { start: HEADER_BYTES })) hash.update(chunk);
  return hash.digest().readInt32BE();
}

function checkStructure(database: Sqlite.Database, how: "quick_check" | "integrity_check"): void {
  const verdict = String(database.pragma(`${how}(1)`, { simple: true }));
  if (verdict !== "ok") throw new Error(`the database is damaged: ${verdict.split("\n").at(-1)}`);
}

/** Writes a consistent copy of a data folder as one SQLite file, beside a running bot or not. */
export async function backUp(home: string, file: string): Promise<void> {
  if (!existsSync(databaseIn(home)))
    throw new SetupError(`${home} holds no database. Set SAMOVAR_HOME to the bot's data folder.`);
  const partial = `${file}.partial`;
  mkdirSync(dirname(resolve(file)), { recursive: true, mode: 0o700 });
  writeFileSync(partial, "", { mode: 0o600 });
  const source = new Sqlite(databaseIn(home), { readonly: true });
  let copy: Sqlite.Database | undefined;
  try {
    // One read transaction, or each write of the bot's would make the copy start over.
    source.exec("BEGIN; SELECT count(*) FROM sqlite_master");
    await source.backup(partial);
    copy = new Sqlite(partial);
    // Or a week of damaged copies would take the place of the sound ones.
    checkStructure(copy, "quick_check");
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
    copy.pragma(`application_id = ${await checksumOf(partial)}`);
    copy.close();
    renameSync(partial, file);
  } finally {
    source.close();
    copy?.close();
    rmSync(partial, { force: true });
  }
}

/** Loads a backup into a data folder that nothing is using, once it has been checked. Returns where what was there has gone. */
export async function restore(file: string, home: string, now: number): Promise<string | undefined> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(home);
  const staged = `${databaseIn(home)}.restoring`;
  try {
    const files = await checked(file, staged);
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

/** Copies a backup to `staged`, takes its files out of it and brings it up to date. */
async function checked(file: string, staged: string): Promise<{ path: string; content: Buffer }[]> {
  let copy: Sqlite.Database | undefined;
  try {
    copyFileSync(file, staged);
    // The copy has the backup's mode, which may be read-only.
    chmodSync(staged, 0o600);
    const checksum = await checksumOf(staged);
    copy = new Sqlite(staged);
    checkStructure(copy, "integrity_check");
    if (!copy.prepare("SELECT 1 FROM sqlite_master WHERE name = 'backup_files'").get())
      throw new Error("samovar backup did not write it");
    if (copy.pragma("application_id", { simple: true }) !== checksum)
      throw new Error("it has changed since it was written");
    const files = copy.prepare<[], { path: string; content: Buffer }>("SELECT * FROM backup_files").all();
    const stray = files.find(
      ({ path }) => isAbsolute(path) || !FOLDERS.includes(normalize(path).split(/[\\/]/)[0] ?? ""),
    );
    if (stray) throw new Error(`it holds a file outside its folders: ${stray.path}`);
    copy.exec("DROP TABLE backup_files; PRAGMA application_id = 0").close();
    await openSqlite(staged).close();
    return files;
  } catch (error) {
    if (error instanceof SetupError)
      throw new SetupError(`${error.message.replace(staged, file)} Nothing was changed.`);
    throw new SetupError(`${file} cannot be restored (${messageOf(error)}). Nothing was changed.`);
  } finally {
    copy?.close();
  }
}
