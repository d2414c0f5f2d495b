import { and, asc, eq, gt, or } from "drizzle-orm";
import type { Source } from "../../core/source.ts";
import type { Audience } from "../../people/audience.ts";
import { heard } from "../../people/audience.ts";
import type { Db } from "../../store/db.ts";
import { prepared } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { skillVersions } from "../../store/schema/learning.ts";
import { recordSources } from "../sources.ts";

export type Version = typeof skillVersions.$inferSelect;

const OF_A_FILE = "";

export async function addVersion(tx: Db, draft: Omit<Version, "id">, from: Source[]): Promise<Version> {
  const version = { ...draft, id: newId() };
  await tx.insert(skillVersions).values(version);
  await recordSources(tx, version.id, from, version.time);
  return version;
}

export async function addFileVersion(tx: Db, skill: string, text: string, time: number): Promise<void> {
  await addVersion(tx, { skill, scope: OF_A_FILE, text, status: "live", author: "", authorName: "", time }, []);
}

export const isOfAFile = ({ scope }: Pick<Version, "scope">): boolean => scope === OF_A_FILE;

const audible = or(eq(skillVersions.scope, OF_A_FILE), heard(skillVersions.id, skillVersions.scope));
const inOrder = [asc(skillVersions.time), asc(skillVersions.id)];

/** Oldest first. The last is the one in use. */
export const historyOf = (db: Db, audience: Audience, skill: string): Promise<Version[]> =>
  db
    .select()
    .from(skillVersions)
    .where(and(eq(skillVersions.skill, skill), eq(skillVersions.status, "live"), audible))
    .orderBy(...inOrder)
    .all(audience);

const learnedNames = prepared((db) =>
  db
    .selectDistinct({ skill: skillVersions.skill })
    .from(skillVersions)
    .where(and(gt(skillVersions.scope, OF_A_FILE), eq(skillVersions.status, "live"))),
);

/** The versions in use that were learned in a chat. `audience` is asked for only if any chat has learned a skill. */
export async function learnedVersions(
  db: Db,
  audience: () => Promise<Audience>,
): Promise<(Version & { text: string })[]> {
  const names = await learnedNames(db).all();
  if (names.length === 0) return [];
  const listening = await audience();
  const inUse = [];
  for (const { skill } of names) {
    const last = (await historyOf(db, listening, skill)).at(-1);
    if (last?.text && !isOfAFile(last)) inUse.push({ ...last, text: last.text });
  }
  return inUse;
}

/** A draft that `audience` may hear, or that its author has had shown. */
export const findDraft = (db: Db, audience: Audience, id: string): Promise<Version | undefined> =>
  db
    .select()
    .from(skillVersions)
    .where(
      and(
        eq(skillVersions.id, id),
        or(eq(skillVersions.status, "shown"), and(eq(skillVersions.status, "draft"), audible)),
      ),
    )
    .get(audience);

export async function changeVersion(tx: Db, id: string, changes: Partial<Version>): Promise<void> {
  await tx.update(skillVersions).set(changes).where(eq(skillVersions.id, id));
}

export async function dropVersion(tx: Db, id: string): Promise<void> {
  await tx.delete(skillVersions).where(eq(skillVersions.id, id));
}
