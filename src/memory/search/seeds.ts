import { BARE_CUE, CUE } from "./cues.ts";
import { FACT } from "./marks.ts";

import type { Weighed } from "./weighing.ts";

/** How much of a question's weight an item must hold to be brought up unasked. One word alone must hold more. */
const ENOUGH = { share: 0.25, shareOfOneWord: 0.45, rareWords: 2.5 };

/**
 * The keys of the items that are worth scoring in full, judged by the index alone. With `relevantOnly`, an item must
 * hold a fair share of the question, in which words that nobody has used count for most.
 */
export function seedsOf(question: Weighed, count: number, relevantOnly: boolean): number[] {
  const { terms, speakers, period, vague, keysOf } = question;
  const words = terms.filter(({ whole }) => whole);
  const dates = period?.marks ?? [];
  const scores = new Map<number, number>();
  const add = (term: string, weight: number): void => {
    for (const key of keysOf(term)) scores.set(key, (scores.get(key) ?? 0) + weight);
  };
  const raise = (keys: Iterable<number>, times: number, plus = 0): void => {
    for (const key of keys) {
      const score = scores.get(key);
      if (score !== undefined) scores.set(key, score * times + plus);
    }
  };

  // "Thanks, Max" and "how are you today?" are about nothing.
  if (relevantOnly && vague && !(period && speakers.length > 0)) return [];
  for (const { term, weight } of words) add(term, weight);
  // A question that names a colleague is about the team, however few of its words anybody has used.
  if (relevantOnly && speakers.length === 0) dropWeak(scores, question);
  for (const mark of vague ? [...dates, ...speakers] : relevantOnly ? [] : dates) add(mark, BARE_CUE);

  for (const { term, weight, whole } of terms) if (!whole) raise(keysOf(term), 1, weight);
  // Each part of one person's name has the same list.
  const lists = new Map(speakers.map(keysOf).map((keys) => [keys[0], keys]));
  for (const keys of lists.values()) raise(keys, CUE.speaker);
  for (const mark of dates) raise(keysOf(mark), CUE.period);
  raise(keysOf(FACT), CUE.fact);
  return bestOf(scores, count);
}

function dropWeak(scores: Map<number, number>, { terms, rarest }: Weighed): void {
  const weights = terms.flatMap(({ weight, whole }) => (whole ? weight : []));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const least = Math.min(total * ENOUGH.share, rarest * ENOUGH.rareWords);
  scores.forEach((score, key) => {
    if (score < least || (score < total * ENOUGH.shareOfOneWord && weights.includes(score))) scores.delete(key);
  });
}

/** The keys with the highest scores, best first. Of equals, the latest. */
export function bestOf(scores: Map<number, number>, count: number): number[] {
  let best: [key: number, score: number][] = [];
  let least: [key: number, score: number] | undefined;
  const trim = (): void => {
    best = best.sort((one, other) => other[1] - one[1] || other[0] - one[0]).slice(0, count);
    least = best[count - 1];
  };
  scores.forEach((score, key) => {
    if (least && (score < least[1] || (score === least[1] && key < least[0]))) return;
    if (best.push([key, score]) >= count * 4) trim();
  });
  trim();
  return best.map(([key]) => key);
}
