import { mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

export const PRIVATE = { file: 0o600, folder: 0o700 };

/**
 * Makes a folder and its missing parents, for this user alone. Node's recursive `mkdir` never returns where a parent
 * exists but can have no children, as in /proc.
 */
export function makeFolder(path: string): void {
  const folder = resolve(path);
  const isThere = (): boolean => statSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (isThere()) return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    mkdirSync(folder, PRIVATE.folder);
  } catch (error) {
    if (!isThere()) throw error;
  }
}
