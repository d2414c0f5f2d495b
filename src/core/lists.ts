/** In order, as lists of at most `size`. */
export const chunked = <T>(items: T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

export const idsOf = (rows: readonly { id: string }[]): string[] => rows.map(({ id }) => id);

/** Like `map`, but waits for each result before it begins the next, as queries in one transaction must. */
export async function mapInTurn<T, Result>(items: readonly T[], map: (item: T) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await map(item));
  return results;
}
