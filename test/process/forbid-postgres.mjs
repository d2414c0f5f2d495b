// Loaded into the bot with --import. Loading the Postgres client or DBOS then fails.
import { register } from "node:module";

const hooks = `export function resolve(specifier, context, next) {
  if (/^(pg|@dbos-inc\\/.*)$/.test(specifier)) throw new Error("It loaded " + specifier);
  return next(specifier, context);
}`;
register(`data:text/javascript,${encodeURIComponent(hooks)}`);
