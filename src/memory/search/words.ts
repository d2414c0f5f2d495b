import { stemmer } from "stemmer";
import { fold } from "../../core/text.ts";
import { BASE_FORMS, ENGLISH_FILLERS } from "./vocabulary.ts";

/** Scripts that put no spaces between words, and Korean, which joins particles to them. */
const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}])`;
const RUNS = new RegExp(`[${UNSPACED}]+|${LETTER}(?:${LETTER}|\\p{M}|['’](?=[a-z]))*`, "gu");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const PLAIN_RUNS = /[a-z\d]+(?:'[a-z]+)*/g;
const NOT_PLAIN = /[^ -~\n]/;

const LONGEST_WORD = 64;
const MOST_REMEMBERED = 50_000;

/** The words of spaced scripts and the unbroken stretches of the others, folded. */
export const runsOf = (text: string): string[] =>
  (NOT_PLAIN.test(text) ? fold(text).match(RUNS) : text.toLowerCase().match(PLAIN_RUNS)) ?? [];

export const isUnspaced = (run: string): boolean => run.charCodeAt(0) > 0xdff && STARTS_UNSPACED.test(run);

/** Without accents, and without the ending of `Ira's` or `we've`. */
export const bare = (word: string): string =>
  word
    .slice(0, LONGEST_WORD)
    .replace(/[\ud800-\udbff]$/, "")
    .normalize("NFD")
    .replace(/[\u0300-\u036f\ufe0f\u20e3]/g, "")
    .replace(/['’](?:s|d|m|ll|re|ve)$|['’]/g, "");

const stems = new Map<string, string>();

/** The term for a word of a spaced script, or "" if the word says nothing. */
export function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    const plain = bare(word);
    stem = ENGLISH_FILLERS.has(plain) || /n['’]t$/.test(word) ? "" : stemmer(BASE_FORMS.get(plain) ?? plain);
    if (stems.size >= MOST_REMEMBERED) stems.clear();
    // A substring keeps the whole of its text alive, and a copy does not.
    stems.set(Buffer.from(word).toString(), Buffer.from(stem).toString());
  }
  return stem;
}

/** Each character with the next. */
export function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((second, index) => characters[index] + second);
}
