import { and, eq } from "drizzle-orm";
import { idsOf } from "../core/lists.ts";
import type { Source } from "../core/source.ts";
import { args, type Db, prepared } from "../store/db.ts";
import { among, list } from "../store/lists.ts";
import { sources } from "../store/schema/memory.ts";

const insert = prepared((db) =>
  db
    .insert(sources)
    .values(args("item", "scope", "ids", "time"))
    .onConflictDoNothing()
    .returning({ item: sources.item }),
);

const scopesOfItems = prepared((db) =>
  db.select({ id: sources.item, scope: sources.scope }).from(sources).where(among(sources.item, "ids")),
);

/** Adds to what `item` was made from. It also takes on every scope that those sources had taken on. */
export async function recordSources(db: Db, item: string, direct: Source[], time: number): Promise<void> {
  if (direct.length === 0) return;
  const inherited = await scopesOfItems(db).all({ ids: list(idsOf(direct)) });
  const byScope = new Map<string, Set<string>>();
  for (const { id, scope } of [...direct, ...inherited]) byScope.set(scope, (byScope.get(scope) ?? new Set()).add(id));
  for (const [scope, ids] of byScope) {
    if (await insert(db).get({ item, scope, ids: [...ids], time })) continue;
    const row = and(eq(sources.item, item), eq(sources.scope, scope));
    const before = (await db.select().from(sources).where(row).get())?.ids ?? [];
    await db
      .update(sources)
      .set({ ids: [...new Set([...before, ...ids])], time })
      .where(row);
  }
}

/** For a copy that a person has shared: it goes when its original is forgotten, but takes on none of its scopes. */
export async function recordCopy(db: Db, copy: Source, original: string, time: number): Promise<void> {
  const ids = [original];
  await db
    .insert(sources)
    .values({ item: copy.id, scope: copy.scope, ids, time })
    .onConflictDoUpdate({ target: [sources.item, sources.scope], set: { ids } });
}
