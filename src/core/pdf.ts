import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { MIB } from "./bytes.ts";
import { SECOND } from "./clock.ts";
import { SHIPPED } from "./package.ts";

const MOST_MEMORY = 512 * MIB;
const LONGEST_READING = 20 * SECOND;

/**
 * Stops a page after `enough` characters, so that a long book costs no more than a short one. A small PDF can take
 * minutes and gigabytes to parse, so that happens in a process of its own, which is ended at either limit.
 */
export async function pdfText(data: Uint8Array, enough: number): Promise<string> {
  const reading = promisify(execFile)(
    process.execPath,
    [join(SHIPPED, "assets/read-pdf.mjs"), String(enough), String(MOST_MEMORY)],
    { env: {}, timeout: LONGEST_READING, killSignal: "SIGKILL", maxBuffer: 16 * MIB },
  );
  // If it ends before it has read everything, its exit says why.
  reading.child.stdin?.on("error", () => {}).end(data);
  return (await reading).stdout;
}
