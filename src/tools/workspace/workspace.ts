import { createHash } from "node:crypto";
import { lstat, mkdir, readdir, rmdir, unlink, utimes } from "node:fs/promises";
import { join, resolve } from "node:path";
import { oneAtATime } from "../../core/queue.ts";
import { isDraft, readBytes, readText, writeWhole } from "./files.ts";
import { WORKSPACE_LIMITS, type WorkspaceLimits } from "./limits.ts";
import { ignoreGone, walk } from "./tree.ts";

/** A run's own folder. Paths are relative to it, and one that leads out of it or through a symlink is a `ToolError`. */
export interface Workspace {
  id: string;
  /** Creates the folder on first use. Commands can leave symlinks in it, so use the methods below for its files. */
  folder(): Promise<string>;
  /** Call it after changing the folder directly. Only a workspace that workers share has it. */
  keep?(): Promise<void>;
  /** Replaces the whole file at once, and makes the folders above it. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** UTF-8 text. A missing, binary or huge file is a `ToolError`. */
  read(path: string): Promise<string>;
  bytes(path: string): Promise<Buffer>;
  /** Every plain file at any depth, in order of path. */
  list(): Promise<{ path: string; bytes: number }[]>;
}

export interface Workspaces {
  /** Any string is an id. Nothing touches the disk until first use. */
  open(id: string): Workspace;
  exists(id: string): Promise<boolean>;
  /** Removing `a` also removes `a b`, which is how a copy is named. */
  remove(id: string): Promise<void>;
  /** Removes those last used before `olderThan`, in epoch milliseconds. */
  sweep(olderThan: number): Promise<void>;
}

const FOLDER_NAME = /^[0-9a-f]{32}$/;

/** The id that a workspace shares with its copies. */
export const familyOf = (id: string): string => id.split(" ")[0] ?? "";

/** `root` belongs directly in the data folder: the sandbox hides the folder above it. */
export function workspaces(root: string, overrides: Partial<WorkspaceLimits> = {}): Workspaces {
  const limits = { ...WORKSPACE_LIMITS, ...overrides };
  const digest = (text: string): string => createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 16);
  const prefixOf = (id: string): string => digest(familyOf(id));
  const placeOf = (id: string): string => resolve(root, prefixOf(id) + digest(id));
  // Writes take turns, or several could each find room for itself in the same free space.
  const inTurn = oneAtATime();

  return {
    open(id) {
      const folder = async () => {
        const place = placeOf(id);
        await mkdir(place, { recursive: true, mode: 0o700 });
        const now = new Date();
        await utimes(place, now, now);
        return place;
      };
      return {
        id,
        folder,
        write: (path, content) => inTurn(async () => writeWhole(await folder(), path, content, limits)),
        read: async (path) => readText(await folder(), path, limits),
        bytes: async (path) => readBytes(await folder(), path, limits),
        async list() {
          const files: { path: string; bytes: number }[] = [];
          await walk(
            await folder(),
            ({ path, stats }) => stats.isFile() && !isDraft(path) && files.push({ path, bytes: stats.size }),
          );
          return files.sort((a, b) => (a.path < b.path ? -1 : 1));
        },
      };
    },
    exists: async (id) => (await lstat(placeOf(id)).catch(ignoreGone)) !== undefined,
    async remove(id) {
      const family = id.includes(" ")
        ? []
        : ((await readdir(root).catch(ignoreGone)) ?? []).filter((name) => name.startsWith(prefixOf(id)));
      for (const place of new Set([placeOf(id), ...family.map((name) => resolve(root, name))])) await erase(place);
    },
    async sweep(olderThan) {
      const failures: unknown[] = [];
      for (const name of (await readdir(root).catch(ignoreGone)) ?? []) {
        if (!FOLDER_NAME.test(name)) continue;
        const place = join(root, name);
        const stats = await lstat(place).catch(ignoreGone);
        if (stats && stats.mtimeMs < olderThan) await erase(place).catch((error) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
    },
  };
}

/** Node's recursive `rm` goes by path, so a running command could lead it outside with a symlink. */
export async function erase(folder: string): Promise<void> {
  await walk(folder, ({ at, stats }) => (stats.isDirectory() ? rmdir(at) : unlink(at)));
  await rmdir(folder).catch(ignoreGone);
}
