import { inArray } from "drizzle-orm";
import type { Source } from "../core/source.ts";
import { args, type Db, prepared } from "../store/db.ts";
import { sources } from "../store/schema/memory.ts";

const insert = prepared((db) =>
  db
    .insert(sources)
    .values(args("item", "scope", "ids", "time"))
    .onConflictDoNothing(),
);

/** Records what `item` was made from. It also takes on every scope that those sources had taken on. */
export async function recordSources(db: Db, item: string, direct: Source[]): Promise<void> {
  if (direct.length === 0) return;
  const inherited = await db
    .select({ id: sources.item, scope: sources.scope })
    .from(sources)
    .where(
      inArray(
        sources.item,
        direct.map((source) => source.id),
      ),
    );
  const byScope = new Map<string, Set<string>>();
  for (const { id, scope } of [...direct, ...inherited]) byScope.set(scope, (byScope.get(scope) ?? new Set()).add(id));
  for (const [scope, ids] of byScope) await insert(db).run({ item, scope, ids: [...ids] });
}
