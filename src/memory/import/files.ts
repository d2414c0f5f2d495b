import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import type { Readable } from "node:stream";

/** A file on disk or in a zip. */
export interface File {
  /** From the top of what was named, with `/` between its parts. */
  name: string;
  size: number;
  open(): Promise<Readable>;
}

export interface Files {
  all: File[];
  close(): void;
}

/** Everything else in an export is attachments. */
const isData = (name: string): boolean =>
  /\.(json|jsonl|ndjson)$/i.test(name) && !/(^|\/)(__MACOSX\/|\.[^./])/.test(name);

const byName = (a: File, b: File): number => (a.name < b.name ? -1 : 1);

export const fileAt = async (path: string, name = path): Promise<File> => ({
  name,
  size: (await stat(path)).size,
  open: async () => createReadStream(path),
});

export async function filesInFolder(folder: string): Promise<Files> {
  const all: File[] = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path).replaceAll(sep, "/").normalize();
    if (!entry.isDirectory() && isData(name)) all.push(await fileAt(path, name));
  }
  return { all: all.sort(byName), close() {} };
}

/** Nothing is unpacked to disk, so an entry's name can do no harm. */
export async function filesInZip(path: string): Promise<Files> {
  const { openPromise } = await import("yauzl");
  // Names are read as UTF-8 whatever the zip says: many tools write them so without setting the flag.
  const zip = await openPromise(path, { autoClose: false, decodeStrings: false });
  const all: File[] = [];
  for await (const entry of zip.eachEntry()) {
    const name = entry.fileNameRaw.toString().replaceAll("\\", "/").normalize();
    if (isData(name)) all.push({ name, size: entry.uncompressedSize, open: () => zip.openReadStreamPromise(entry) });
  }
  return { all: all.sort(byName), close: () => zip.close() };
}

/** Its first bytes. */
export async function headOf(file: File): Promise<Buffer> {
  for await (const chunk of await file.open()) return chunk;
  return Buffer.alloc(0);
}
