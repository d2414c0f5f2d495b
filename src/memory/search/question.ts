import { fold } from "../../core/text.ts";
import { asksWhen, type Period, periodIn } from "./dates.ts";
import { speakerMark } from "./marks.ts";
import { CHINESE_FILLERS, ENGLISH_ASKING } from "./vocabulary.ts";
import { bare, isUnspaced, pairsOf, runsOf, stemOf } from "./words.ts";

export interface Term {
  term: string;
  weight: number;
  /** A word of the question. The other terms add to a match, but make none alone. */
  whole: boolean;
  /** The mark that it would be, if it is somebody's name. */
  speaker?: string;
}

export interface Question {
  terms: Term[];
  period?: Period;
  asksWhen: boolean;
}

const LONGEST_QUESTION = 2000;
const MOST_TERMS = 64;

/** What a term counts for, where an English word counts 1. A Chinese word gives several, which share its weight. */
const WEIGHT = { asking: 0.3, date: 0.3, pair: 0.7, character: 0.35, alone: 0.7, across: 0.35, acrossFiller: 0.15 };

let segmenter: Intl.Segmenter | undefined;

/** Reads a question or a few keywords. Nothing in it is syntax. */
export function questionOf(typed: string, now: number): Question {
  const text = fold(typed.slice(0, LONGEST_QUESTION));
  const { period, words = "" } = periodIn(text, now) ?? {};
  // A date may be when the thing was said or a part of what was said, so its words count too, for a little.
  const dated = termsIn(words).map(({ term, weight }) => ({ term, weight: weight * WEIGHT.date, whole: false }));
  const terms = new Map<string, Term>();
  for (const term of [...termsIn(words ? text.replace(words, " ") : text), ...dated]) {
    const known = terms.get(term.term);
    if (!known || known.weight < term.weight) terms.set(term.term, term);
  }
  const best = [...terms.values()].sort((one, other) => other.weight - one.weight).slice(0, MOST_TERMS);
  return { terms: best, period, asksWhen: asksWhen(text) };
}

const termsIn = (text: string): Term[] =>
  runsOf(text).flatMap((run) => (isUnspaced(run) ? unspacedTerms(run) : wordTerms(run)));

function wordTerms(word: string): Term[] {
  const term = stemOf(word);
  if (!term) return [];
  const whole = !ENGLISH_ASKING.has(word);
  return [{ term, weight: whole ? 1 : WEIGHT.asking, whole, speaker: speakerMark(bare(word)) }];
}

/** The dictionary joins a pronoun to its particle, as in 她的 and 你在. */
const isFiller = (word: string): boolean => CHINESE_FILLERS.has(word) || /^[的了是在有我你他她们这那哪]+$/.test(word);

function wordsOf(run: string): string[] {
  // Two characters on their own are a keyword, whether or not the dictionary knows them.
  if (run.length <= 2 && !/[的了吗呢]$/.test(run)) return [run];
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}

const pair = (term: string, weight: number, whole: boolean): Term => ({
  term,
  weight,
  whole,
  speaker: speakerMark(term),
});

/** The dictionary's idea of where words end only sets weights, so a word that it does not know is still found. */
function unspacedTerms(run: string): Term[] {
  const terms: Term[] = [];
  let before = "";
  for (const word of wordsOf(run)) {
    const characters = [...word];
    const alone = characters.length === 1;
    const fillers = [before, word].filter(isFiller).length;
    const strays = alone && before.length === 1;
    if (before && fillers < (strays ? 2 : 1)) {
      // Two stray characters are most often a name or a new word.
      const unknown = fillers === 0 && strays;
      const weight = unknown ? 1 : fillers > 0 ? WEIGHT.acrossFiller : WEIGHT.across;
      terms.push(pair(`${[...before].at(-1)}${characters[0]}`, weight, unknown));
    }
    if (!isFiller(word)) {
      const pairs = pairsOf(word);
      terms.push(...pairs.map((term) => pair(term, WEIGHT.pair / Math.sqrt(pairs.length), true)));
      terms.push(
        ...characters.map((term) => ({ term, weight: alone ? WEIGHT.alone : WEIGHT.character, whole: alone })),
      );
    }
    before = word;
  }
  return terms;
}
