import { and, desc, eq, gt, inArray, type SQL } from "drizzle-orm";
import { z } from "zod";
import { DAY } from "../core/clock.ts";
import type { Source } from "../core/source.ts";
import type { Audience } from "../people/audience.ts";
import { heard } from "../people/audience.ts";
import type { ChatRow, PersonRow } from "../people/directory.ts";
import { isAdmin } from "../people/directory.ts";
import { presentId } from "../people/moving.ts";
import type { Db } from "../store/db.ts";
import { works } from "../store/schema/knowledge.ts";
import { recordSources } from "./sources.ts";

type Row = typeof works.$inferSelect;

/** What each kind of work keeps. A workflow that keeps something adds its type here, with `declare module`. */
export interface Records {
  goal: null;
  loop: null;
}

export type Work<Kind extends Row["kind"] = Row["kind"]> = {
  [One in Kind]: Omit<Row, "kind" | "record"> & { kind: One; record: Records[One] };
}[Kind];

/** Only `keepWork` writes a record, so its kind vouches for its shape. */
export const asWork = (row: Row): Work => row as Work;

const SHOWN_FOR = 7 * DAY;

export async function keepWork(tx: Db, work: Work, from: Source[]): Promise<void> {
  const row = { ...work, scope: await presentId(tx, work.scope) };
  await tx.insert(works).values(row).onConflictDoUpdate({ target: works.id, set: row });
  await recordSources(tx, work.id, from, work.time);
}

export async function markWork(db: Db, run: string, status: Work["status"]): Promise<void> {
  await db.update(works).set({ status }).where(eq(works.run, run));
}

export async function worksWhere(db: Db, audience: Audience, which: SQL | undefined, limit = 10): Promise<Work[]> {
  const rows = await db
    .select()
    .from(works)
    .where(and(which, heard(works.id, works.scope)))
    .orderBy(desc(works.time))
    .limit(limit)
    .all(audience);
  return rows.map(asWork);
}

export const findWork = async (db: Db, audience: Audience, id: string): Promise<Work | undefined> =>
  (await worksWhere(db, audience, eq(works.id, id)))[0];

export const lastWorkOf = async (db: Db, audience: Audience, person: string): Promise<Work | undefined> =>
  (await worksWhere(db, audience, and(eq(works.asker, person), eq(works.scope, audience.here))))[0];

/** The last week's: a person's own in their private chat, and everyone's in a group. */
export const workInHand = (db: Db, audience: Audience, chat: Pick<ChatRow, "type">, now: number): Promise<Work[]> =>
  worksWhere(
    db,
    audience,
    and(
      gt(works.time, now - SHOWN_FOR),
      chat.type === "private" ? inArray(works.asker, [audience.here, audience.also]) : eq(works.scope, audience.here),
    ),
  );

export const mayDirect = (person: PersonRow, { asker }: Pick<Work, "asker">): boolean =>
  person.id === asker || isAdmin(person);

export const workspaceOf = (record: unknown): string[] =>
  z.object({ workspace: z.string().transform((id) => [id]) }).safeParse(record).data?.workspace ?? [];
