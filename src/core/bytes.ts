export const MIB = 1024 * 1024;

/** All of a stream's bytes. It stops reading, and throws `tooLarge`, as soon as there are more than `most`. */
export async function readUpTo(
  most: number,
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  tooLarge: Error,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > most) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
