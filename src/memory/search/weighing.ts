import type { Db } from "../../store/db.ts";
import { FACT } from "./marks.ts";
import type { Question, Term } from "./question.ts";
import { type Shelf, totalOf } from "./shelves.ts";
import { wordIndex } from "./word-index.ts";

/** A question, weighed against what the audience's chats hold. Its terms' weights now include their rarity. */
export interface Weighed extends Question {
  /** The marks of the speakers whom it names. */
  speakers: string[];
  /** It has no topic, as in "thanks" or "what did Ira say yesterday?". All its terms then count as whole. */
  vague: boolean;
  /** The weight of a word that only one item has. */
  rarest: number;
  /** The items that hold one of its terms or marks, latest first. */
  keysOf(term: string): number[];
}

/**
 * Bounds the work of one question. Of a word that is commoner than its share, only the latest uses find candidates.
 * A part of a word finds none, and its list is wanted mostly to tell how rare it is.
 */
const MOST_KEYS = {
  asked: { inAll: 50_000, ofAWord: 8000, ofAPart: 600 },
  unasked: { inAll: 5000, ofAWord: 300, ofAPart: 300 },
};
const MOST_PAIRS = 50;
/** Each term is looked for on each shelf, so where there are many shelves the lightest parts of words are left out. */
const MOST_LOOKUPS = 400;
/** Rarity is counted as if there were this many more items, since a handful says nothing about what is rare. */
const UNSEEN_ITEMS = 30;
/** A name mostly says whose words are wanted, and only now and then whom they are about. */
const NAME_WEIGHT = 0.3;

export async function weigh(db: Db, held: Shelf[], question: Question, asked: boolean): Promise<Weighed> {
  const most = MOST_KEYS[asked ? "asked" : "unasked"];
  const words = question.terms.filter(({ whole }) => whole);
  const room = Math.max(words.length > 0 ? 0 : 1, MOST_LOOKUPS / held.length - words.length);
  const parts = question.terms.filter(({ whole }) => !whole).slice(0, room);
  const marks = [
    ...[...words, ...parts].flatMap(({ speaker }) => speaker ?? []),
    ...(question.period?.marks ?? []),
    FACT,
  ];

  const items = totalOf(held, "items");
  const found = new Map([
    ...(await usesOf(
      db,
      held,
      [...termsOf(words), ...marks],
      Math.min(most.ofAWord, Math.floor(most.inAll / words.length)),
    )),
    ...(await usesOf(db, held, termsOf(parts), most.ofAPart)),
  ]);
  await addEarlierPairs(
    db,
    held,
    words.flatMap(({ term }) => found.get(term) ?? []),
  );
  const keysOf = (term: string): number[] => found.get(term)?.keys ?? [];
  const countOf = (term: string): number => found.get(term)?.count ?? 0;
  const rarity = (count: number): number => Math.log(1 + (items + UNSEEN_ITEMS - count) / (count + 0.5));

  const speakers: string[] = [];
  const terms = [...words, ...parts].map(({ term, weight, whole, speaker = "" }) => {
    const count = countOf(term);
    // "Deploy" stays a word, though a Deploy Bot posts now and then.
    const named = countOf(speaker) > count / 2;
    if (named) speakers.push(speaker);
    return { term, weight: weight * rarity(count) * (named ? NAME_WEIGHT : 1), whole: whole && !named };
  });
  const vague = !terms.some(({ whole }) => whole);
  if (vague) for (const term of terms) term.whole = true;
  return { ...question, terms, speakers, vague, rarest: rarity(1), keysOf };
}

/** Where a term is used. Unless the list is `complete`, `count` is a guess. */
interface Uses {
  term: string;
  keys: number[];
  count: number;
  complete: boolean;
}

const termsOf = (some: Term[]): string[] => some.map(({ term }) => term);
const shelfKeys = (held: Shelf[]): number[] => held.map(({ key }) => key);

async function usesOf(db: Db, held: Shelf[], terms: string[], limit: number): Promise<[string, Uses][]> {
  if (terms.length === 0) return [];
  const first = Math.min(...held.map(({ firstItem }) => firstItem));
  const lists = await wordIndex(db).keysWith(db, shelfKeys(held), terms, limit);
  return terms.map((term, at) => {
    const keys = lists[at] ?? [];
    const [latest = 0, earliest = 0] = [keys[0], keys.at(-1)];
    const complete = keys.length < limit;
    // Where a list was cut short, the term is taken to have been as common before.
    const count = complete ? keys.length : (limit * (latest - first + 1)) / (latest - earliest + 1);
    return [term, { term, keys, count: Math.min(totalOf(held, "items"), count), complete }];
  });
}

/** Cutting lists short must not hide an old item that holds the two rarest words. */
async function addEarlierPairs(db: Db, held: Shelf[], words: Uses[]): Promise<void> {
  const [one, other] = words.filter(({ count }) => count > 0).sort((a, b) => a.count - b.count);
  if (!one || !other || (one.complete && other.complete)) return;
  const both = await wordIndex(db).keysWithBoth(db, shelfKeys(held), [one.term, other.term], MOST_PAIRS);
  for (const { keys } of [one, other]) {
    const earliest = keys.at(-1) ?? 0;
    keys.push(...both.filter((key) => key < earliest));
  }
}
