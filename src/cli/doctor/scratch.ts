import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lends a private folder, so that a check need not write to the data folder. */
export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "samovar-doctor-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
