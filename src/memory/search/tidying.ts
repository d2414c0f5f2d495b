import { setImmediate } from "node:timers/promises";
import type { Db } from "../../store/db.ts";
import { readValue, writeValue } from "../../store/values.ts";
import { lastKey } from "./indexing.ts";
import { wordIndex } from "./word-index.ts";

const TIDIED_AT = "word index tidied at";
/** Tidying rewrites the whole index, so it waits until that has grown by a share of itself. */
const GROWTH = { share: 0.1, least: 10_000 };

/**
 * Returns what to call every second. It works only in a second in which nothing was indexed, and so never competes
 * with talk or an import.
 */
export function indexTidier(db: Db): () => Promise<void> {
  let seen: number | undefined;
  let tidiedAt: number | undefined;
  let underWay = false;
  return async () => {
    const last = await lastKey(db);
    const quiet = last === seen;
    seen = last;
    tidiedAt ??= Number((await readValue(db, TIDIED_AT)) ?? 0);
    if (!quiet || last - tidiedAt < Math.max(GROWTH.least, tidiedAt * GROWTH.share)) return;
    underWay = await db.atomically((tx) => wordIndex(tx).tidy(tx, !underWay));
    if (underWay) return;
    await writeValue(db, TIDIED_AT, String(last));
    tidiedAt = last;
  };
}

/**
 * Call it between forgetting and `Db.scrub`. A merge keeps the segments that it has used up until it ends, and a delete
 * does not reach into those.
 */
export async function finishMerging(db: Db): Promise<void> {
  while (await db.atomically((tx) => wordIndex(tx).tidy(tx, false))) await setImmediate();
}
