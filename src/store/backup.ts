import { createHash } from "node:crypto";
import {
  createReadStream,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { SetupError } from "../core/errors.ts";
import { makeFolder, PRIVATE } from "../core/files.ts";
import { LEDGER } from "./forgotten.ts";
import { checkStructure } from "./format.ts";
import { databaseIn } from "./sqlite.ts";

/** A team's own Markdown travels with the database. Settings do not, since they hold keys. */
export const FOLDERS = ["personas", "skills", "rules"];
const HEADER_BYTES = 100;

/** SQLite checks its structure and not its contents. The sum leaves out the file's header, and so can be kept there. */
export async function checksumOf(file: string): Promise<number> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { start: HEADER_BYTES })) hash.update(chunk);
  return hash.digest().readInt32BE();
}

/** Writes a consistent copy of a data folder as one SQLite file, beside a running bot or not, and in any format. */
export async function backUp(home: string, file: string): Promise<void> {
  if (!existsSync(databaseIn(home)))
    throw new SetupError(`${home} holds no database. Set SAMOVAR_HOME to the bot's data folder.`);
  const partial = `${file}.partial`;
  makeFolder(dirname(file));
  const source = new Sqlite(databaseIn(home), { readonly: true });
  let copy: Sqlite.Database | undefined;
  try {
    writeFileSync(partial, "", { mode: PRIVATE.file });
    // One read transaction, or each write of the bot's would make the copy start over.
    source.exec("BEGIN; SELECT count(*) FROM sqlite_master");
    await source.backup(partial);
    source.close();
    copy = new Sqlite(partial);
    // Or a week of damaged copies would take the place of the sound ones.
    checkStructure(copy, "quick_check");
    copy.pragma("journal_mode = DELETE");
    copy.exec("CREATE TABLE backup_files (path TEXT PRIMARY KEY, content BLOB)");
    const insert = copy.prepare("INSERT INTO backup_files VALUES (?, ?)");
    copy.transaction(() => {
      for (const path of filesIn(home)) insert.run(path, readFileSync(join(home, path)));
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

function filesIn(home: string): string[] {
  const markdown = FOLDERS.filter((folder) => existsSync(join(home, folder))).flatMap((folder) =>
    readdirSync(join(home, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  return [LEDGER, ...markdown].filter((path) => statSync(join(home, path), { throwIfNoEntry: false })?.isFile());
}
