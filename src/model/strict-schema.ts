import type { z } from "zod";

export type Schema = z.core.JSONSchema.JSONSchema;

const KEPT = [
  "type",
  "enum",
  "const",
  "minItems",
  "maxItems",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
];
/** Strict modes refuse some of these, and llama.cpp cannot compile every pattern. The model is told of them in words. */
const TOLD = ["minLength", "maxLength", "format", "pattern", "multipleOf"];

/**
 * The schema within the rules of OpenAI's strict mode: every object is closed and every key required, so that an
 * optional one becomes nullable. Undefined if it has a record, a tuple or a value of any type, which cannot be put so.
 */
export function strictSchema(root: Schema): Schema | undefined {
  let possible = true;

  function convert(schema: Schema | boolean | undefined): Schema {
    if (typeof schema !== "object" || !expressible(schema)) {
      possible = false;
      return {};
    }
    if (schema.$ref) return { $ref: schema.$ref };
    const { properties, required = [], items, $defs } = schema;
    const field = (key: string, value: Schema | boolean): Schema =>
      required.includes(key) ? convert(value) : { anyOf: [convert(value), { type: "null" }] };
    return {
      // zod bounds every integer by the safe range, which only makes a grammar large.
      ...Object.fromEntries(
        present(schema, KEPT).filter(([, value]) => Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER),
      ),
      description: descriptionOf(schema),
      anyOf: (schema.anyOf ?? schema.oneOf)?.map(convert),
      items: Array.isArray(items) ? convert(false) : items && convert(items),
      ...(properties && {
        properties: mapValues(properties, field),
        required: Object.keys(properties),
        additionalProperties: false,
      }),
      $defs: $defs && mapValues($defs, (_, value) => convert(value)),
    };
  }

  const strict = convert(root);
  return possible ? strict : undefined;
}

function expressible(schema: Schema): boolean {
  if (schema.allOf || schema.prefixItems || schema.additionalProperties) return false;
  if (schema.type === "object") return schema.properties !== undefined;
  return Boolean(schema.type ?? schema.anyOf ?? schema.oneOf ?? schema.$ref);
}

function descriptionOf(schema: Schema): string | undefined {
  const told = present(schema, TOLD)
    // The pattern that zod derives from a format is long and says no more.
    .filter(([word]) => word !== "pattern" || !schema.format)
    .map(([word, value]) => `(${word}: ${value})`);
  return [schema.description, ...told].join(" ").trim() || undefined;
}

const present = (schema: Schema, words: string[]): [string, unknown][] =>
  Object.entries(schema).filter(([word]) => words.includes(word));

const mapValues = <T>(record: Record<string, T>, map: (key: string, value: T) => Schema): Record<string, Schema> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(key, value)]));
