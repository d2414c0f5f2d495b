import { and, asc, desc, eq } from "drizzle-orm";
import type { Source } from "../core/source.ts";
import { type Audience, heard } from "../people/audience.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { compactions, constraints } from "../store/schema/knowledge.ts";
import type { Said } from "./history.ts";
import { recordSources } from "./sources.ts";

export type Compaction = typeof compactions.$inferSelect;
export type Constraint = typeof constraints.$inferSelect;

const latest = prepared((db) =>
  db
    .select()
    .from(compactions)
    .where(and(eq(compactions.session, arg("session")), heard(compactions.id, compactions.scope)))
    .orderBy(desc(compactions.upTo))
    .limit(1),
);

/** One that drew on what the audience may no longer hear is passed over, and its talk is compacted anew. */
export const compactionOf = (db: Db, audience: Audience, session: string): Promise<Compaction | undefined> =>
  latest(db).get({ ...audience, session });

const inSession = prepared((db) =>
  db
    .select()
    .from(constraints)
    .where(and(eq(constraints.session, arg("session")), heard(constraints.id, constraints.scope)))
    .orderBy(asc(constraints.message), asc(constraints.id)),
);

/** In the order in which they were said. */
export const constraintsOf = (db: Db, audience: Audience, session: string): Promise<Constraint[]> =>
  inSession(db).all({ ...audience, session });

export async function addCompaction(tx: Db, draft: Omit<Compaction, "id">, from: Source[], now: number): Promise<void> {
  const id = newId();
  await tx.insert(compactions).values({ ...draft, id });
  await recordSources(tx, id, from, now);
}

export async function addConstraint(tx: Db, session: string, said: Said, text: string, now: number): Promise<void> {
  const row = {
    id: `${said.id} ${String(said.text.indexOf(text.slice(0, -1))).padStart(5, "0")}`,
    scope: said.chat,
    session,
    message: said.id,
    authorName: said.authorName,
    text,
  };
  await tx.insert(constraints).values(row).onConflictDoNothing();
  await recordSources(tx, row.id, [{ id: said.id, scope: said.chat }], now);
}
