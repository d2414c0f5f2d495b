import { and } from "drizzle-orm";
import { type Audience, heard } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { type Temperature, WEIGHTS } from "../temperature.ts";
import { candidatesAt } from "./candidates.ts";
import { among, list } from "./fts5.ts";
import { bestOf, lookUp } from "./lookup.ts";
import { questionOf } from "./question.ts";
import { rank } from "./ranking.ts";
import { shelvesOf, totalOf } from "./shelves.ts";
import { K } from "./tune.ts";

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
  except?: Iterable<string>;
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

/** Best first. Several queries are ways to put one question, as in two languages. */
export async function recall(db: Db, audience: Audience, queries: string[], options: RecallOptions): Promise<Hit[]> {
  const { limit, now, explicit } = options;
  const held = await shelvesOf(db, audience);
  if (held.length === 0) return [];
  const best = new Map<string, { id: string; score: number; temperature: Temperature }>();
  for (const query of queries) {
    const question = questionOf(query, now);
    if (question.terms.length === 0) continue;
    const { weighed, scores } = await lookUp(db, held, question);
    if (scores.size === 0) continue;
    const candidates = await candidatesAt(db, audience, bestOf(scores, Math.max(K.seeds, limit)), options);
    for (const {
      candidate: { id, temperature },
      score,
      coverage,
    } of rank(candidates, weighed, totalOf(held, "length") / totalOf(held, "items") || 1)) {
      if (!explicit && (temperature === "frozen" || coverage < 0.3)) continue;
      best.set(id, { id, temperature, score: Math.max(score * WEIGHTS[temperature], best.get(id)?.score ?? 0) });
    }
  }
  const top = [...best.values()].sort((one, other) => other.score - one.score).slice(0, limit);
  const asked = { ...audience, ids: list(top.map(({ id }) => id)) };
  const [said, known] = [await messagesWithIds(db).all(asked), await factsWithIds(db).all(asked)];
  return top.flatMap(({ id, score, temperature }): Hit[] => [
    ...said.filter((item) => item.id === id).map((item) => ({ kind: "message" as const, item, score, temperature })),
    ...known.filter((item) => item.id === id).map((item) => ({ kind: "fact" as const, item, score, temperature })),
  ]);
}
