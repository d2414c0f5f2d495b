import { Column, is, Param, Placeholder } from "drizzle-orm";
import { type SelectedFieldsOrdered, SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import { type RemoteCallback, SQLiteRemoteSession, SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";

// Drizzle works out what kind of thing each value and column is anew for every row, which takes longer than SQLite
// takes to run most of our queries. This driver works it out once for each query.

type Values = Record<string, unknown>;

/** Turns the values that a query is run with into its parameters. */
export function binderOf(params: unknown[]): (values?: Values) => unknown[] {
  const readers = params.map((param): ((values: Values) => unknown) => {
    if (is(param, Placeholder)) return (values) => given(param, values);
    if (!is(param, Param) || !is(param.value, Placeholder)) return () => param;
    const { encoder, value } = param;
    return (values) => encoder.mapToDriverValue(given(value, values));
  });
  return (values = {}) => readers.map((read) => read(values));
}

function given({ name }: Placeholder, values: Values): unknown {
  if (!(name in values)) throw new Error(`The query was given no value for "${name}".`);
  return values[name];
}

/** Undefined unless the query selects plain columns side by side. */
function readerOf(fields: SelectedFieldsOrdered | undefined): ((row: unknown[]) => Values) | undefined {
  const columns = fields?.flatMap(({ path: [name, nested], field }) =>
    name && !nested && is(field, Column) ? { name, field } : [],
  );
  if (!columns || columns.length !== fields?.length) return undefined;
  return (row) => {
    const read: Values = {};
    columns.forEach(({ name, field }, at) => {
      read[name] = row[at] === null ? null : field.mapFromDriverValue(row[at]);
    });
    return read;
  };
}

class Session extends SQLiteRemoteSession<Record<string, never>, Record<string, never>> {
  readonly #execute: RemoteCallback;

  constructor(execute: RemoteCallback, dialect: SQLiteAsyncDialect) {
    super(execute, dialect, undefined);
    this.#execute = execute;
  }

  override prepareQuery: SQLiteRemoteSession<never, never>["prepareQuery"] = (query, fields, ...rest) => {
    const stock = super.prepareQuery(query, fields, ...rest);
    const [bind, read] = [binderOf(query.params), readerOf(fields)];
    const run = async (values?: Values) => this.#execute(query.sql, bind(values), "run");
    if (!read) return Object.assign(stock, { run });
    return Object.assign(stock, {
      run,
      all: async (values?: Values) => (await this.#execute(query.sql, bind(values), "all")).rows.map(read),
      get: async (values?: Values) => {
        const { rows: row } = await this.#execute(query.sql, bind(values), "get");
        return row && read(row);
      },
    });
  };
}

/** Drizzle's query builders, whose queries go to `execute`. */
export function queriesThrough(execute: RemoteCallback): SqliteRemoteDatabase {
  const dialect = new SQLiteAsyncDialect({ casing: "snake_case" });
  return new SqliteRemoteDatabase("async", dialect, new Session(execute, dialect), undefined);
}
