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
