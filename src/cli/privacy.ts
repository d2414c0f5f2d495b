import { chmodSync, lstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";

const [GROUP, OTHERS] = [0o070, 0o007];
const STICKY = 0o1000;

/** What Samovar keeps in a data folder. */
const OURS =
  /^(samovar\.(db(-wal|-shm)?|yaml|log|lock|pid)|forgotten\.jsonl|personas|skills|rules|backups|workspaces(-\d+)?|files|restoring|before-restore-.+|\.env)$/;

const warning = (path: string): string => `Other users can get at ${path}. Close it to them with chmod go= ${path}`;

/** Closes a file or folder to other users. Returns a warning if it stays open. */
export function keepPrivate(
  path: string,
  stats: Stats | undefined = statSync(path, { throwIfNoEntry: false }),
): string[] {
  // Windows has neither user ids nor these modes.
  if (!stats || !process.getuid) return [];
  if (!(stats.isFile() || stats.isDirectory()) || (stats.mode & (GROUP | OTHERS)) === 0) return [];
  // Whoever owns it may have let this user in through a group.
  if (stats.uid !== process.getuid()) return stats.mode & OTHERS ? [warning(path)] : [];
  try {
    chmodSync(path, stats.mode & 0o700);
    return [];
  } catch {
    return [warning(path)];
  }
}

/** A folder that holds other things too, such as /tmp, is not ours to close. What we keep in it still is. */
export function keepFolderPrivate(home: string): string[] {
  const names = readdirSync(home).filter((name) => name !== "lost+found");
  const ours = names.filter((name) => OURS.test(name)).map((name) => join(home, name));
  const { mode } = statSync(home);
  const isShared = ours.length < names.length || mode & STICKY;
  const ofShared =
    process.getuid && mode & OTHERS ? [`${warning(home)}, or give SAMOVAR_HOME a folder of its own`] : [];
  return [
    ...(isShared ? ofShared : keepPrivate(home)),
    ...ours.flatMap((path) => keepPrivate(path, lstatSync(path, { throwIfNoEntry: false }))),
  ];
}
