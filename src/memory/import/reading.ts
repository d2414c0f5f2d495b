import type { z } from "zod";
import { MIB } from "../../core/bytes.ts";
import { messageOf } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import type { DateHabits } from "./dates.ts";
import type { File } from "./files.ts";
import type { Entry } from "./past.ts";

/** What every format's reader is lent. */
export interface Reading extends DateHabits {
  /** The bot's own accounts, whose messages are its answers. */
  self: string[];
  /** Called with each further number of bytes that is read. */
  advance(bytes: number): void;
  /** Something that the person should know. Repeats are dropped. */
  remark(sentence: string): void;
}

/** An export whose format is known. */
export interface Export {
  format: string;
  bytes: number;
  read(reading: Reading): AsyncIterable<Entry>;
}

/** The most that is held of a file at once: a line, or an item of a list. */
export const LARGEST_RECORD = 8 * MIB;
export const TOO_LARGE = `is larger than ${LARGEST_RECORD / MIB} MB`;

/** A detail in a shape that we do not know must not cost us the whole message. */
export const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

export const sizeOf = (files: File[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** Refuses bytes that are not UTF-8, and drops a byte-order mark. */
export const utf8 = () => new TextDecoder("utf-8", { fatal: true });

/** Why bytes could not be read as JSON. The parser's own message would quote people's words. */
export function whyNotJson(error: unknown): string {
  if (error instanceof SyntaxError) return "it is not valid JSON";
  if (error instanceof TypeError) return "it is not UTF-8 text. Save it as UTF-8";
  return `it is damaged or cannot be opened (${messageOf(error)})`;
}

export function whyNotValid({ issues: [issue] }: z.ZodError): string {
  return issue?.path.length ? `"${issue.path.join(".")}" is missing or malformed` : "it is not a JSON object";
}

export const aboutValue = (field: string, value: unknown, problem: string): string =>
  `${field} ${clip(JSON.stringify(value), 60)} ${problem}`;

export const assumedZone = (timeZone: string): string =>
  `Times without a zone were read as ${timeZone} time. SAMOVAR_TIMEZONE sets that.`;
