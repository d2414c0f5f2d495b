import { and, asc, count, eq, gt, like, or, sql } from "drizzle-orm";
import { type Audience, heard } from "../../people/audience.ts";
import { isAdmin, type PersonRow } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { approvals } from "../../store/schema/tools.ts";

export type Approval = typeof approvals.$inferSelect;

const isPending = eq(approvals.status, "pending");

export const pendingApproval = (db: Db, id: string): Promise<Approval | undefined> =>
  db
    .select()
    .from(approvals)
    .where(and(eq(approvals.id, id), isPending))
    .get();

/** Those of a run and of its children. */
export const pendingIn = (db: Db, run: string): Promise<Approval[]> =>
  db
    .select()
    .from(approvals)
    .where(and(or(eq(approvals.run, run), like(approvals.run, `${run}/%`)), isPending));

/** Undefined if it has been decided, so the first decision wins. */
export async function changePending(db: Db, id: string, changes: Partial<Approval>): Promise<Approval | undefined> {
  const [changed] = await db
    .update(approvals)
    .set(changes)
    .where(and(eq(approvals.id, id), isPending))
    .returning();
  return changed;
}

export const mayApprove = (person: PersonRow, approval: Approval): boolean =>
  approval.needsAdmin ? isAdmin(person) : person.id === approval.asker;

/** An asker can always take their own request back. */
export const mayDecline = (person: PersonRow, approval: Approval): boolean =>
  mayApprove(person, approval) || person.id === approval.asker;

/** The pending approvals that `person` has a say in and `audience` may hear, oldest first. */
export function waitingFor(db: Db, audience: Audience, person: PersonRow): Promise<Approval[]> {
  const forAdmins = isAdmin(person) ? eq(approvals.needsAdmin, true) : undefined;
  const shown = isAdmin(person) && audience.here === person.id ? eq(approvals.shared, true) : undefined;
  return db
    .select()
    .from(approvals)
    .where(
      and(isPending, or(eq(approvals.asker, person.id), forAdmins), or(heard(approvals.id, approvals.chat), shown)),
    )
    .orderBy(asc(approvals.askedAt))
    .all(audience);
}

/** How often people have answered for each tool, and how often with a no. */
export const rejectionRates = (db: Db): Promise<{ tool: string; decided: number; refused: number }[]> =>
  db
    .select({
      tool: approvals.tool,
      decided: count(),
      refused: count(sql`case when ${approvals.status} <> 'approved' then 1 end`),
    })
    .from(approvals)
    .where(and(gt(approvals.decidedBy, ""), eq(approvals.counted, true)))
    .groupBy(approvals.tool)
    .orderBy(approvals.tool);
