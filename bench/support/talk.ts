// Made-up talk with the statistics that a search feels: a few words are common, and most are rare.
import { seeded } from "./random.ts";

const VOCABULARY = 10_000;
/** The commonest words of a real language carry no topic. `FILLERS` stand for them. */
const FIRST_RANK = 50;
const FILLERS = "the a to and of we it is for on that with should can".split(" ");
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));

const wordAt = (rank: number): string =>
  [1, SYLLABLES.length, SYLLABLES.length ** 2]
    .map((place) => SYLLABLES[Math.floor(rank / place) % SYLLABLES.length])
    .join("");

/** The same seed gives the same talk. Words follow Zipf's law, in messages and in questions alike. */
export function talker(seed: number) {
  const random = seeded(seed);
  const word = () => wordAt(Math.floor(FIRST_RANK * (VOCABULARY / FIRST_RANK) ** random()));
  const filler = () => FILLERS[Math.floor(random() * FILLERS.length)];
  return {
    message: () => Array.from({ length: 2 + Math.floor(random() * 11) }, () => `${filler()} ${word()}`).join(" "),
    question: () => `what did we say about the ${word()} and the ${word()}?`,
  };
}
