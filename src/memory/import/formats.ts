import { stat } from "node:fs/promises";
import { fileAt, filesInFolder, filesInZip, headOf } from "./files.ts";
import { jsonLines } from "./json-lines.ts";
import type { Export } from "./reading.ts";

export async function openExport(path: string): Promise<Export & { close(): void }> {
  return { ...jsonLines([await fileAt(path)]), close() {} };
}
