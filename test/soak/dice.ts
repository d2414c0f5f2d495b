import { createHash } from "node:crypto";

export type Dice = ReturnType<typeof diceFor>;

/** Each name has its own sequence, so that the timing of one part of the soak does not change another's throws. */
export function diceFor(seed: number, name: string) {
  let thrown = 0;
  const next = () => createHash("sha256").update(`${seed} ${name} ${thrown++}`).digest().readUInt32BE() / 2 ** 32;
  const upTo = (most: number) => Math.floor(next() * (most + 1));
  return {
    upTo,
    chance: (share: number) => next() < share,
    pick: <T>(options: T[]) => options[upTo(options.length - 1)],
    shuffled: <T>(items: T[]) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((one, other) => one.place - other.place)
        .map(({ item }) => item),
  };
}
