import { pipeline, type Readable, Transform } from "node:stream";

const BREAKS = [0x0a, 0x0d];

/**
 * The same bytes, less whatever a line has past its first `most`, since `readline` holds a line whole however long it
 * is. A line that starts and ends within one chunk is in memory already, and stays as it is.
 */
export function withLinesCut(input: NodeJS.ReadableStream, most: number): Readable {
  let room = most;
  const cutting = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const end = Math.min(chunk.length, ...BREAKS.map((byte) => chunk.indexOf(byte)).filter((at) => at >= 0));
      const kept = end > room ? Buffer.concat([chunk.subarray(0, room), chunk.subarray(end)]) : chunk;
      const start = 1 + Math.max(...BREAKS.map((byte) => chunk.lastIndexOf(byte)));
      room = Math.max(0, (start > 0 ? most : room) - (chunk.length - start));
      done(null, kept);
    },
  });
  // Its reader hears of a failure from the stream itself.
  return pipeline(input, cutting, () => {});
}
