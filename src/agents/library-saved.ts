import { hash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import type { Db } from "../store/db.ts";
import { valuesUnder, writeValue } from "../store/values.ts";
import { FOLDERS, type Kind, type LibraryFile } from "./library-files.ts";

/** Under this, and a file's path, is its text as saved from a chat. An empty one hides the file. */
export const SAVED = "saved file ";

/** Workers have no folder in common, so what is saved from a chat goes in the database. Undefined lets the file show. */
export const writeSaved = (tx: Db, path: string, text: string | undefined): Promise<void> =>
  writeValue(tx, SAVED + path, text);

/** By path in the data folder. */
export const readSaved = (db: Db): Promise<Map<string, string>> => valuesUnder(db, SAVED);

/** The data folder's files, with what was saved in place of those at the same paths. */
export function withSaved(
  home: string,
  files: LibraryFile[],
  saved: ReadonlyMap<string, string>,
): (LibraryFile & { text?: string })[] {
  const all = new Map<string, LibraryFile & { text?: string }>(files.map((file) => [file.path, file]));
  for (const [inHome, text] of saved) {
    const path = join(home, inHome);
    if (text) all.set(path, { ...(all.get(path) ?? namedBy(inHome)), path, text, stamp: hash("sha256", text) });
    else all.delete(path);
  }
  return [...all.values()];
}

function namedBy(path: string): { kind: Kind; name: string } {
  if (path.startsWith(FOLDERS.skill)) return { kind: "skill", name: basename(dirname(path)) };
  return { kind: path.startsWith(FOLDERS.rule) ? "rule" : "persona", name: basename(path, ".md") };
}
