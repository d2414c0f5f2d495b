/** What a score is multiplied by when an item… */
export const CUE = {
  /** …is by someone whom the question names. */
  speaker: 1.6,
  /** …was said in the period that the question names. */
  period: 2,
  /** …tells a time, and the question asks for one. */
  when: 1.5,
  /** …is a fact, which somebody thought worth keeping. */
  fact: 1.3,
  /** …is itself a question. */
  asks: 0.8,
  /** …is the bot's own answer, which only repeats its sources. */
  own: 0.6,
};

/** The score that being said in the named period, or by the person who is all that was named, gives by itself. */
export const BARE_CUE = 2;
