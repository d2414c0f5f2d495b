import { and, eq, inArray, isNotNull, lt } from "drizzle-orm";
import type { Equipped } from "../agents/loop/toolbox.ts";
import { DAY, MINUTE } from "../core/clock.ts";
import { idsOf } from "../core/lists.ts";
import { type Seeds, seedsOf } from "../memory/control/doomed.ts";
import { erase, eraseRecords, type Forgetting } from "../memory/control/erase.ts";
import { unindexItems } from "../memory/search/indexing.ts";
import { finishMerging } from "../memory/search/tidying.ts";
import { deskAt } from "../outbox/desk.ts";
import { accountsOf } from "../people/audience.ts";
import { updatePerson } from "../people/directory.ts";
import type { Run, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import { firings, occurrences } from "../store/schema/automation.ts";
import { events } from "../store/schema/events.ts";
import { cases, works } from "../store/schema/knowledge.ts";
import { failures } from "../store/schema/learning.ts";
import { messages } from "../store/schema/memory.ts";
import { evals } from "../store/schema/operating.ts";
import { chats } from "../store/schema/people.ts";
import { runs as runRows } from "../store/schema/runs.ts";
import { valuesUnder, writeValue } from "../store/values.ts";
import { noteForgotten } from "./forgetting-again.ts";
import { closeSoon } from "./sessions.ts";
import { expireTraces } from "./traces.ts";

/** Longer than a step that was reading the text at that moment can take to record it. */
const SECOND_LOOK = 15 * MINUTE;
const BATCH = 500;

/** Erases something for good, and then says so in place of the reply under `key`, if there is one. */
export const forget =
  (equipped: Equipped, home: string): Workflow<{ what: Forgetting; key?: string }> =>
  async (run, { what, key }) => {
    const { db, clock, runs, voices } = equipped;
    const { event, chat } = run.origin;

    async function sweep(seeds: Seeds): Promise<void> {
      await run.step("erase", () =>
        db.atomically(
          async (tx) => {
            const { timeZone } = await voices.in(tx, chat);
            const gone = await erase({ tx, now: clock.now(), timeZone }, runs, seeds, { event, key });
            for (const session of gone.sessions) await closeSoon(equipped, tx, session, event);
            await doom(tx, gone.workspaces);
            const named = "person" in what ? { accounts: await accountsOf(tx, what.person) } : seeds;
            await noteForgotten(tx, home, {
              id: run.id,
              time: clock.now(),
              event,
              key,
              what: named,
              places: gone.places,
            });
          },
          { synced: true },
        ),
      );
      await run.step("scrub", () => scrub(equipped), {
        retries: 5,
      });
    }

    const seeds = await run.step("find", () =>
      db.atomically(async (tx) => {
        for (const id of "person" in what ? await accountsOf(tx, what.person) : [])
          await updatePerson(tx, id, { forgottenAt: clock.now() });
        return seedsOf(tx, what);
      }),
    );
    await sweep(seeds);
    const again = await run.step("confirm", async () => {
      if (key)
        await deskAt(equipped, db, event).retell(key, chat, (words) => words.control.forgotten("person" in what));
      return clock.now() + SECOND_LOOK;
    });
    await run.sleep(again);
    await sweep({ ...seeds, since: again - SECOND_LOOK - DAY });
  };

/** Deletes the old talk, and the records of work on it, of every chat that keeps its talk only so long. Then old traces. */
export const retain =
  (equipped: Equipped, traceDays: number): Workflow<null> =>
  (run) =>
    run.step(
      "delete old talk",
      async () => {
        const { db, clock } = equipped;
        const limited = await db.select().from(chats).where(isNotNull(chats.retentionDays));
        for (const { id, retentionDays } of limited)
          while (await deleteOld(equipped, run, id, clock.now() - (retentionDays ?? 0) * DAY));
        // Upkeep belongs to no chat, but its records hold the talk of many.
        const upkeep = await db
          .selectDistinct({ event: runRows.event })
          .from(runRows)
          .where(and(eq(runRows.chat, ""), isNotNull(runRows.endedAt)))
          .limit(BATCH);
        await db.atomically((tx) =>
          equipped.runs.erase(
            upkeep.map(({ event }) => event),
            tx,
          ),
        );
        await db.delete(occurrences).where(lt(occurrences.firedAt, clock.now() - 400 * DAY));
        await db.delete(firings).where(lt(firings.time, clock.now() - 30 * DAY));
        const expired = await expireTraces(equipped, clock.now() - traceDays * DAY);
        if (limited.length > 0 || expired > 0) await scrub(equipped);
      },
      { retries: 3 },
    );

/** False once there is nothing left to delete. */
function deleteOld({ db, runs }: Equipped, run: Run, chat: string, before: number): Promise<boolean> {
  return db.atomically(async (tx) => {
    const said = idsOf(
      await tx
        .select({ id: messages.id })
        .from(messages)
        .where(and(eq(messages.chat, chat), lt(messages.time, before)))
        .limit(BATCH),
    );
    await unindexItems(tx, said);
    await tx.delete(messages).where(inArray(messages.id, said));
    const old = idsOf(
      await tx
        .select({ id: events.id })
        .from(events)
        .where(and(eq(events.chat, chat), lt(events.receivedAt, before)))
        .limit(BATCH),
    );
    // A session's log may have been in the writing when its event was deleted.
    const stragglers = await tx
      .selectDistinct({ id: runRows.event })
      .from(runRows)
      .where(and(eq(runRows.chat, chat), lt(runRows.startedAt, before), isNotNull(runRows.endedAt)))
      .limit(BATCH);
    await eraseRecords(
      tx,
      runs,
      [...old, ...idsOf(stragglers)].filter((id) => id !== run.origin.event),
    );
    await tx.delete(events).where(inArray(events.id, old));
    await tx.delete(works).where(and(eq(works.scope, chat), lt(works.time, before)));
    await tx.delete(evals).where(and(eq(evals.scope, chat), lt(evals.time, before)));
    await tx.delete(failures).where(and(eq(failures.scope, chat), lt(failures.time, before)));
    await tx.delete(cases).where(and(eq(cases.scope, chat), eq(cases.kind, "task"), lt(cases.time, before)));
    await doom(tx, old);
    return said.length + old.length > 0;
  });
}

const DOOMED = "doomed workspace ";

/** Noted in the transaction that erases their records, since nothing leads to them afterwards. */
async function doom(tx: Db, workspaces: string[]): Promise<void> {
  for (const id of workspaces) await writeValue(tx, DOOMED + id, id);
}

async function scrub({ db, workspaces }: Equipped): Promise<void> {
  for (const id of (await valuesUnder(db, DOOMED)).values()) {
    await workspaces.remove(id);
    await writeValue(db, DOOMED + id, undefined);
  }
  await finishMerging(db);
  await db.scrub();
}
