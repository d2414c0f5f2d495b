import { and, eq, inArray, ne } from "drizzle-orm";
import { DAY } from "../../core/clock.ts";
import { idsOf } from "../../core/lists.ts";
import type { Fact } from "../../memory/facts/facts.ts";
import { factsWhere } from "../../memory/facts/facts.ts";
import type { Audience } from "../../people/audience.ts";
import type { Db } from "../../store/db.ts";
import { facts, uses } from "../../store/schema/knowledge.ts";

/** Days that a fact goes unquestioned. Confirming it doubles them. */
const TRUSTED_FOR: Record<Fact["confidence"], number> = { high: 120, medium: 45, low: 14 };
const MOST_AUDITED = 5;

function dueAt({ status, confidence, checkedAt, until }: Fact): number {
  if (until !== null) return checkedAt < until ? until : Number.POSITIVE_INFINITY;
  return checkedAt + TRUSTED_FOR[status === "unverified" ? "low" : confidence] * (status === "verified" ? 2 : 1) * DAY;
}

/** The few of a chat's facts that most need a second look: those that answers rest on, then the longest due. */
export async function factsDue(db: Db, audience: Audience, now: number): Promise<Fact[]> {
  const own = await factsWhere(
    db,
    audience,
    and(eq(facts.scope, audience.here), ne(facts.status, "superseded")),
    10_000,
  );
  const due = own.filter((fact) => dueAt(fact) <= now);
  const used = new Map(
    (
      await db
        .select()
        .from(uses)
        .where(inArray(uses.item, idsOf(due)))
    ).map(({ item, count }) => [item, count]),
  );
  const weight = ({ id }: Fact): number => used.get(id) ?? 0;
  return due.sort((one, other) => weight(other) - weight(one) || dueAt(one) - dueAt(other)).slice(0, MOST_AUDITED);
}
