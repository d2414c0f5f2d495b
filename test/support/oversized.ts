import { request } from "node:http";
import { Readable } from "node:stream";
import { constants, deflateRawSync } from "node:zlib";
import { Zip } from "fflate";
import { MIB } from "../../src/core/bytes.ts";

/** A text that is never held whole: `filler` stands between the other two, for so many megabytes. */
export type Huge = [before: string, filler: string, megabytes: number, after: string];

export const streamOf = ([before, filler, megabytes, after]: Huge) =>
  Readable.from([before, ...new Array(megabytes).fill(Buffer.alloc(MIB, filler)), after]);

export function deflated([before, filler, megabytes, after]: Huge) {
  // A block that ends in a full flush stands alone, so one can be repeated.
  const block = (bytes) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([
    block(before),
    ...new Array(megabytes).fill(block(Buffer.alloc(MIB, filler))),
    deflateRawSync(after),
  ]);
}

/** With `declared`, the zip gives that as the size of each member. */
export function zipOf(members: Record<string, Huge | string>, declared?: number) {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [filename, content] of Object.entries(members)) {
    const huge: Huge = typeof content === "string" ? [content, " ", 0, ""] : content;
    const member = {
      filename,
      compression: 8,
      crc: 0,
      size: declared ?? huge[0].length + huge[2] * MIB + huge[3].length,
    };
    zip.add(member);
    member.ondata(null, deflated(huge), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

/** Posts a gigabyte that names no length. A server that hangs up on it may do so before its status is read. */
export const flood = (url, headers = {}) =>
  new Promise((resolve) => {
    const sending = request(url, { method: "POST", headers, agent: false }, (response) => {
      resolve(response.statusCode);
      sending.destroy();
    });
    streamOf(["", "a", 1024, ""]).pipe(sending.on("error", () => resolve("hung up")));
  });
