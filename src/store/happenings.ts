import type { Happening } from "../core/happening.ts";
import { asSource } from "../core/source.ts";
import type { Db } from "./db.ts";
import { newId } from "./id.ts";
import { happenings } from "./schema/automation.ts";
/** Reports something to the rules, which live in a higher folder. The same `id` reports nothing more while it waits. */
export async function reportHappening(tx: Db, what: Happening, id = newId()): Promise<void> {
  const sources = what.sources.map(asSource);
  await tx
    .insert(happenings)
    .values({ id, what: { ...what, sources } })
    .onConflictDoNothing();
}
