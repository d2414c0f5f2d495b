// Marks are indexed beside an item's terms, and say what its words do not. No word can be mistaken for one.
import { bare, isUnspaced, pairsOf, runsOf } from "./words.ts";

export const FACT = "#fact";
/** It ends in a question. */
export const ASKS = "#asks";
/** It says when something happened or will. */
export const TELLS_TIME = "#when";

export const speakerMark = (namePart: string): string => `@${namePart}`;

/** A mark for each part of a name, since people are mostly called by one. */
export const speakerMarks = (name: string): string[] =>
  runsOf(name).flatMap((run) => (isUnspaced(run) && run.length > 1 ? pairsOf(run) : [bare(run)]).map(speakerMark));

/** In UTC and without the year, which a question seldom gives. They only find candidates. */
export const monthMark = (date: Date): string => `#${date.getUTCMonth() + 1}`;
/** Every item has one of these. */
export const MONTH_MARKS = Array.from({ length: 12 }, (_, month) => monthMark(new Date(Date.UTC(2000, month))));
export const dayMark = (date: Date): string => `${monthMark(date)}-${date.getUTCDate()}`;
