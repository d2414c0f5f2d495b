import { constants, type Stats } from "node:fs";
import { chmod, lstat, open, readdir, stat } from "node:fs/promises";
import { codeOf } from "../../core/errors.ts";

/** Linux's flag for a handle that only names a file, and so needs no permission on it. Node does not export it. */
const O_PATH = 0o10000000;
const SLASH = Buffer.from("/");

/** For `catch`: a running command may remove or replace an entry between any two calls. */
export function ignoreGone(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
}

/**
 * Gives `work` a path that goes on meaning this very folder, even if a command swaps it for a symlink meanwhile.
 * It stands in for `openat`, which Node lacks. Rejects with ENOTDIR if `path` is itself a symlink.
 */
export async function inFolder<T>(path: string | Buffer, work: (held: string) => Promise<T>): Promise<T> {
  if (process.platform !== "linux") {
    // Commands run only on Linux, so there is nothing to race with.
    if (!(await lstat(path)).isDirectory()) throw Object.assign(new Error("Not a folder"), { code: "ENOTDIR" });
    return work(path.toString());
  }
  const handle = await open(path, O_PATH | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  try {
    const held = `/proc/self/fd/${handle.fd}`;
    // A folder that a command has locked could be neither measured nor removed.
    const { mode } = await stat(held);
    if ((mode & 0o700) !== 0o700) await chmod(held, mode | 0o700);
    return await work(held);
  } finally {
    await handle.close();
  }
}

export interface Entry {
  /** From the top of the walk, for people to read. */
  path: string;
  /** For calls that do not follow a final symlink, during the visit only. Bytes, as a name need not be UTF-8. */
  at: Buffer;
  stats: Stats;
}

/** Visits everything below `folder`, a folder after its contents, and follows no symlink. */
export async function walk(
  folder: string | Buffer,
  visit: (entry: Entry) => unknown,
  enough: () => boolean = () => false,
  prefix = "",
): Promise<void> {
  await inFolder(folder, async (held) => {
    for (const name of await readdir(held, "buffer")) {
      if (enough()) return;
      const at = Buffer.concat([Buffer.from(held), SLASH, name]);
      const path = prefix + name.toString();
      try {
        const stats = await lstat(at);
        if (stats.isDirectory()) await walk(at, visit, enough, `${path}/`);
        await visit({ path, at, stats });
      } catch (error) {
        ignoreGone(error);
      }
    }
  }).catch(ignoreGone);
}

export interface Usage {
  bytes: number;
  entries: number;
}

/** Both count: a sparse file is longer than the room it takes, and a preallocated one shorter. */
export const sizeOf = (stats: Stats): number => Math.max(stats.size, stats.blocks * 512);

export const exceeds = (usage: Usage, limit: Usage): boolean =>
  usage.bytes > limit.bytes || usage.entries > limit.entries;

/** Stops counting as soon as `limit` is passed. */
export async function measure(folder: string, limit?: Usage): Promise<Usage> {
  const usage = { bytes: 0, entries: 0 };
  const count = ({ stats }: Entry) => {
    usage.entries += 1;
    usage.bytes += sizeOf(stats);
  };
  await walk(folder, count, () => limit !== undefined && exceeds(usage, limit));
  return usage;
}
