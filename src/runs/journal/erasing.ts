import { and, asc, gt, gte, inArray, isNotNull, ne, notInArray, or } from "drizzle-orm";
import type { Db } from "../../store/db.ts";
import { runs, signals, steps } from "../../store/schema/runs.ts";

const PAGE = 2000;

export async function eventsThatSaw(db: Db, items: ReadonlySet<string>, since: number): Promise<string[]> {
  const found = new Set<string>();
  for (let after = { endedAt: since, run: "" }, more = true; more; ) {
    const later = and(
      gte(steps.endedAt, after.endedAt),
      or(gt(steps.endedAt, after.endedAt), gte(steps.run, after.run)),
    );
    const page = await db
      .select({ event: steps.event, sources: steps.sources, endedAt: steps.endedAt, run: steps.run })
      .from(steps)
      .where(and(later, isNotNull(steps.sources)))
      .orderBy(asc(steps.endedAt), asc(steps.run))
      .limit(PAGE);
    for (const { event, sources } of page) if (sources?.some(({ id }) => items.has(id))) found.add(event);
    after = page.at(-1) ?? after;
    more = page.length === PAGE;
  }
  return [...found];
}

const isUnfinished = inArray(runs.status, ["active", "waiting"]);

/** `lasting` runs hold no words but in their steps' traced inputs, so they lose only those and go on. */
export async function eraseRuns(
  tx: Db,
  events: string[],
  lasting: string[],
  cancel: (id: string) => Promise<unknown>,
): Promise<void> {
  const filed = inArray(runs.event, events);
  const ending = await tx
    .select({ id: runs.id })
    .from(runs)
    .where(and(filed, isUnfinished, notInArray(runs.name, lasting)));
  for (const { id } of ending) await cancel(id);

  const all = tx.select({ id: runs.id }).from(runs).where(filed);
  await tx.update(steps).set({ input: null, reason: null, sources: null }).where(inArray(steps.run, all));
  const ended = and(filed, ne(runs.status, "active"), ne(runs.status, "waiting"));
  const gone = tx.select({ id: runs.id }).from(runs).where(ended);
  await tx.delete(steps).where(inArray(steps.run, gone));
  await tx.delete(signals).where(inArray(signals.run, gone));
  await tx.delete(runs).where(ended);
}
