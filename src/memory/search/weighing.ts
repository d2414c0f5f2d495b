import type { Db } from "../../store/db.ts";
import { keysWith } from "./fts5.ts";
import { FACT } from "./marks.ts";
import type { Question } from "./question.ts";
import { type Shelf, totalOf } from "./shelves.ts";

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

/** Bounds the work of one question. Of a term that is commoner than its share, only the latest uses find candidates. */
const MOST_KEYS = { inAll: 100_000, ofATerm: 12_000 };
/** Rarity is counted as if there were this many more items, since a handful says nothing about what is rare. */
const UNSEEN_ITEMS = 30;
/** A name mostly says whose words are wanted, and only now and then whom they are about. */
const NAME_WEIGHT = 0.3;

export async function weigh(db: Db, held: Shelf[], question: Question): Promise<Weighed> {
  const limit = Math.min(MOST_KEYS.ofATerm, Math.floor(MOST_KEYS.inAll / question.terms.length));
  const wanted = [
    ...question.terms.flatMap(({ term, speaker }) => (speaker ? [term, speaker] : term)),
    ...(question.period?.marks ?? []),
    FACT,
  ];
  const lists = await keysWith(
    db,
    held.map(({ key }) => key),
    wanted,
    limit,
  );
  const keysOf = (term = ""): number[] => lists[wanted.indexOf(term)] ?? [];

  const items = totalOf(held, "items");
  const first = Math.min(...held.map(({ firstItem }) => firstItem));
  /** Where a list was cut short, the term is taken to have been as common before. */
  const countOf = (keys: number[]): number => {
    const [latest = 0, earliest = 0] = [keys[0], keys.at(-1)];
    return keys.length < limit
      ? keys.length
      : Math.min(items, (limit * (latest - first + 1)) / (latest - earliest + 1));
  };
  const rarity = (count: number): number => Math.log(1 + (items + UNSEEN_ITEMS - count) / (count + 0.5));

  const speakers: string[] = [];
  const terms = question.terms.map(({ term, weight, whole, speaker = "" }) => {
    const count = countOf(keysOf(term));
    // "Deploy" stays a word, though a Deploy Bot posts now and then.
    const named = countOf(keysOf(speaker)) > count / 2;
    if (named) speakers.push(speaker);
    return { term, weight: weight * rarity(count) * (named ? NAME_WEIGHT : 1), whole: whole && !named };
  });
  const vague = !terms.some(({ whole }) => whole);
  if (vague) for (const term of terms) term.whole = true;
  return { ...question, terms, speakers, vague, rarest: rarity(1), keysOf };
}
