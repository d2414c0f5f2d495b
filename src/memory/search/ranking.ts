import { HOUR } from "../../core/clock.ts";
import type { Candidate } from "./candidates.ts";
import { BARE_CUE, CUE } from "./cues.ts";
import { countIn } from "./document.ts";
import { TELLS_TIME } from "./marks.ts";

import type { Weighed } from "./weighing.ts";

/** BM25's, with less regard for length than is usual, since a longer message mostly does say more. */
const [SATURATION, LENGTH_MATTERS] = [1.2, 0.5];

/** The share of a message's match that goes to the talk around it. An answer seldom repeats its question's words. */
const LENT = { toAnswer: 0.7, toNext: 0.35, toLater: 0.3, toPrevious: 0.25, toEarlier: 0.2, toSitting: 0.3 };
/** After such a silence in a chat's main line, the next message is most often about something else. */
const SILENCE = { lasts: 12 * HOUR, leaves: 0.3 };
/** A word that a message has itself gains only this much from being in the talk around it too. */
const REPEATED = 0.2;
/** What the closest meaning counts for, where the best match of words counts 1. */
const MEANING = 0.45;

interface Match {
  /** A score for each term, and last for meaning. */
  own: number[];
  lent: number[];
  sum: number;
}

const sumOf = (numbers: number[]): number => numbers.reduce((sum, one) => sum + one, 0);
const has = (candidate: Candidate, mark: string): boolean => countIn(candidate.terms, mark) > 0;

/**
 * Scores candidates as a share of the question's weight, so that the scores of two questions compare. `closeness` is
 * how near each is in meaning, by key, from 0 to 1.
 */
export function rank(
  candidates: Candidate[],
  question: Weighed,
  meanLength: number,
  closeness?: Map<number, number>,
): Map<Candidate, number> {
  const matches = new Map(candidates.map((candidate) => [candidate, matchOf(candidate, question, meanLength)]));
  const weight = sumOf(question.terms.map((term) => term.weight)) || 1;
  if (closeness) {
    // Where no item has much of the question's words, meaning must not shrink with them.
    const best = Math.max(weight / 3, ...Array.from(matches.values(), ({ sum }) => sum));
    for (const [{ key }, match] of matches) {
      match.own.push((closeness.get(key) ?? 0) * MEANING * best);
      match.sum = sumOf(match.own);
    }
  }
  lendAround(matches);

  const lenders = [...matches].filter(([, { sum }]) => sum > 0).sort(([, one], [, other]) => other.sum - one.sum);
  const scores = new Map<Candidate, number>();
  for (const [candidate, { own, lent }] of matches) {
    const words = sumOf(
      own.map((score, term) => Math.max(score, lent[term] ?? 0) + REPEATED * Math.min(score, lent[term] ?? 0)),
    );
    const sitting = lenders.find(
      ([{ time, line }]) => Math.abs(time - candidate.time) < HOUR && line === candidate.line,
    );
    scores.set(candidate, withCues(words + LENT.toSitting * (sitting?.[1].sum ?? 0), candidate, question) / weight);
  }
  return scores;
}

function matchOf({ terms, length }: Candidate, question: Weighed, meanLength: number): Match {
  const usual = SATURATION * (1 - LENGTH_MATTERS + (LENGTH_MATTERS * length) / meanLength);
  const own = question.terms.map(({ term, weight }) => {
    const count = countIn(terms, term);
    return (weight * count * (SATURATION + 1)) / (count + usual);
  });
  return { own, lent: [], sum: sumOf(own) };
}

function lendAround(matches: Map<Candidate, Match>): void {
  function lend(from: Candidate | undefined, to: Candidate | undefined, share: number): void {
    const [giver, taker] = [from && matches.get(from), to && matches.get(to)];
    if (!from || !to || !giver?.sum || !taker) return;
    const apart = Math.abs(from.time - to.time) > SILENCE.lasts && !from.root && !to.root;
    giver.own.forEach((score, term) => {
      taker.lent[term] = (taker.lent[term] ?? 0) + score * share * (apart ? SILENCE.leaves : 1);
    });
  }
  for (const candidate of matches.keys()) {
    const { previous, earlier, root } = candidate;
    lend(previous, candidate, previous?.asks ? LENT.toAnswer : LENT.toNext);
    lend(earlier, candidate, LENT.toLater);
    if (root !== previous && root !== earlier) lend(root, candidate, LENT.toLater);
    lend(candidate, previous, LENT.toPrevious);
    lend(candidate, earlier, LENT.toEarlier);
  }
}

function withCues(words: number, candidate: Candidate, { speakers, period, asksWhen, vague }: Weighed): number {
  let score = words;
  if (period?.holds(candidate.time)) score = (score + BARE_CUE) * CUE.period;
  if (speakers.some((mark) => has(candidate, mark))) score = (score + (vague ? BARE_CUE : 0)) * CUE.speaker;
  if (asksWhen && has(candidate, TELLS_TIME)) score *= CUE.when;
  if (candidate.asks) score *= CUE.asks;
  if (candidate.kind === "fact") score *= CUE.fact;
  return candidate.own ? score * CUE.own : score;
}
