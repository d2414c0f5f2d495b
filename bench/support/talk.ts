// Made-up talk with the statistics that a search feels: a few words are common, and most are rare.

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
  function random(): number {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  }
  const word = () => wordAt(Math.floor(FIRST_RANK * (VOCABULARY / FIRST_RANK) ** random()));
  const filler = () => FILLERS[Math.floor(random() * FILLERS.length)];
  return {
    message: () => Array.from({ length: 2 + Math.floor(random() * 11) }, () => `${filler()} ${word()}`).join(" "),
    question: () => `what did we say about the ${word()} and the ${word()}?`,
  };
}
