// Every query is built once, for SQLite. These are all the ways in which Postgres wants one worded differently.

const AMONG = "in (select value from json_each(?))";
/** Strings and names are matched only to be passed over. */
const PARTS = /'[^']*'|"[^"]*"|in \(select value from json_each\(\?\)\)|on conflict \([^)]*\)|\?/g;

export interface Translated {
  text: string;
  /** The positions of the values that are lists. */
  lists: Set<number>;
}

export function translate(query: string): Translated {
  const lists = new Set<number>();
  let count = 0;
  const text = query.replace(PARTS, (part) => {
    if (part === "?") return `$${++count}`;
    if (part !== AMONG) return part.startsWith("on conflict") ? part.replaceAll(/"\w+"\./g, "") : part;
    lists.add(count);
    return `= any($${++count})`;
  });
  return { text, lists };
}

/** Postgres refuses what SQLite takes: a NUL or half a character in text, and a fraction or infinity as an integer. */
export function storable(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed().replaceAll("\0", "\uFFFD");
  if (typeof value !== "number") return value;
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, Math.round(value)));
}

export const valuesFor = ({ lists }: Translated, values: unknown[]): unknown[] =>
  values.map((value, at) => (lists.has(at) ? JSON.parse(String(value)).map(storable) : storable(value)));
