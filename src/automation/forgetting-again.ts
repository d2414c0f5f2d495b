import type { Services } from "../agents/services.ts";
import { everythingOf } from "../memory/control/doomed.ts";
import { erase } from "../memory/control/erase.ts";
import { finishMerging } from "../memory/search/tidying.ts";
import { updatePerson } from "../people/directory.ts";
import type { Db } from "../store/db.ts";
import { addToLedger, type Forgotten } from "../store/forgotten.ts";
import { tombstones } from "../store/schema/knowledge.ts";
import { readValue, writeValue } from "../store/values.ts";
import { closeSoon } from "./sessions.ts";

/** A database has this mark for each entry that it has been through, so no clock need say which came first. */
const markOf = ({ id }: Forgotten): string => `forgotten ${id}`;

/** Call it in the transaction that erases, so that nothing is ever erased without an entry in the ledger. */
export async function noteForgotten(tx: Db, home: string, entry: Forgotten): Promise<void> {
  if (await readValue(tx, markOf(entry))) return;
  await writeValue(tx, markOf(entry), String(entry.time));
  addToLedger(home, [entry]);
}

/** Erases from a restored database what was forgotten after its backup. Returns how many requests that was. */
export async function forgetAgain(
  services: Pick<Services, "db" | "runs" | "clock">,
  entries: Forgotten[],
  timeZone: string,
): Promise<number> {
  const { db, runs, clock } = services;
  let repeated = 0;
  for (const entry of entries) {
    if (await readValue(db, markOf(entry))) continue;
    await db.atomically(async (tx) => {
      const seeds = { ids: await itemsOf(tx, entry), since: 0 };
      const gone = await erase({ tx, now: clock.now(), timeZone }, runs, seeds, entry);
      for (const session of gone.sessions) await closeSoon(services, tx, session, entry.event);
      // Also of messages that came after the backup, which an import or a fetch could bring back.
      await tx.insertAll(tombstones, entry.places);
      await writeValue(tx, markOf(entry), String(entry.time));
    });
    repeated++;
  }
  if (repeated > 0) await finishMerging(db);
  return repeated;
}

/** What a person has is looked up afresh: the backup may hold things that were gone by the time they asked. */
async function itemsOf(tx: Db, { what, time }: Forgotten): Promise<string[]> {
  if ("ids" in what) return what.ids;
  for (const id of what.accounts) await updatePerson(tx, id, { forgottenAt: time });
  return everythingOf(tx, what.accounts);
}
