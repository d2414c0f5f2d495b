export interface Output {
  add(chunk: Buffer): void;
  /** All that was added, kept or not. */
  bytes(): number;
  text(): string;
}

/** Keeps the start and the end of a stream, `keptBytes` in all. */
export function startAndEnd(keptBytes: number): Output {
  const half = Math.ceil(keptBytes / 2);
  let start = Buffer.alloc(0);
  let end = Buffer.alloc(0);
  let bytes = 0;
  return {
    add(chunk) {
      bytes += chunk.length;
      const room = half - start.length;
      if (room > 0) start = Buffer.concat([start, chunk.subarray(0, room)]);
      end = Buffer.concat([end, chunk.subarray(room)]).subarray(-half);
    },
    bytes: () => bytes,
    text() {
      const leftOut = bytes - start.length - end.length;
      if (leftOut === 0) return textOf(Buffer.concat([start, end]));
      // A cut may fall inside a character.
      const before = textOf(start).replace(/\ufffd$/, "");
      const after = textOf(end).replace(/^\ufffd{1,3}/, "");
      return `${before}\n[… ${leftOut} bytes left out …]\n${after}`;
    },
  };
}

/** Postgres cannot store NUL in text. */
const textOf = (bytes: Buffer): string => bytes.toString().replaceAll("\0", "\ufffd");
