import { stemmer } from "stemmer";
import { eng } from "stopword";
import { fold } from "../core/text.ts";

const STOP_WORDS = new Set(eng);

/** The words that say what a text is about: stems for spaced scripts, and pairs of characters for Chinese. */
export function termsOf(text: string): string[] {
  const runs = fold(text).match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? [];
  return runs.flatMap((run) => {
    if (!/^\p{Script=Han}/u.test(run)) return STOP_WORDS.has(run) ? [] : stemmer(run);
    const characters = [...run];
    return characters.length === 1 ? run : characters.slice(1).map((second, index) => characters[index] + second);
  });
}

/** The share of `text`'s terms that `other` has too. */
export function overlap(text: string, other: string): number {
  const terms = new Set(termsOf(text));
  const others = new Set(termsOf(other));
  return [...terms].filter((term) => others.has(term)).length / (terms.size || 1);
}

/** The smaller of the two shares, so a short text is not like every long one that contains it. */
export const mutualOverlap = (one: string, other: string): number => Math.min(overlap(one, other), overlap(other, one));
