import { fold } from "../../core/text.ts";
import { asksWhen, type Period, periodIn } from "./dates.ts";
import { speakerMark } from "./marks.ts";
import { K } from "./tune.ts";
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

/** What a term counts for, where a word counts 1. */
const WEIGHT = K;

let segmenter: Intl.Segmenter | undefined;

/** Reads a question or a few keywords. Nothing in it is syntax. */
export function questionOf(typed: string, now: number): Question {
  const text = fold(typed.slice(0, LONGEST_QUESTION));
  const { period, words = "" } = periodIn(text, now) ?? {};
  // A date may tell when the thing was said or be a part of what was said, so its words count, but are not required.
  const dated = termsIn(words).map((term) => ({ term: term.term, weight: term.weight * WEIGHT.date, whole: false }));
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

/** The dictionary's idea of where words end only sets weights, so a word that it does not know is still found. */
function unspacedTerms(run: string): Term[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const terms: Term[] = [];
  const pair = (term: string, weight: number, whole: boolean): Term => ({
    term,
    weight,
    whole,
    speaker: speakerMark(term),
  });
  let previous = { last: "", alone: false, filler: true };
  for (const { segment } of segmenter.segment(run)) {
    const characters = [...segment];
    const filler =
      CHINESE_FILLERS.has(segment) ||
      (characters.length === 2 && characters.every((one) => "的了是在有我你他她们这那哪".includes(one)));
    const alone = characters.length === 1;
    if (previous.last && !(previous.filler && filler)) {
      // Two stray characters are most often a name or a new word.
      const unknownWord = previous.alone && alone && !previous.filler && !filler;
      terms.push(
        pair(
          previous.last + characters[0],
          unknownWord ? 1 : previous.filler || filler ? WEIGHT.acrossFiller : WEIGHT.across,
          unknownWord,
        ),
      );
    }
    if (!filler) {
      const pairs = pairsOf(segment);
      terms.push(...pairs.map((term) => pair(term, WEIGHT.pair / Math.sqrt(pairs.length), true)));
      terms.push(
        ...characters.map((term) => ({ term, weight: alone ? WEIGHT.alone : WEIGHT.character, whole: alone })),
      );
    }
    previous = { last: characters.at(-1) ?? "", alone, filler };
  }
  return terms;
}
