/** Numbers between 0 and 1, the same ones for the same seed. */
export const seeded = (seed: number) => (): number => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};
