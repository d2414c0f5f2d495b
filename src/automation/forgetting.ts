import { and, eq, inArray, lt } from "drizzle-orm";
import type { Equipped } from "../agents/loop/toolbox.ts";
import { DAY, MINUTE } from "../core/clock.ts";
import { type Seeds, seedsOf } from "../memory/control/doomed.ts";
import { erase, eraseRecords, type Forgetting } from "../memory/control/erase.ts";
import { unindexItems } from "../memory/search/indexing.ts";
import { deskAt } from "../outbox/desk.ts";
import { accountsOf } from "../people/audience.ts";
import { findChat, updatePerson } from "../people/directory.ts";
import { presentId } from "../people/moving.ts";
import type { Run, Workflow } from "../runs/port.ts";
import { events } from "../store/schema/events.ts";
import { messages } from "../store/schema/memory.ts";
import { closeSoon } from "./sessions.ts";

/** Longer than a step that was reading the text at that moment can take to record it. */
const SECOND_LOOK = 15 * MINUTE;
const BATCH = 500;

/** Erases something for good, and then says so in place of the reply under `key`, if there is one. */
export const forget =
  (equipped: Equipped): Workflow<{ what: Forgetting; key?: string }> =>
  async (run, { what, key }) => {
    const { db, clock, runs, voices, workspaces } = equipped;
    const { event, chat } = run.origin;

    async function sweep(seeds: Seeds): Promise<void> {
      const erased = await run.step("erase", () =>
        db.atomically(
          async (tx) => {
            const { timeZone } = await voices.in(tx, chat);
            const gone = await erase({ tx, now: clock.now(), timeZone }, runs, seeds, { event, key });
            for (const session of gone.sessions) await closeSoon(equipped, tx, session, event);
            return gone.events;
          },
          { synced: true },
        ),
      );
      await run.step("scrub", () => Promise.all([db.scrub(), ...erased.map((id) => workspaces.remove(id))]), {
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

/** Deletes a chat's old talk, and the records of work on it, once a day for as long as that is its setting. */
export const retain =
  (equipped: Equipped): Workflow<{ days: number }> =>
  async (run, input) => {
    const { db, clock, runs } = equipped;
    const tomorrow = await run.step("delete old talk", async () => {
      const chat = await findChat(db, await presentId(db, run.origin.chat));
      if (chat?.retentionDays !== input.days) return undefined;
      while (await deleteOld(equipped, run, chat.id, clock.now() - input.days * DAY));
      await db.scrub();
      return clock.now() + DAY;
    });
    if (tomorrow === undefined) return;
    await run.sleep(tomorrow);
    await run.step("again", () =>
      runs.start("retain", input, { id: `retain ${run.origin.chat} ${tomorrow}`, origin: run.origin }),
    );
  };

/** False once there is nothing left to delete. */
function deleteOld({ db, runs }: Equipped, run: Run, chat: string, before: number): Promise<boolean> {
  return db.atomically(async (tx) => {
    const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);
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
    await eraseRecords(
      tx,
      runs,
      old.filter((id) => id !== run.origin.event),
    );
    await tx.delete(events).where(inArray(events.id, old));
    return said.length + old.length > 0;
  });
}
