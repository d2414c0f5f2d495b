import { and } from "drizzle-orm";
import { type Audience, heard } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { among, list } from "../../store/lists.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { type Temperature, WEIGHTS } from "../temperature.ts";
import { type Candidate, candidatesAt } from "./candidates.ts";
import { keysOf } from "./indexing.ts";
import { type Meaning, meaningOf } from "./meaning.ts";
import { questionOf } from "./question.ts";
import { rank } from "./ranking.ts";
import { seedsOf } from "./seeds.ts";
import { type Shelf, shelvesOf, totalOf } from "./shelves.ts";

import { weigh } from "./weighing.ts";

export { languagesIn } from "./shelves.ts";

export type Hit = { score: number; temperature: Temperature } & (
  | { kind: "message"; item: typeof messages.$inferSelect }
  | { kind: "fact"; item: typeof facts.$inferSelect }
);

export interface RecallOptions {
  limit: number;
  now: number;
  /** Somebody asked for this search. Otherwise frozen items and weak matches are left out. */
  explicit: boolean;
  /** The embedding of the query. */
  vector?: Float32Array;
  /** Ids to leave out, such as that of the question itself. */
  except?: readonly string[] | ReadonlySet<string>;
}

const messagesWithIds = prepared((db) =>
  db
    .select()
    .from(messages)
    .where(and(among(messages.id, "ids"), heard(messages.id, messages.chat))),
);
const factsWithIds = prepared((db) =>
  db
    .select()
    .from(facts)
    .where(and(among(facts.id, "ids"), heard(facts.id, facts.scope))),
);

/** How many matches are scored in full, with the talk around them. More gain nothing. */
const SEEDS = { asked: 30, unasked: 12 };
/** Unasked, a hit must score this share of the best one. */
const LEAST_SHARE = 0.4;
/** What each query but its best adds to an item that several find. */
const SECONDED = 0.3;

type Scored = Pick<Hit, "score" | "temperature"> & Pick<Candidate, "id" | "key" | "kind">;

/** Best first. Several queries are ways to put one question, as in two languages. */
export async function recall(db: Db, audience: Audience, queries: string[], options: RecallOptions): Promise<Hit[]> {
  const { limit, explicit, vector } = options;
  const held = await shelvesOf(db, audience);
  if (held.length === 0) return [];
  const seeds = Math.max(limit, explicit ? SEEDS.asked : SEEDS.unasked);
  const meaning = vector && (await meaningOf(db, held, vector, Math.ceil(seeds / 2), explicit));

  const found = new Map<string, Scored>();
  for (const query of new Set(queries)) {
    for (const [{ id, key, kind, temperature }, match] of await search(db, audience, query, {
      ...options,
      held,
      seeds,
      meaning,
    })) {
      const [score, other] = [match * WEIGHTS[temperature], found.get(id)?.score ?? 0];
      found.set(id, { id, key, kind, temperature, score: Math.max(score, other) + SECONDED * Math.min(score, other) });
    }
  }
  const ranked = [...found.values()].sort((one, other) => other.score - one.score || other.key - one.key);
  const least = explicit ? 0 : (ranked[0]?.score ?? 0) * LEAST_SHARE;
  return hitsOf(db, audience, ranked.filter(({ score }) => score > least).slice(0, limit));
}

async function search(
  db: Db,
  audience: Audience,
  query: string,
  { held, seeds: count, meaning, ...options }: RecallOptions & { held: Shelf[]; seeds: number; meaning?: Meaning },
): Promise<[Candidate, number][]> {
  const { now, explicit, except = [] } = options;
  const question = await weigh(db, held, questionOf(query, now), explicit);
  const byWords = seedsOf(question, count + [...except].length, !explicit);
  const unwanted = byWords.length > count ? await keysOf(db, except) : [];
  const seeds = new Set([
    ...byWords.filter((key) => !unwanted.includes(key)).slice(0, count),
    ...(meaning?.seeds ?? []),
  ]);
  if (seeds.size === 0) return [];
  const candidates = await candidatesAt(db, audience, [...seeds], { now, except, frozen: explicit });
  const closeness = await meaning?.closenessOf(candidates.map(({ key }) => key));
  const scores = [...rank(candidates, question, totalOf(held, "length") / totalOf(held, "items") || 1, closeness)];

  // Whoever searches for one word wants what has it. A question wants the talk around a match too.
  const keyword = !question.period && question.terms.filter(({ whole }) => whole).length < 2 && !/[?？]/.test(query);
  return keyword ? scores.filter(([{ key }]) => seeds.has(key)) : scores;
}

async function hitsOf(db: Db, audience: Audience, best: Scored[]): Promise<Hit[]> {
  const asked = { ...audience, ids: list(best.map(({ id }) => id)) };
  const said = best.some(({ kind }) => kind === "message") ? await messagesWithIds(db).all(asked) : [];
  const known = best.some(({ kind }) => kind === "fact") ? await factsWithIds(db).all(asked) : [];
  const items = new Map(
    [
      ...said.map((item) => ({ kind: "message" as const, item })),
      ...known.map((item) => ({ kind: "fact" as const, item })),
    ].map((one) => [one.item.id, one]),
  );
  return best.flatMap(({ id, score, temperature }) => {
    const found = items.get(id);
    return found ? { ...found, score, temperature } : [];
  });
}
