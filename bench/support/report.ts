/** One line of a report. `limit` bounds `value / floor`, or `value` itself where there is no floor. */
export interface Figure {
  name: string;
  unit: string;
  value: number;
  floor?: number;
  limit?: number;
  /** In place of `limit`, where more is better. */
  least?: number;
}

/** A line that is only reported: it has no limit to miss. */
export interface Finding {
  name: string;
  found: string;
}

export interface Options {
  /** The folder of conversations that some benchmarks need. Without it they return no figures. */
  data?: string;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export const isMet = ({ value, floor = 1, limit, least }: Figure): boolean =>
  least === undefined ? value / floor <= limit : value >= least;

export function lineOf(figure: Figure): string {
  const { name, unit, value, floor, limit, least } = figure;
  const amount = (of: number) => `${of.toFixed(of < 10 ? 2 : of < 100 ? 1 : 0)} ${unit}`;
  const against = floor
    ? `floor ${amount(floor)}, ${(value / floor).toFixed(2)}x, limit ${limit}x`
    : `${least === undefined ? `limit ${limit}` : `at least ${least}`} ${unit}`;
  return `${name.padEnd(44)}${amount(value).padEnd(12)}${against.padEnd(38)}${isMet(figure) ? "ok" : "MISSED"}`;
}
