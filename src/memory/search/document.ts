import type { Language } from "../../core/words/catalogue.ts";
import { tellsTime } from "./dates.ts";
import { ASKS, dayMark, FACT, monthMark, speakerMarks, TELLS_TIME } from "./marks.ts";
import { isUnspaced, runsOf, stemOf } from "./words.ts";

export interface Item {
  id: string;
  kind: "message" | "fact";
  scope: string;
  text: string;
  authorName: string;
  time: number;
}

/** Bounds what one pasted log or attached book can cost. */
const LONGEST_TEXT = 50_000;
const HAN = /\p{sc=Han}/u;
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** What the index keeps of an item. Unspaced text gives every character and pair, so any word in it can be found. */
export function documentOf(item: Item): { terms: string; length: number; language: Language | null } {
  const text = item.text.slice(0, LONGEST_TEXT);
  const terms = [""];
  let [words, latin, characters] = [0, 0, 0];
  for (const run of runsOf(text)) {
    if (isUnspaced(run)) {
      let previous = "";
      for (const character of run) {
        terms.push(character);
        if (previous) terms.push(previous + character);
        previous = character;
      }
      characters += run.length;
      continue;
    }
    const stem = stemOf(run);
    if (stem) {
      terms.push(stem);
      words++;
    }
    if (run >= "a" && run < "{") latin++;
  }

  const date = new Date(item.time);
  terms.push(...speakerMarks(item.authorName), monthMark(date), dayMark(date));
  if (item.kind === "fact") terms.push(FACT);
  if (/[?？吗]/.test(text.trimEnd().slice(-2))) terms.push(ASKS);
  if (tellsTime(text)) terms.push(TELLS_TIME);

  const chinese = characters >= latin && HAN.test(text) && !KANA.test(text);
  return {
    terms: `${terms.join(" ")} `,
    length: words + Math.ceil(characters / 2),
    // A lone "ok" or product name is no sign of English.
    language: chinese ? "zh" : latin > 2 ? "en" : null,
  };
}

/** How often a term or mark stands in a document's `terms`. */
export function countIn(terms: string, term: string): number {
  let count = 0;
  // Looking for the spaces too would stop at every one of them.
  for (let at = terms.indexOf(term); at >= 0; at = terms.indexOf(term, at + term.length)) {
    if (terms[at - 1] === " " && terms[at + term.length] === " ") count++;
  }
  return count;
}
