import { unescape as decode } from "node:querystring";

interface Typed {
  args?: string[] | null;
  env?: Record<string, string> | null;
  url?: string;
  headers?: Record<string, string> | null;
}

const SECRET_NAME = /key|token|secret|pass|pwd|auth|credential|cookie|signature|(^|[_-])pat$/i;
/** Long, unbroken, and with both letters and digits: nothing that a person would say. */
const OPAQUE = /^(?=.*\d)(?=.*[a-z])[\w+=-]{20,}$/i;

/** What looks like a key among a server's settings. To take every value would blank out paths and words in answers. */
export function secretsOf({ args, env, url, headers }: Typed): string[] {
  const named = [...Object.entries(env ?? {}), ...Object.entries(headers ?? {}), ...(args ?? []).map(asNamed)];
  return [...named.flatMap(secretsIn), ...(url ? secretsInUrl(url) : [])].filter(Boolean);
}

/** `--token=x`, `TOKEN=x`, `Authorization: x`, or `x` after `--token`. */
function asNamed(arg: string, index: number, args: string[]): [string, string] {
  const [, name, value] = /^([\w-]+)(?:=|:(?!\/\/))(.*)$/s.exec(arg) ?? [];
  if (name && value) return [name, value];
  const before = args[index - 1] ?? "";
  return [/^-[\w-]+$/.test(before) && !arg.startsWith("-") ? before : "", arg];
}

function secretsIn([name, typed]: [string, string]): string[] {
  const value = typed.trim();
  if (/^[\w+]+:\/\//.test(value) && URL.canParse(value)) return secretsInUrl(value);
  return SECRET_NAME.test(name) || OPAQUE.test(value) ? [value.replace(/^(bearer|basic|token)\s+/i, "")] : [];
}

function secretsInUrl(typed: string): string[] {
  if (!URL.canParse(typed)) return [];
  const { username, password, pathname, searchParams } = new URL(typed);
  const opaque = [username, ...pathname.split("/")].filter((part) => OPAQUE.test(part));
  return [password, decode(password), ...opaque, ...[...searchParams].flatMap(secretsIn)];
}
