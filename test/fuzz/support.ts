import fc from "fast-check";

/** `FUZZ=100` makes a hundred times the runs, and `FUZZ_SEED` others. */
export const runs = (count: number) => ({
  numRuns: count * Number(process.env.FUZZ ?? 1),
  seed: Number(process.env.FUZZ_SEED ?? 1),
});

/** A long campaign takes as long as it takes. */
export const PATIENCE = process.env.FUZZ ? { timeout: 0 } : {};

const AWKWARD = [" ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u2028", "\\", "$&", "%", "😀", "中", "Ｘ", "İ", "ﬃ"];
const OBJECT_KEYS = ["__proto__", "constructor"];

/** Mostly the pieces that a parser knows, in any order, since random characters seldom get past its first test. */
export const soup = (pieces: string[], separator = "", maxLength = 12) =>
  fc
    .array(
      fc.oneof(
        { weight: 12, arbitrary: fc.constantFrom(...pieces) },
        { weight: 2, arbitrary: fc.constantFrom(...AWKWARD, ...OBJECT_KEYS) },
        fc.string({ unit: "grapheme", maxLength: 3 }),
      ),
      { maxLength, size: "max" },
    )
    .map((some) => some.join(separator));

/** Pieces, written apart by `|`. */
export const among = (pieces: string) => pieces.trim().split(/\n *|\|/);
