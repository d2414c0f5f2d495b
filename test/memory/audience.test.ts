import { expect, it } from "vitest";
import { ON_POSTGRES } from "../support/store.ts";
import { explore } from "../support/world.ts";

it.each([1, 2, 3, 4])(
  "lets no marked secret reach an audience that may not hear it (seed %i)",
  { timeout: ON_POSTGRES ? 240_000 : 90_000 },
  async (seed) => {
    const { leaks, heard, shown } = await explore(seed, 90);
    expect(leaks).toEqual([]);
    // A bot that recalled nothing at all would leak nothing either.
    expect(heard).toBeGreaterThan(10);
    expect(shown).toBeGreaterThan(10);
  },
);
