import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../core/clock.ts";
import { dayOf } from "../core/time.ts";
import { backUp } from "./backup.ts";

const DAILY_KEPT = 7;
/** What is set aside before an upgrade or a restore keeps whatever is forgotten later, and so must not last. */
export const ASIDE_DAYS = 30;

const backupsIn = (home: string): string => join(home, "backups");
const stampOf = (time: number): string => new Date(time).toISOString().replaceAll(/[:.]/g, "-");
const ASIDE = /^before-(?:upgrade|restore)-([\dT-]{23}Z)(?:\.db)?$/;
/** Left by a kill in the middle of one of our own backups. */
const CUT_SHORT = /^(?:samovar-[\d-]{10}|before-upgrade-.+)\.db\.partial/;

export const beforeUpgrade = (home: string, now: number): string =>
  join(backupsIn(home), `before-upgrade-${stampOf(now)}.db`);

export const beforeRestore = (home: string, now: number): string => join(home, `before-restore-${stampOf(now)}`);

/** Older copies go only once there is a sound new one. */
export async function backUpDaily(home: string, now: number): Promise<void> {
  const backups = backupsIn(home);
  await backUp(home, join(backups, `samovar-${dayOf(now, "UTC")}.db`));
  const daily = readdirSync(backups).filter((name) => /^samovar-[\d-]{10}\.db$/.test(name));
  for (const name of daily.sort().slice(0, -DAILY_KEPT)) rmSync(join(backups, name));
  for (const folder of [home, backups]) {
    for (const name of readdirSync(folder)) {
      const stamp = ASIDE.exec(name)?.[1];
      const isOver = stamp !== undefined && stamp < stampOf(now - ASIDE_DAYS * DAY);
      if (isOver || CUT_SHORT.test(name)) rmSync(join(folder, name), { recursive: true });
    }
  }
}
