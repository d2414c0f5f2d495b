import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { type ZodType, z } from "zod";

/** Reads a Markdown file and the YAML between its opening `---` lines, if it has any. Throws what is wrong with it. */
export function readFrontMatter<T>(file: string, schema: ZodType<T>): { fields: T; body: string } {
  const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replaceAll(/\r\n?/g, "\n");
  const [, yaml = "", body = text] =
    /^\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms.exec(text.trimStart().startsWith("---") ? text : "") ?? [];
  const fields = schema.safeParse(parse(quotePlainValues(yaml)) ?? {});
  if (!fields.success) throw new Error(z.prettifyError(fields.error).replaceAll(/\s*\n\s*/g, " "));
  return { fields: fields.data, body: body.trim() };
}

/** People write `description: Use when: …`, which YAML would take for a nested mapping. */
const quotePlainValues = (yaml: string): string =>
  yaml.replaceAll(
    /^([ \t]*[\w-]+:[ \t]+)([^\s"'[{|>].*: .*)$/gm,
    (_, key, value) => key + JSON.stringify(value.trim()),
  );
