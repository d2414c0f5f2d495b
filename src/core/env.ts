import { SetupError } from "./errors.ts";

export type Env = Record<string, string | undefined>;

/** Undefined if the variable is unset. One that `parse` cannot read is a `SetupError` that ends in `fix`. */
export function readVariable<T>(
  env: Env,
  name: string,
  parse: (typed: string) => T | undefined,
  fix: string,
): T | undefined {
  const typed = env[name];
  if (typed === undefined) return undefined;
  const value = parse(typed);
  if (value === undefined) throw new SetupError(`${name} cannot be "${typed}". ${fix}`);
  return value;
}
