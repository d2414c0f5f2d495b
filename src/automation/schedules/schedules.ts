import { and, asc, eq, lte } from "drizzle-orm";
import type { Services } from "../../agents/services.ts";
import { MINUTE } from "../../core/clock.ts";
import type { Trouble } from "../../core/errors.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import type { Source } from "../../core/source.ts";
import { recordSources } from "../../memory/sources.ts";
import type { Desk } from "../../people/call.ts";
import { owners } from "../../people/directory.ts";
import { recordCause } from "../../store/causes.ts";
import type { Db } from "../../store/db.ts";
import { arg, prepared } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { occurrences, schedules } from "../../store/schema/automation.ts";
import { beyond, type Timing } from "./timing.ts";

export type Schedule = typeof schedules.$inferSelect;
export type Plan = Pick<Schedule, "scope" | "thread" | "creator" | "skill" | "args" | "recipient">;

/** What a firing's run is given. */
export interface Job {
  schedule: Schedule;
}

const MOST_FAILURES = 3;
const MOST_PER_TICK = 200;

export async function addSchedule(tx: Db, plan: Plan, timing: Timing, from: Source[], now: number): Promise<Schedule> {
  const schedule = await tx
    .insert(schedules)
    .values({ ...plan, ...timing, id: newId() })
    .returning()
    .get();
  await recordSources(tx, schedule.id, from, now);
  return schedule;
}

export const findSchedule = (db: Db, id: string): Promise<Schedule | undefined> =>
  db.select().from(schedules).where(eq(schedules.id, id)).get();

async function changeSchedule(db: Db, id: string, changes: Partial<Schedule>): Promise<void> {
  await db.update(schedules).set(changes).where(eq(schedules.id, id));
}

export const pause = (db: Db, { id, nextAt, pausedAt }: Schedule): Promise<void> =>
  changeSchedule(db, id, { nextAt: null, pausedAt: nextAt ?? pausedAt });

/** What it missed while it was paused is not caught up, unless it was to fire only once. */
export async function resume(db: Db, schedule: Schedule, now: number): Promise<void> {
  const { next = now } = await beyond({ ...schedule, nextAt: schedule.pausedAt ?? now }, now);
  await changeSchedule(db, schedule.id, { nextAt: schedule.nextAt ?? next, pausedAt: null, failures: 0 });
}

const due = prepared((db) =>
  db
    .select()
    .from(schedules)
    .where(lte(schedules.nextAt, arg("now")))
    .orderBy(asc(schedules.nextAt))
    .limit(MOST_PER_TICK),
);

/** Starts whatever is due. Moving a schedule on and starting its run commit together, so each occurrence fires once. */
export async function fireDue(services: Pick<Services, "db" | "clock" | "runs">, upSince: number): Promise<void> {
  const now = services.clock.now();
  for (const schedule of await due(services.db).all({ now })) {
    const dueAt = schedule.nextAt ?? now;
    const { next, covers } = await beyond({ ...schedule, nextAt: dueAt }, now);
    await services.db.atomically(async (tx) => {
      const unchanged = and(eq(schedules.id, schedule.id), eq(schedules.nextAt, dueAt));
      const moved =
        next === undefined
          ? tx.delete(schedules).where(unchanged)
          : tx.update(schedules).set({ nextAt: next }).where(unchanged);
      if ((await moved.returning()).length === 0) return;
      await tx.insert(occurrences).values({ schedule: schedule.id, dueAt, firedAt: now, covers }).onConflictDoNothing();
      await startJob(services, tx, schedule, dueAt < upSince || now - dueAt > MINUTE ? dueAt : undefined);
    });
  }
}

export async function startJob(
  { runs, clock }: Pick<Services, "clock" | "runs">,
  tx: Db,
  schedule: Schedule,
  late?: number,
): Promise<void> {
  const { id, scope, thread, creator, skill, lastFailed, failures } = schedule;
  const origin = {
    event: newId(),
    chat: scope,
    thread: thread || undefined,
    person: creator || undefined,
    schedule: id,
    late,
    background: true,
  };
  await changeSchedule(tx, id, { failures: lastFailed ? failures : 0, lastFailed: false });
  if (!scope) return runs.start(skill, null, { id: `${skill} ${origin.event}`, origin, tx });
  await recordCause(tx, "schedule", origin, clock.now());
  await recordSources(tx, origin.event, [{ id, scope }], clock.now());
  await runs.start("job", { schedule }, { id: `job ${origin.event}`, origin, tx });
}

/** The third in a row pauses the schedule, and tells whoever it belongs to. */
export async function countFailure({ tx, tell, now }: Desk, id: string, why: Trouble): Promise<void> {
  const schedule = await findSchedule(tx, id);
  if (!schedule || schedule.lastFailed) return;
  await changeSchedule(tx, id, { failures: schedule.failures + 1, lastFailed: true });
  if (schedule.failures + 1 < MOST_FAILURES) return;
  await pause(tx, schedule);
  // Only its skill is named: its creator may no longer hear its chat.
  for (const chat of schedule.creator ? [schedule.creator] : (await owners(tx)).map((owner) => owner.id)) {
    await tell(`paused ${id} ${now} ${chat}`, { chat }, (words) =>
      paragraphs(words.schedules.pausedByFailures(schedule.skill), words.trouble(why)),
    );
  }
}
