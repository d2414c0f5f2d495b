import type { SQL } from "drizzle-orm";
import {
  and,
  countDistinct,
  eq,
  gt,
  inArray,
  isNotNull,
  isNull,
  like,
  lt,
  lte,
  notInArray,
  notLike,
  or,
  sql,
} from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { DAY, MINUTE } from "../../core/clock.ts";
import { tokensSpent } from "../../model/spending.ts";
import { rowsIn } from "../../store/counting.ts";
import type { Db } from "../../store/db.ts";
import { idAt } from "../../store/id.ts";
import { occurrences } from "../../store/schema/automation.ts";
import { edges, facts } from "../../store/schema/knowledge.ts";
import { failures } from "../../store/schema/learning.ts";
import { modelCalls } from "../../store/schema/model.ts";
import { replies } from "../../store/schema/outbox.ts";
import { runs } from "../../store/schema/runs.ts";
import { readValue, writeValue } from "../../store/values.ts";
export const WEEK = 7 * DAY;
/** A reply or a schedule that waits longer than this is late. */
export const PATIENCE = 5 * MINUTE;

export const AREAS = ["delivery", "memory", "quality", "cost", "schedules", "routing"] as const;
export type Area = (typeof AREAS)[number];

/** So many of so many. For cost it is tokens, of requests. */
export interface Rate {
  part: number;
  whole: number;
}

export const inWeek = (time: SQLiteColumn, end: number): SQL | undefined => and(gt(time, end - WEEK), lte(time, end));

/** The week that ends at `end`, for the whole installation. These are counts, and hold nobody's words. */
export async function measure(db: Db, end: number): Promise<Record<Exclude<Area, "memory">, Rate>> {
  const began = inWeek(runs.startedAt, end);
  const failed = and(eq(runs.status, "failed"), isNull(runs.parent));
  const scheduled = like(runs.origin, '%"schedule":%');
  const written = and(gt(replies.id, idAt(end - WEEK)), lt(replies.id, idAt(end + 1)));
  const stuck = and(eq(replies.status, "pending"), lt(replies.id, idAt(end - PATIENCE)));
  const fired = inWeek(occurrences.firedAt, end);
  const routed = and(began, inArray(runs.name, ["turn", "command"]));

  const [asked] = await db
    .select({ requests: countDistinct(modelCalls.event), tokens: tokensSpent })
    .from(modelCalls)
    .where(and(inWeek(modelCalls.startedAt, end), eq(modelCalls.background, false)));
  const [faulted] = await db
    .select({ requests: countDistinct(failures.event) })
    .from(failures)
    .where(and(inWeek(failures.time, end), isNotNull(failures.kind)));
  const { requests = 0, tokens = 0 } = asked ?? {};

  return {
    delivery: {
      part:
        (await rowsIn(db, replies, written, or(eq(replies.status, "refused"), stuck))) +
        (await rowsIn(db, runs, began, failed, notLike(runs.origin, '%"background":true%'))),
      whole: await rowsIn(db, replies, written),
    },
    quality: { part: faulted?.requests ?? 0, whole: requests },
    cost: { part: tokens, whole: requests },
    schedules: {
      part:
        (await rowsIn(db, occurrences, fired, gt(sql`${occurrences.firedAt} - ${occurrences.dueAt}`, PATIENCE))) +
        (await rowsIn(db, runs, began, failed, scheduled)),
      whole: await rowsIn(db, occurrences, fired),
    },
    routing: {
      part: await rowsIn(
        db,
        runs,
        routed,
        or(like(runs.input, '%"plainly":true%'), like(runs.input, '%"to":"unknownCommand"%')),
      ),
      whole: await rowsIn(db, runs, routed),
    },
  };
}

/** Of the facts that hold now, those that are unverified or contradicted. */
export async function doubtNow(db: Db, now: number): Promise<Rate> {
  const holds = and(notInArray(facts.status, ["superseded", "expired"]), or(isNull(facts.until), gt(facts.until, now)));
  const holding = db.select({ id: facts.id }).from(facts).where(holds);
  const disputes = and(eq(edges.type, "contradicts"), inArray(edges.from, holding), inArray(edges.to, holding));
  const disputed = [edges.from, edges.to].map((end) =>
    inArray(facts.id, db.select({ end }).from(edges).where(disputes)),
  );
  return {
    part: await rowsIn(db, facts, holds, or(eq(facts.status, "unverified"), ...disputed)),
    whole: await rowsIn(db, facts, holds),
  };
}

/** A fact keeps no history of its status, so each day's rate is noted, in one of eight places that take turns. */
const dayAt = (time: number): number => Math.floor(time / DAY);
const placeOf = (time: number): string => `doubt ${dayAt(time) % 8}`;

export const noteDoubt = async (db: Db, now: number): Promise<void> =>
  writeValue(db, placeOf(now), JSON.stringify({ ...(await doubtNow(db, now)), day: dayAt(now) }));

export async function doubtAt(db: Db, time: number): Promise<Rate> {
  const { day, ...rate } = JSON.parse((await readValue(db, placeOf(time))) ?? "{}");
  return day === dayAt(time) ? rate : { part: 0, whole: 0 };
}
