import { existsSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../core/env.ts";
import { messageOf, SetupError } from "../../core/errors.ts";
import { SHIPPED } from "../../core/package.ts";

/** An entry as dotenv reads it. A quoted value may span lines, and what is inside it is no entry. */
const ENTRY =
  /^(\uFEFF?[ \t]*(?:export[ \t]+)?)([\w.-]+)[ \t]*(?:=|:[ \t])[ \t]*('[^']*'|"(?:\\"|[^"])*"|`[^`]*`|[^#\r\n]*?)([ \t]*(?:#.*)?)$/gm;

/** Sets variables where they stand, or else at the end. One that is undefined becomes a comment, and so is not lost. */
export function withValues(text: string, values: Env): string {
  const absent = new Set(Object.keys(values));
  const changed = text.replaceAll(ENTRY, (entry, before: string, typed: string, old: string, remark: string) => {
    const name = typed.toUpperCase();
    if (!Object.hasOwn(values, name)) return entry;
    absent.delete(name);
    const value = values[name];
    if (value === undefined) return old ? entry.replaceAll(/^(?=.)/gm, "# ") : entry;
    return `${before}${name}=${quoted(value)}${remark.replace(/^#/, " #")}`;
  });
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  const added = [...absent].flatMap((name) => (values[name] ? `${name}=${quoted(values[name])}${end}` : []));
  return changed + (added.length > 0 && /[^\n]$/.test(changed) ? end : "") + added.join("");
}

function quoted(value: string): string {
  const quote = /[\s#'"`]/.test(value) ? ["'", "`", '"'].find((mark) => !value.includes(mark)) : "";
  if (quote === undefined) throw new SetupError(".env cannot hold all three kinds of quote in a value. Leave one out.");
  // dotenv would take the backslash for an escape.
  if (quote && (value.endsWith("\\") || (quote === '"' && /\\[nr]/.test(value))))
    throw new SetupError(".env cannot hold this value, because of its backslash. Set it in the environment.");
  return quote + value + quote;
}

/** Makes a comment of one line, counted from 1. */
export const withoutLine = (text: string, line: number): string =>
  text
    .split(/(?<=\n|\r(?!\n))/)
    .map((each, index) => (index + 1 === line ? `# ${each}` : each))
    .join("");

/** Replaces the file at once, readable by its user alone. A new one begins as the example, which explains the rest. */
export function rewrite(file: string, change: (text: string) => string): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const text = change(readFileSync(existsSync(target) ? target : join(SHIPPED, ".env.example"), "utf8"));
  const partial = `${target}.${process.pid}`;
  try {
    writeFileSync(partial, text, { mode: 0o600, flag: "wx", flush: true });
    renameSync(partial, target);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw new SetupError(`${file} cannot be written (${messageOf(error)}). Run this in a folder that you can write.`);
  }
}
