import { type ZodType, z } from "zod";
import { isRecord } from "../core/json.ts";
import { fold } from "../core/text.ts";
import { parseTyped } from "../core/yaml.ts";

/** The parser takes quadratic time on keys and brackets, and every chat waits while a file loads. */
const LONGEST_FRONT_MATTER = 16_000;

export interface Problem {
  line: number;
  message: string;
}

/** Keeps a file from loading. */
export class FileError extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map(({ message }) => message).join(" "));
  }
}

/** A Markdown file, taken apart. Its reader adds to `warnings` what is amiss but does not keep it from loading. */
export interface MarkdownFile {
  /** The YAML between its opening `---` lines, with keys in lower case. Unset if it has none. */
  fields?: Record<string, unknown>;
  body: string;
  bodyLine: number;
  warnings: Problem[];
  /** A problem at the line of a field, such as `metadata.tier`. */
  at(path: PropertyKey[], message: string): Problem;
}

export const lowerKeys = (mapping: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(mapping).map(([key, value]) => [fold(key), value]));

export function takeApart(whole: string): MarkdownFile {
  const lines = whole.split(/\r\n?|\n/);
  const isFence = (line: string): boolean => /^-{3,}\s*$/.test(line);
  const first = lines.findIndex((line) => line.trim());
  const opens = isFence(lines[first]?.trimStart() ?? "");
  const last = opens ? lines.findIndex((line, index) => index > first && isFence(line)) : -1;
  if (opens && last < 0)
    throw new FileError([{ line: first + 1, message: "The front matter never ends. Close it with a line of ---." }]);

  const yaml = opens ? lines.slice(first + 1, last).join("\n") : "";
  if (yaml.length > LONGEST_FRONT_MATTER)
    throw new FileError([
      {
        line: first + 1,
        message: `The front matter is longer than ${LONGEST_FRONT_MATTER} characters. Move some of it below the second ---.`,
      },
    ]);
  const { value, slip, lineOf, cutShort = [] } = parseTyped(yaml);
  if (slip) throw new FileError([{ line: first + 1 + slip.line, message: `This is not valid YAML: ${slip.message}.` }]);
  if (value !== null && !isRecord(value))
    throw new FileError([{ line: first + 2, message: "The front matter must be lines of key: value." }]);
  const bodyAt = Math.max(
    last + 1,
    lines.findIndex((line, index) => index > last && line.trim()),
  );
  return {
    fields: opens ? lowerKeys(value ?? {}) : undefined,
    body: lines.slice(bodyAt).join("\n").trim(),
    bodyLine: bodyAt + 1,
    warnings: cutShort.map((line) => ({
      line: first + 1 + line,
      message: "From # on, this line is a remark. Put the value in quotes, or a space after the #.",
    })),
    at: (path, message) => ({ line: opens ? first + 1 + lineOf(path) : 1, message }),
  };
}

/** The fields, or a `FileError` with all that is wrong with them. One that the schema does not know is a warning. */
export function fieldsOf<Shape extends z.ZodObject>(source: MarkdownFile, schema: Shape): z.output<Shape> {
  const { data, error } = schema.safeParse(source.fields ?? {}, { reportInput: true });
  if (error) throw new FileError(error.issues.map((issue) => problemOf(source, issue)));
  for (const key of Object.keys(source.fields ?? {}))
    if (!(key in schema.shape))
      source.warnings.push(source.at([key], `The field ${key} is not known, and is ignored.`));
  return data;
}

export function problemOf({ at }: MarkdownFile, issue: z.core.$ZodIssue, under: string[] = []): Problem {
  if (issue.code === "unrecognized_keys")
    return at(issue.keys.slice(0, 1), `There is no field ${issue.keys.join(" or ")}.`);
  const path = [...under, ...issue.path];
  if (path.length === 0) return at(path, `${issue.message}.`);
  const isMissing = issue.code === "invalid_type" && issue.input == null;
  return at(path, isMissing ? `The field ${path.join(".")} is missing.` : `${path.join(".")}: ${issue.message}.`);
}

export const foldedOr = <T>(schema: ZodType<T>) =>
  z.preprocess((value) => (typeof value === "string" ? fold(value).trim() : value), schema);

/** A YAML list, or words separated by commas. */
export const wordList = z
  .union([z.string().transform((list) => list.split(/[,，]/)), z.array(z.string())], "Give words, or a list of them")
  .nullish()
  .transform((list) => (list ?? []).map((word) => fold(word).trim()).filter(Boolean));

/** YAML reads the item `- Sources: each is named` as a key with a value. */
const sentence = z.union([
  z.string(),
  z.record(z.string(), z.string()).transform((pairs) =>
    Object.entries(pairs)
      .map((pair) => pair.join(": "))
      .join(", "),
  ),
]);

/** A YAML list, or one sentence to a line. */
export const sentences = z
  .union([z.string().transform(itemsIn), z.array(sentence)], "Give text, or a list of texts")
  .nullish()
  .transform((list) => list ?? []);

/** The lines of a text, without their bullets or numbers. Headings are left out. */
export function itemsIn(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ x]]\s+)?/, "").trim())
    .filter((line) => line && !line.startsWith("#"));
}
