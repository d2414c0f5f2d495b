import { expect, it } from "vitest";
import { explore } from "../support/world.ts";

it.each([1, 2, 3, 4])(
  "lets no marked secret reach an audience that may not hear it (seed %i)",
  { timeout: 90_000 },
  async (seed) => {
    const { leaks, heard, shown } = await explore(seed, 90);
    expect(leaks).toEqual([]);
    // A bot that recalled nothing at all would leak nothing either.
    expect(heard).toBeGreaterThan(10);
    expect(shown).toBeGreaterThan(10);
  },
);
