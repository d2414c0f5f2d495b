import { and, desc, eq, inArray } from "drizzle-orm";
import type { Source } from "../core/source.ts";
import type { Words } from "../core/words/index.ts";
import { type Audience, heard } from "../people/audience.ts";
import type { Scene } from "../people/voices.ts";
import type { Db } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { cases } from "../store/schema/knowledge.ts";
import { edgesAt } from "./edges.ts";
import { recordSources } from "./sources.ts";
import { overlap } from "./terms.ts";

export type Case = typeof cases.$inferSelect;

export async function addCase(
  tx: Db,
  { chat, person }: Pick<Scene, "chat" | "person">,
  draft: Omit<Case, "id" | "scope" | "author" | "authorName">,
  from: Source[],
): Promise<Case> {
  const record = { ...draft, id: newId(), scope: chat.id, author: person.id, authorName: person.name };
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

/** For a model. */
export const caseText = ({ kind, trigger, details }: Case): string =>
  [`${kind}: ${trigger}`, ...Object.entries(details).map(([heading, text]) => `${heading}: ${text}`)].join("; ");

export type Outline = Pick<Case, "kind" | "trigger" | "details">;
export const outlineOf = ({ kind, trigger, details }: Case): Outline => ({ kind, trigger, details });

/** Something from memory as people are shown it: a case has its headings in their language. */
export const shownText = (words: Words, { text, outline }: { text: string; outline?: Outline }): string =>
  outline ? words.cases.outline(outline) : text;

/** Headings of a decision's case. */
export const DISSENT = "dissent";
export const WOULD_CHANGE = "would change it";

/** The case in which a fact was decided or found. */
export async function caseBehind(db: Db, audience: Audience, { id }: { id: string }): Promise<Case | undefined> {
  const across = (await edgesAt(db, [id])).flatMap(({ type, to }) => (type === "decidedIn" ? to : []));
  return (await casesAmong(db, audience, across))[0];
}

/** The most alike first. */
export async function casesLike(db: Db, audience: Audience, kind: Case["kind"], trigger: string): Promise<Case[]> {
  const latest = await db
    .select()
    .from(cases)
    .where(and(eq(cases.kind, kind), heard(cases.id, cases.scope)))
    .orderBy(desc(cases.id))
    .limit(500)
    .all(audience);
  const likeness = new Map(
    latest.map((one) => [one, Math.max(overlap(trigger, one.trigger), overlap(one.trigger, trigger))]),
  );
  return latest
    .filter((one) => (likeness.get(one) ?? 0) >= 0.3)
    .sort((one, other) => (likeness.get(other) ?? 0) - (likeness.get(one) ?? 0));
}
