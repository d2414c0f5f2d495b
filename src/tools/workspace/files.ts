import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { lstat, mkdir, open, rename, unlink, writeFile } from "node:fs/promises";
import { posix } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import { ToolError } from "../tool.ts";
import { inMib, type WorkspaceLimits } from "./limits.ts";
import { exceeds, ignoreGone, inFolder, measure, sizeOf } from "./tree.ts";

const LONGEST_PATH = 1024;
const FOLDER = "names a folder, not a file";
const SPECIAL = "is a symlink or a special file, and only plain files can be used";
const REASONS: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "leads through a file or a symlink instead of a folder",
  EISDIR: FOLDER,
  ELOOP: SPECIAL,
  ENXIO: SPECIAL,
  EACCES: "is closed by its permissions",
  ENAMETOOLONG: "has a name that is too long",
  ENOSPC: "cannot be written, because the disk is full",
};

/** The path names a folder where a file was wanted. */
export class FolderError extends ToolError {}

export const refusal = (path: string, reason: string): ToolError =>
  new (reason === FOLDER ? FolderError : ToolError)(`${JSON.stringify(clip(path, 200))} ${reason}.`);

/** The names along `path`; none for the workspace itself. */
export function namesOf(path: string): string[] {
  if (path.includes("\0")) throw refusal(path, "holds a NUL character");
  if (path.length > LONGEST_PATH) throw refusal(path, `is longer than ${LONGEST_PATH} characters`);
  // On Windows a backslash separates folders too.
  const normal = posix.normalize(process.platform === "win32" ? path.replaceAll("\\", "/") : path);
  const names = normal.split("/").filter((name) => name !== "" && name !== ".");
  if (normal.startsWith("/") || names[0] === "..") {
    throw refusal(path, "is outside the workspace. Use a relative path, such as notes/plan.md");
  }
  return names;
}

/** Goes down one held folder at a time, so that no symlink is ever followed, and words what goes wrong. */
async function atFile<T>(
  folder: string,
  path: string,
  missingFolders: "make" | "refuse",
  work: (parent: string, name: string) => Promise<T>,
): Promise<T> {
  const descend = (from: string, [name, ...rest]: string[]): Promise<T> =>
    inFolder(from, async (held) => {
      if (name === undefined) throw refusal(path, FOLDER);
      if (rest.length === 0) return work(held, name);
      if (missingFolders === "make") {
        await mkdir(`${held}/${name}`).catch((error) => {
          if (codeOf(error) !== "EEXIST") throw error;
        });
      }
      return descend(`${held}/${name}`, rest);
    });
  try {
    return await descend(folder, namesOf(path));
  } catch (error) {
    const reason = REASONS[codeOf(error) ?? ""];
    throw reason ? refusal(path, reason) : error;
  }
}

export const isText = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes);

export async function readText(folder: string, path: string, limits: WorkspaceLimits): Promise<string> {
  const bytes = await readBytes(folder, path, limits);
  if (!isText(bytes)) throw refusal(path, "is binary, not UTF-8 text");
  return bytes.toString();
}

export const readBytes = (folder: string, path: string, limits: WorkspaceLimits): Promise<Buffer> =>
  atFile(folder, path, "refuse", async (parent, name) => {
    // Without O_NONBLOCK, opening a FIFO waits for a writer for ever.
    const file = await open(`${parent}/${name}`, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw refusal(path, stats.isDirectory() ? FOLDER : SPECIAL);
      if (stats.size > limits.readBytes) {
        throw refusal(path, `is too large to read: ${inMib(stats.size)}, and the limit is ${inMib(limits.readBytes)}`);
      }
      // Only as much as was checked, since a command may be appending.
      const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size), 0, stats.size, 0);
      return buffer.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  });

export async function writeWhole(
  folder: string,
  path: string,
  content: string | Uint8Array,
  limits: WorkspaceLimits,
): Promise<void> {
  const bytes = Buffer.byteLength(content);
  if (bytes > limits.fileBytes) throw refusal(path, `is too large: a file may hold ${inMib(limits.fileBytes)}`);
  if (path.endsWith("/")) throw refusal(path, FOLDER);

  const old = await atFile(folder, path, "refuse", (parent, name) => lstat(`${parent}/${name}`)).catch((error) => {
    // Whatever is wrong with the path, other than that it is new, is met again below.
    if (!(error instanceof ToolError)) throw error;
  });
  if (old && !old.isFile()) throw refusal(path, old.isDirectory() ? FOLDER : SPECIAL);

  const used = await measure(folder);
  const after = old
    ? { bytes: used.bytes - sizeOf(old) + bytes, entries: used.entries }
    : { bytes: used.bytes + bytes, entries: used.entries + 1 };
  if (exceeds(after, { bytes: limits.diskBytes, entries: limits.entries }) && exceeds(after, used)) {
    throw refusal(path, `does not fit: a workspace holds ${inMib(limits.diskBytes)} and ${limits.entries} files`);
  }

  await placeFile(folder, path, content, old ? old.mode & 0o777 : 0o644);
}

/** Writes a file whatever its size, and makes the folders above it. */
export const placeFile = (folder: string, path: string, content: string | Uint8Array, mode: number): Promise<Stats> =>
  atFile(folder, path, "make", async (parent, name) => {
    // A rename never writes through what it replaces, and a kill cannot leave half a file under the real name.
    const draft = `${parent}/.${randomUUID()}.tmp`;
    try {
      await writeFile(draft, content, { flag: "wx", mode });
      const stats = await lstat(draft);
      await rename(draft, `${parent}/${name}`);
      return stats;
    } catch (error) {
      await unlink(draft).catch(() => {});
      throw error;
    }
  });

export const removeFile = (folder: string, path: string): Promise<void> =>
  atFile(folder, path, "refuse", (parent, name) => unlink(`${parent}/${name}`).catch(ignoreGone));

/** A write that is under way, or that a kill has cut short. */
export const isDraft = (path: string): boolean => /(^|\/)\.[\da-f-]{36}\.tmp$/.test(path);
