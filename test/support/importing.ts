import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asc } from "drizzle-orm";
import { systemClock as clock } from "../../src/core/clock.ts";
import { redactor } from "../../src/core/redact.ts";
import { openExport } from "../../src/memory/import/formats.ts";
import { importEntries } from "../../src/memory/import/import.ts";
import { messages } from "../../src/store/schema/memory.ts";
import { tempFolder } from "./store.ts";

/** A folder that holds these files. Whatever is not text or bytes is written as JSON. */
export function folderOf(files: Record<string, unknown>) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 1));
  }
  return folder;
}

export const fileOf = (content: unknown) => join(folderOf({ file: content }), "file");

export const jsonLinesOf = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Imports as the command line does. A problem's place is given from the file's own name on. */
export async function importInto(db, path: string, habits = {}) {
  const found = await openExport(path);
  const [problems, remarks] = [[] as string[], new Set<string>()];
  const entries = found.read({
    timeZone: "UTC",
    self: [],
    advance() {},
    remark: (said) => remarks.add(said),
    ...habits,
  });
  const report = ({ at, problem }) => problems.push(`${at.replace(`${dirname(path)}/`, "")}: ${problem}`);
  const imported = await importEntries(db, entries, { clock, redact: redactor([]), report, reader: "terminal:you" });
  found.close();
  return { ...imported, problems, remarks: [...remarks] };
}

export const storedIn = (db) => db.select().from(messages).orderBy(asc(messages.id));
