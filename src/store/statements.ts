import type Sqlite from "better-sqlite3";

const MOST_CACHED = 500;

export type Statements = (text: string) => Sqlite.Statement;

/** Compiles each text once. Rows come as arrays. */
export function statementsOf(sqlite: Sqlite.Database): Statements {
  const cached = new Map<string, Sqlite.Statement>();
  return (text) => {
    const known = cached.get(text);
    if (known) return known;
    if (cached.size > MOST_CACHED) cached.clear();
    // SQLite compiles a statement anew each time that a bare `limit ?` is bound.
    const compiled = sqlite.prepare(text.replaceAll("limit ?", "limit +?"));
    cached.set(text, compiled.reader ? compiled.raw() : compiled);
    return compiled;
  };
}
