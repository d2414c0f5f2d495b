import { HOUR } from "../../core/clock.ts";
import type { Candidate } from "./candidates.ts";
import { countIn } from "./document.ts";
import { CUE, type Weighed } from "./lookup.ts";
import { ASKS, TELLS_TIME } from "./marks.ts";
import { K } from "./tune.ts";

export interface Ranked {
  candidate: Candidate;
  score: number;
  /** How much of the question its own words cover, from 0 to 1. */
  coverage: number;
}

export function rank(candidates: Candidate[], question: Weighed, meanLength: number): Ranked[] {
  const { terms, speakers, period } = question;
  const whole = terms.reduce((sum, term) => sum + (term.whole ? term.weight : 0), 0);
  const matches = new Map(
    candidates.map((candidate) => {
      const norm = K.k1 * (1 - K.b + (K.b * candidate.length) / meanLength);
      let covered = 0;
      const own = terms.map(({ term, weight, whole }) => {
        const count = countIn(candidate.terms, term);
        if (count > 0 && whole) covered += weight;
        return (weight * count * (K.k1 + 1)) / (count + norm);
      });
      return [
        candidate,
        { own, near: own.map(() => 0), sum: own.reduce((a, b) => a + b, 0), coverage: covered / whole },
      ];
    }),
  );
  const has = (candidate: Candidate, mark: string): boolean => countIn(candidate.terms, mark) > 0;
  const lend = (from: Candidate, to: Candidate, share: number): void => {
    const [giver, taker] = [matches.get(from), matches.get(to)];
    if (!giver || !taker || giver.sum === 0) return;
    const faded = Math.abs(from.time - to.time) > 12 * HOUR && !to.root ? 0.3 : 1;
    giver.own.forEach((score, term) => {
      taker.near[term] = (taker.near[term] ?? 0) + score * share * faded;
    });
  };
  for (const candidate of candidates) {
    const { previous, earlier, root } = candidate;
    if (previous) {
      lend(previous, candidate, has(previous, ASKS) ? K.answer : K.prev1);
      lend(candidate, previous, K.next1);
    }
    if (earlier) {
      lend(earlier, candidate, K.prev2);
      lend(candidate, earlier, K.next2);
    }
    if (root && root !== previous && root !== earlier) lend(root, candidate, K.prev2);
  }
  const all = [...matches];
  return all.map(([candidate, { own, near, coverage }]) => {
    let score = 0;
    own.forEach((one, term) => {
      const other = near[term] ?? 0;
      score += Math.max(one, other) + K.rep * Math.min(one, other);
    });
    let sitting = 0;
    for (const [other, { sum }] of all)
      if (sum > sitting && Math.abs(other.time - candidate.time) < HOUR && other.line === candidate.line) sitting = sum;
    score += K.sitting * sitting;
    if (period?.holds(candidate.time)) score = (score + K.periodBase) * CUE.period;
    if (speakers.some((mark) => has(candidate, mark))) score = (score + 0.1) * CUE.speaker;
    if (question.asksWhen && has(candidate, TELLS_TIME)) score *= CUE.when;
    if (has(candidate, ASKS)) score *= K.asks;
    if (candidate.kind === "fact") score *= CUE.fact;
    if (candidate.own) score *= 0.6;
    score *= ((candidate.length + 1) / meanLength) ** K.long;
    return { candidate, score, coverage };
  });
}
