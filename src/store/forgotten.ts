import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { PRIVATE } from "../core/files.ts";
import { parseJson } from "../core/json.ts";

/** What has been forgotten, as ids and never as words. It is apart from the database, to outlive damage to that. */
export const LEDGER = "forgotten.jsonl";

const Entry = z.object({
  id: z.string(),
  time: z.number(),
  /** The request to forget and the reply to it, which are themselves spared. */
  event: z.string(),
  key: z.string().optional(),
  what: z.union([z.object({ accounts: z.array(z.string()) }), z.object({ ids: z.array(z.string()) })]),
  places: z.array(z.object({ chat: z.string(), post: z.string() })),
});
export type Forgotten = z.infer<typeof Entry>;

/** Synced to disk. Each line end comes first, so that a write that was cut short spoils no later one. */
export function addToLedger(folder: string, entries: Forgotten[]): void {
  const text = entries.map((entry) => `\n${JSON.stringify(Entry.parse(entry))}`).join("");
  if (text) appendFileSync(join(folder, LEDGER), text, { mode: PRIVATE.file, flush: true });
}

/** Oldest first, with the number of lines that could not be read. */
export function readLedger(folder: string): { entries: Forgotten[]; unreadable: number } {
  const file = join(folder, LEDGER);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  const read = lines.filter((line) => line.trim()).map(entryOf);
  const entries = read.filter((entry) => entry !== undefined);
  return { entries, unreadable: read.length - entries.length };
}

const entryOf = (line: string): Forgotten | undefined => Entry.safeParse(parseJson(line.trim())).data;
