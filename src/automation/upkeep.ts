import { and, eq, inArray } from "drizzle-orm";
import type { Services } from "../agents/services.ts";
import { DAY, HOUR } from "../core/clock.ts";
import { instantAt, wallAt } from "../core/time.ts";
import type { Workflow } from "../runs/port.ts";
import { recordCause } from "../store/causes.ts";
import type { Db } from "../store/db.ts";
import { schedules } from "../store/schema/automation.ts";
import { facts } from "../store/schema/knowledge.ts";
import { chats } from "../store/schema/people.ts";

/** By the name of each one's workflow. Retention comes before the backup, so that the backup does not keep what it deleted. */
const UPKEEP = [
  { skill: "nightly-distil", hour: 2, cron: "0 2 * * *" },
  { skill: "retain", hour: 3, cron: "0 3 * * *" },
  { skill: "backup", hour: 4, cron: "0 4 * * *" },
  { skill: "weekly-audit", hour: 5, cron: "0 5 * * 1" },
  { skill: "health", hour: 6, cron: "0 6 * * *" },
  { skill: "daily-notices", hour: 0, cron: "0 * * * *" },
];

/** Adds the installation's own schedules where they are missing. The first times are worked out without loading a cron parser. */
export async function scheduleUpkeep(db: Db, zone: string, now: number): Promise<void> {
  const wall = wallAt(now, zone);
  const tomorrow = wall - (wall % DAY) + DAY;
  const monday = tomorrow + ((8 - new Date(tomorrow).getUTCDay()) % 7) * DAY;
  // Postgres is backed up by whoever runs it. A restored database has come with the schedule.
  const unwanted = db.kind === "postgres" ? "backup" : undefined;
  if (unwanted) await db.delete(schedules).where(eq(schedules.id, `upkeep ${unwanted}`));
  const rows = UPKEEP.filter(({ skill }) => skill !== unwanted).map(({ skill, hour, cron }) => {
    const first = hour === 0 ? wall - (wall % HOUR) + HOUR : (cron.endsWith("1") ? monday : tomorrow) + hour * HOUR;
    return {
      id: `upkeep ${skill}`,
      scope: "",
      thread: "",
      creator: "",
      skill,
      args: "",
      cron,
      zone,
      nextAt: instantAt(first, zone),
    };
  });
  await db.insert(schedules).values(rows).onConflictDoUpdate({ target: schedules.id, set: { zone } });
}

export const weeklyAudit =
  ({ db, clock, runs }: Services): Workflow<null> =>
  (run) =>
    run.step("start an audit in each chat", async () => {
      const withFacts = db.selectDistinct({ id: facts.scope }).from(facts);
      for (const { id, admin } of await db
        .select()
        .from(chats)
        .where(and(eq(chats.status, "enabled"), inArray(chats.id, withFacts)))) {
        const origin = {
          event: `${run.origin.event} ${id}`,
          chat: id,
          person: admin ?? undefined,
          skill: "audit",
          background: true,
        };
        await recordCause(db, "schedule", origin, clock.now());
        await runs.start("audit", {}, { id: `audit ${origin.event}`, origin });
      }
    });

export const dailyBackup =
  ({ clock }: Services, home: string): Workflow<null> =>
  (run) =>
    run.step("back up", async () => (await import("../store/copies.ts")).backUpDaily(home, clock.now()));
