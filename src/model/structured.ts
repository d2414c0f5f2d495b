import { type ZodType, z } from "zod";
import { Failure } from "../core/errors.ts";
import { isRecord, parseJson } from "../core/json.ts";
import { clip } from "../core/text.ts";
import type { Ask } from "./attempts.ts";
import { completion } from "./completion.ts";
import { bracketed } from "./json.ts";
import type { Completion, PromptMessage, Request } from "./port.ts";
import type { Quirks } from "./presets.ts";
import { type Schema, strictSchema } from "./strict-schema.ts";
import { instructed, type Prompt } from "./wire.ts";

const LONGEST_PROBLEMS = 1000;
const LONGEST_ECHO = 4000;

type Checked<T> = { ok: true; value: T } | { ok: false; problems: string };

export function jsonSchemaOf(schema: ZodType): Schema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return json;
}

export async function structured<T>(ask: Ask, request: Request & { name: string; schema: ZodType<T> }): Promise<T> {
  const json = jsonSchemaOf(request.schema);
  // Providers take only an object at the root.
  if (json.type !== "object") {
    return (await structured(ask, { ...request, schema: z.object({ answer: request.schema }) })).answer;
  }

  let { messages } = request;
  for (let tries = 0; tries < 2; tries++) {
    const answer = await ask((endpoint) =>
      completion(endpoint, {
        maxTokens: request.maxTokens,
        ...promptFor(endpoint.quirks, messages, request.name, json),
      }),
    );
    if (!answer.text) continue;
    const checked = await check(answer, request.schema);
    if (checked.ok) return checked.value;
    messages = [...messages, ...repairOf(answer.text, checked.problems)];
  }
  throw new Failure({ kind: "badAnswer" });
}

function promptFor(quirks: Quirks, messages: PromptMessage[], name: string, schema: Schema): Prompt {
  // JSON mode is refused unless the word "JSON" is in the prompt.
  const told = (shown: Schema): PromptMessage[] =>
    instructed(messages, `Answer with one JSON object and nothing else. Its JSON Schema:\n${JSON.stringify(shown)}`);
  if (quirks.json === "none") return { messages: told(schema) };
  if (quirks.json === "json_object") return { messages: told(schema), format: { type: "json_object" } };

  const strict = strictSchema(schema);
  return {
    messages: quirks.schemaInPrompt ? told(strict ?? schema) : messages,
    format: {
      type: "json_schema",
      json_schema: {
        name: name.replace(/[^\w-]/g, "_").slice(0, 64),
        schema: strict ?? schema,
        strict: Boolean(strict),
      },
    },
  };
}

const repairOf = (answer: string, problems: string): PromptMessage[] => [
  { role: "assistant", text: clip(answer, LONGEST_ECHO) },
  {
    role: "user",
    text: `That answer cannot be used:\n${clip(problems, LONGEST_PROBLEMS)}\nSend the whole corrected JSON object and nothing else.`,
  },
];

async function check<T>({ text, truncated }: Completion, schema: ZodType<T>): Promise<Checked<T>> {
  const value = objectIn(text);
  if (value === undefined) {
    return { ok: false, problems: truncated ? "It was too long and got cut off. Be brief." : "It is not valid JSON." };
  }
  const first = await schema.safeParseAsync(value);
  const result = first.success ? first : await schema.safeParseAsync(withoutRefusedNulls(value, first.error.issues));
  return result.success ? { ok: true, value: result.data } : { ok: false, problems: z.prettifyError(result.error) };
}

/** The first JSON object, whatever prose or code fence is around it. */
function objectIn(text: string): unknown {
  const start = text.search(/\{\s*["}]/);
  return start < 0 ? undefined : parseJson(bracketed(text, start) ?? "");
}

/** Strict mode makes the model write null for a key that it would leave out. */
function withoutRefusedNulls(value: unknown, issues: z.core.$ZodIssue[], path: PropertyKey[] = []): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withoutRefusedNulls(item, issues, [...path, index]));
  if (!isRecord(value)) return value;
  const refused = (at: PropertyKey[]): boolean =>
    issues.some(
      ({ code, path }) =>
        (path.length === at.length || code === "invalid_union") && path.every((key, i) => key === at[i]),
    );
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key, field]) => field !== null || !refused([...path, key]))
      .map(([key, field]) => [key, withoutRefusedNulls(field, issues, [...path, key])]),
  );
}
