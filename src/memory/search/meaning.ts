import type { Db } from "../../store/db.ts";
import { bestOf } from "./seeds.ts";
import type { Shelf } from "./shelves.ts";

import { closenessOf, shortlistFor, spaceOf } from "./vectors.ts";

/** What a query's vector adds to a search. */
export interface Meaning {
  /** The keys of the items that are worth scoring for their meaning alone. */
  seeds: number[];
  /** By key: 1 for the closest item of all, and 0 for one that is no closer than most of these. */
  closenessOf(keys: number[]): Promise<Map<number, number>>;
}

/** How close an item must be to be found without sharing a word. */
const CLOSE_ENOUGH = { asked: 0.2, unasked: 0.4 };

/** Undefined while no stored vector can be compared with this one. */
export async function meaningOf(
  db: Db,
  held: Shelf[],
  vector: Float32Array,
  count: number,
  explicit: boolean,
): Promise<Meaning | undefined> {
  const space = await spaceOf(db);
  if (space?.centre.length !== vector.length) return undefined;
  const shortlist = await closenessOf(db, await shortlistFor(db, held, space, vector), space, vector);
  if (shortlist.size === 0) return undefined;
  const least = explicit ? CLOSE_ENOUGH.asked : CLOSE_ENOUGH.unasked;
  const closest = Math.max(CLOSE_ENOUGH.unasked, ...shortlist.values());
  return {
    seeds: bestOf(shortlist, count).filter((key) => (shortlist.get(key) ?? 0) >= least),
    async closenessOf(keys) {
      const closeness = await closenessOf(db, keys, space, vector);
      const usual = Math.min(
        closest / 2,
        [...closeness.values()].sort((one, other) => one - other)[closeness.size >> 1] ?? 0,
      );
      return new Map([...closeness].map(([key, value]) => [key, Math.max(0, (value - usual) / (closest - usual))]));
    },
  };
}
