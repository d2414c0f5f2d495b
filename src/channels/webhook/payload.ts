import { BadRequest, jsonOf, textOf } from "../../core/requests.ts";

/** What rules match and memory keeps: the body as it came, or a line for each of `fields` that it has. */
export function payloadOf(body: Buffer, type: string, fields?: string[]): string {
  const sent = textOf(body).trim();
  if (!sent) throw new BadRequest(400, "The body is empty.");
  // GitHub's default is JSON in a form field. curl calls anything a form.
  const inForm = /urlencoded/i.test(type) && sent.startsWith("payload=");
  const text = inForm ? (new URLSearchParams(sent).get("payload") ?? "") : sent;
  if (!fields && !/json/i.test(type)) return text;

  const json = jsonOf(text);
  const lines = (fields ?? []).flatMap((path) => {
    const value = path.split(".").reduce(step, json);
    return value == null ? [] : `${path}: ${typeof value === "string" ? indented(value) : JSON.stringify(value)}`;
  });
  // Many encoders write all but ASCII as \u escapes, which no keyword or search would find.
  return lines.length > 0 ? lines.join("\n") : text.replaceAll(/\\\\|\\u([\da-f]{4})/gi, unescaped);
}

const step = (value: unknown, key: string): unknown =>
  typeof value === "object" && value && Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;

/** So that a commit message cannot pass for another field. */
const indented = (text: string): string => text.replaceAll(/\r\n?|\n/g, "\n  ");

function unescaped(whole: string, hex = "0"): string {
  const code = Number.parseInt(hex, 16);
  return code > 0x7f ? String.fromCharCode(code) : whole;
}
