import { and, inArray } from "drizzle-orm";
import type { Source } from "../core/source.ts";
import { type Audience, heard } from "../people/audience.ts";
import type { Db } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { cases } from "../store/schema/knowledge.ts";
import { recordSources } from "./sources.ts";

export type Case = typeof cases.$inferSelect;

export async function addCase(tx: Db, draft: Omit<Case, "id">, from: Source[]): Promise<Case> {
  const record = { ...draft, id: newId() };
  await tx.insert(cases).values(record);
  await recordSources(tx, record.id, from, record.time);
  return record;
}

export const casesAmong = async (db: Db, audience: Audience, ids: string[]): Promise<Case[]> =>
  ids.length > 0
    ? db
        .select()
        .from(cases)
        .where(and(inArray(cases.id, ids), heard(cases.id, cases.scope)))
        .all(audience)
    : [];

export const caseText = ({ kind, trigger, details }: Case): string =>
  [`${kind}: ${trigger}`, ...Object.entries(details).map(([heading, text]) => `${heading}: ${text}`)].join("; ");
