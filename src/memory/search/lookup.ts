import type { Db } from "../../store/db.ts";
import { keysWith } from "./fts5.ts";
import { FACT } from "./marks.ts";
import type { Question, Term } from "./question.ts";
import { type Shelf, totalOf } from "./shelves.ts";
import { K } from "./tune.ts";

/** A question, weighed against what the audience's chats hold. */
export interface Weighed extends Question {
  /** Their weights now include their rarity. */
  terms: Term[];
  /** The marks of the speakers whom it names. */
  speakers: string[];
}

/** What a score is multiplied by when an item has what the question asks for besides words. */
export const CUE = K;

/** Bounds the work of one question. Of a term that is commoner than its share, only the latest uses find candidates. */
const MOST_KEYS = 100_000;
const MOST_KEYS_OF_A_TERM = 12_000;
/** Rarity is counted as if there were this many more items, since a handful says nothing about what is rare. */
const UNSEEN_ITEMS = 30;

/** Weighs a question, and gives a first score to each item that holds one of its words, by key. */
export async function lookUp(
  db: Db,
  held: Shelf[],
  question: Question,
): Promise<{ weighed: Weighed; scores: Map<number, number> }> {
  const shelves = held.map(({ key }) => key);
  const limit = Math.min(MOST_KEYS_OF_A_TERM, Math.floor(MOST_KEYS / question.terms.length));
  const names = question.terms.flatMap(({ speaker }) => speaker ?? []);
  const dates = question.period?.marks ?? [];
  const wanted = [...question.terms.map(({ term }) => term), ...names, ...dates, FACT];
  const lists = await keysWith(db, shelves, wanted, limit);
  const keysOf = (term = ""): number[] => lists[wanted.indexOf(term)] ?? [];

  const items = totalOf(held, "items");
  const first = Math.min(...held.map(({ firstItem }) => firstItem));
  const countOf = (keys: number[]): number => {
    const [newest = 0, oldest = 0] = [keys[0], keys.at(-1)];
    return keys.length < limit ? keys.length : Math.min(items, (limit * (newest - first + 1)) / (newest - oldest + 1));
  };
  const weighed = question.terms.map((term) => {
    const count = countOf(keysOf(term.term));
    // A name mostly says whose words are wanted. "Deploy" stays a word, though a bot that is so called posts now and then.
    const named = countOf(keysOf(term.speaker)) > count / 2;
    const rarity = Math.log(1 + (items + UNSEEN_ITEMS - count) / (count + 0.5));
    return { ...term, weight: term.weight * rarity * (named ? K.name : 1), whole: term.whole && !named, named };
  });
  const speakers = weighed.flatMap(({ named, speaker }) => (named && speaker) || []);
  const worded = weighed.some(({ whole }) => whole);
  const terms = worded ? weighed : weighed.map((term) => ({ ...term, whole: true }));

  const scores = new Map<number, number>();
  for (const { term, weight } of terms.filter(({ whole }) => whole)) {
    for (const key of keysOf(term)) scores.set(key, (scores.get(key) ?? 0) + weight);
  }
  // With nothing else to go by, "what did Ira say yesterday?" asks for whatever fits the name or the date.
  for (const mark of worded ? dates : [...dates, ...speakers])
    for (const key of keysOf(mark)) scores.set(key, (scores.get(key) ?? 0) + K.periodBase);
  const raise = (keys: Iterable<number>, by: (score: number) => number): void => {
    for (const key of keys) {
      const score = scores.get(key);
      if (score !== undefined) scores.set(key, by(score));
    }
  };
  for (const { term, weight } of terms.filter(({ whole }) => !whole)) raise(keysOf(term), (score) => score + weight);
  raise(
    speakers.length > 1 ? new Set(speakers.flatMap((mark) => keysOf(mark))) : keysOf(speakers[0]),
    (score) => score * CUE.speaker,
  );
  for (const mark of dates) raise(keysOf(mark), (score) => score * CUE.period);
  raise(keysOf(FACT), (score) => score * CUE.fact);
  return { weighed: { ...question, terms, speakers }, scores };
}

/** The keys with the highest scores, best first. Of equals, the latest. */
export function bestOf(scores: Map<number, number>, count: number): number[] {
  const least = Float64Array.from(scores.values()).sort().at(-count) ?? Number.NEGATIVE_INFINITY;
  const best: [number, number][] = [];
  scores.forEach((score, key) => void (score >= least && best.push([key, score])));
  return best
    .sort((one, other) => other[1] - one[1] || other[0] - one[0])
    .slice(0, count)
    .map(([key]) => key);
}
