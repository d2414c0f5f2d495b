import { and, asc, eq, gte, inArray, lte, min, sql } from "drizzle-orm";
import type { SelectedFields } from "drizzle-orm/sqlite-core";
import { arg, args, changes, type Db, prepared } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { runs, signals, steps } from "../../store/schema/runs.ts";

export type RunRow = Pick<typeof runs.$inferSelect, "id" | "name" | "input" | "origin" | "lane" | "parent">;
export type StepRow = typeof steps.$inferSelect;
export type Recorded = Pick<StepRow, "position" | "name" | "status" | "output">;
export type Ending = Pick<typeof runs.$inferInsert, "trouble" | "failedAt"> & {
  status: "done" | "failed" | "cancelled";
};

const runRow = {
  id: runs.id,
  name: runs.name,
  input: runs.input,
  origin: runs.origin,
  lane: runs.lane,
  parent: runs.parent,
};
const isUnfinished = inArray(runs.status, ["active", "waiting"]);

const insertRun = prepared((db) =>
  db
    .insert(runs)
    .values({
      ...args("id", "order", "name", "input", "origin", "event", "chat", "person", "lane", "parent", "startedAt"),
      status: "active",
    })
    .onConflictDoNothing()
    .returning({ id: runs.id }),
);

/** False if the id is taken. */
export async function addRun(db: Db, run: RunRow, now: number): Promise<boolean> {
  const { event, chat, person = null } = run.origin;
  return (await insertRun(db).all({ ...run, event, chat, person, order: newId(), startedAt: now })).length > 0;
}

export const activeRuns = (db: Db): Promise<RunRow[]> =>
  db.select(runRow).from(runs).where(eq(runs.status, "active")).orderBy(asc(runs.order));

const ifActive = <Fields extends SelectedFields>(fields: Fields) =>
  prepared((db) =>
    db
      .select(fields)
      .from(runs)
      .where(and(eq(runs.id, arg("id")), eq(runs.status, "active"))),
  );
const [activeRow, activeId] = [ifActive(runRow), ifActive({ id: runs.id })];

export const activeRun = (db: Db, id: string): Promise<RunRow | undefined> => activeRow(db).get({ id });

export const isActive = async (db: Db, id: string): Promise<boolean> => (await activeId(db).get({ id })) !== undefined;

export const anyActive = async (db: Db): Promise<boolean> =>
  (await db.select({ id: runs.id }).from(runs).where(eq(runs.status, "active")).limit(1)).length > 0;

const unfinishedBy = (column: typeof runs.chat | typeof runs.person, standing = isUnfinished) =>
  prepared((db) =>
    db
      .select({ id: runs.id, name: runs.name, origin: runs.origin, lane: runs.lane })
      .from(runs)
      .where(and(eq(column, arg("id")), standing))
      .orderBy(asc(runs.order)),
  );
export const unfinishedInChat = unfinishedBy(runs.chat);
export const unfinishedForPerson = unfinishedBy(runs.person);
export const activeForPerson = unfinishedBy(runs.person, eq(runs.status, "active"));

export const unfinishedChildren = (db: Db, parent: RunRow): Promise<RunRow[]> =>
  db
    .select(runRow)
    .from(runs)
    .where(and(eq(runs.event, parent.origin.event), eq(runs.parent, parent.id), isUnfinished));

const end = prepared((db) =>
  db
    .update(runs)
    .set({ ...changes(runs, "status", "trouble", "failedAt", "endedAt"), awaits: null, wakeAt: null })
    .where(and(eq(runs.id, arg("id")), isUnfinished))
    .returning(runRow),
);

/** Undefined if it had ended already. */
export const endRun = (tx: Db, id: string, ending: Ending, now: number): Promise<RunRow | undefined> =>
  end(tx).get({ id, status: ending.status, trouble: ending.trouble, failedAt: ending.failedAt ?? null, endedAt: now });

/** Undefined unless it had failed. */
export async function reviveRun(tx: Db, id: string): Promise<RunRow | undefined> {
  const [run] = await tx
    .update(runs)
    .set({ status: "active", trouble: null, endedAt: null, order: newId() })
    .where(and(eq(runs.id, id), eq(runs.status, "failed")))
    .returning({ ...runRow, failedAt: runs.failedAt });
  if (!run) return undefined;
  await tx
    .delete(steps)
    .where(and(eq(steps.run, id), eq(steps.status, "failed"), gte(steps.position, run.failedAt ?? 0)));
  return run;
}

const park = prepared((db) =>
  db
    .update(runs)
    .set({ status: "waiting", ...changes(runs, "awaits", "wakeAt") })
    .where(and(eq(runs.id, arg("id")), eq(runs.status, "active"))),
);

export async function parkRun(tx: Db, id: string, awaits: string, wakeAt: number): Promise<void> {
  await park(tx).run({ id, awaits, wakeAt });
}

const awake = { status: "active", awaits: null, wakeAt: null } as const;

export const wakeDueRuns = (db: Db, now: number): Promise<RunRow[]> =>
  db
    .update(runs)
    .set(awake)
    .where(and(eq(runs.status, "waiting"), lte(runs.wakeAt, now)))
    .returning(runRow);

export async function nextWakeAt(db: Db): Promise<number> {
  const [next] = await db
    .select({ at: min(runs.wakeAt) })
    .from(runs)
    .where(eq(runs.status, "waiting"));
  return next?.at ?? Number.POSITIVE_INFINITY;
}

/** Returns the run if it was waiting for just this. */
export async function addSignal(tx: Db, run: string, topic: string, value: unknown): Promise<RunRow | undefined> {
  await tx.insert(signals).values({ id: newId(), run, topic, value });
  const [woken] = await tx
    .update(runs)
    .set(awake)
    .where(and(eq(runs.id, run), eq(runs.status, "waiting"), eq(runs.awaits, topic)))
    .returning(runRow);
  return woken;
}

const oldestSignal = prepared((db) =>
  db
    .select()
    .from(signals)
    .where(and(eq(signals.run, arg("run")), eq(signals.topic, arg("topic"))))
    .orderBy(asc(signals.id))
    .limit(1),
);

export async function takeSignal(tx: Db, run: string, topic: string): Promise<{ value: unknown } | undefined> {
  const oldest = await oldestSignal(tx).get({ run, topic });
  if (oldest) await tx.delete(signals).where(eq(signals.id, oldest.id));
  return oldest;
}

export const recordedSteps = (db: Db, run: string): Promise<Recorded[]> =>
  db
    .select({ position: steps.position, name: steps.name, status: steps.status, output: steps.output })
    .from(steps)
    .where(eq(steps.run, run));

const upsertStep = prepared((db) =>
  db
    .insert(steps)
    .values(
      args(
        "run",
        "position",
        "event",
        "name",
        "status",
        "input",
        "output",
        "reason",
        "tokens",
        "sources",
        "startedAt",
        "endedAt",
      ),
    )
    .onConflictDoUpdate({
      target: [steps.run, steps.position],
      set: {
        status: sql`excluded.status`,
        input: sql`excluded.input`,
        output: sql`excluded.output`,
        reason: sql`excluded.reason`,
        tokens: sql`excluded.tokens`,
        sources: sql`excluded.sources`,
        endedAt: sql`excluded.ended_at`,
      },
    }),
);

export async function recordStep(db: Db, step: StepRow): Promise<void> {
  await upsertStep(db).run(step);
}
