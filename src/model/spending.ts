import type { SQL } from "drizzle-orm";
import { and, count, desc, eq, gte, inArray, isNull, lt, notInArray, or, sql } from "drizzle-orm";
import type { PersonRow } from "../people/directory.ts";
import { isAdmin } from "../people/directory.ts";
import type { Db } from "../store/db.ts";
import { modelCalls as calls } from "../store/schema/model.ts";
import { people } from "../store/schema/people.ts";

const MOST_LISTED = 10;

export interface Spending {
  name: string;
  tokens: number;
  /** Null where no price is known. */
  micros: number | null;
}

export const tokensSpent = sql<number>`coalesce(sum(${calls.inputTokens} + ${calls.outputTokens}), 0)`;
export const spent = { tokens: tokensSpent, micros: sql<number | null>`sum(${calls.micros})` };
const cacheHits = sql<number>`coalesce(sum(${calls.cachedTokens}) * 1.0 / nullif(sum(${calls.inputTokens}), 0), 0)`;
const skill = sql<string>`case when ${calls.workflow} in ('turn', 'task') then coalesce(${calls.skill}, 'chat') when ${calls.workflow} in ('assignment', 'revision', 'round') and ${calls.skill} in ('sprint', 'roundtable', 'goal', 'loop') then ${calls.skill} else ${calls.workflow} end`;

/** The model calls between two times whose cost a person may see: an admin everyone's, and others their own. */
export const callsSeenBy = (person: PersonRow, from: number, to = Number.MAX_SAFE_INTEGER): SQL | undefined =>
  and(
    gte(calls.startedAt, from),
    lt(calls.startedAt, to),
    isAdmin(person) ? undefined : and(eq(calls.person, person.id), eq(calls.background, false)),
  );

export async function totalSpent(
  db: Db,
  which: SQL | undefined,
): Promise<Spending & { calls: number; cacheHits: number }> {
  const [total] = await db
    .select({ ...spent, calls: count(), cacheHits })
    .from(calls)
    .where(which);
  return { name: "", tokens: 0, micros: null, calls: 0, cacheHits: 0, ...total };
}

const spentBy = (db: Db, name: SQL<string>, key: SQL, which: SQL | undefined): Promise<Spending[]> =>
  db
    .select({ name, ...spent })
    .from(calls)
    .leftJoin(people, eq(people.id, calls.person))
    .where(which)
    .groupBy(key)
    .orderBy(desc(tokensSpent))
    .limit(MOST_LISTED);

/** A skill that was learned in a chat may be named in that chat's words, so only those among `known` are named. */
export function spentBySkill(db: Db, which: SQL | undefined, known: string[], other: string): Promise<Spending[]> {
  const isKnown = or(notInArray(calls.workflow, ["turn", "task"]), isNull(calls.skill), inArray(calls.skill, known));
  return spentBy(db, sql`case when ${isKnown} then ${skill} else ${other} end`, sql`1`, which);
}

export const spentByPerson = (db: Db, which: SQL | undefined): Promise<Spending[]> =>
  spentBy(db, sql`max(${people.name})`, sql`${calls.person}`, and(which, eq(calls.background, false)));
