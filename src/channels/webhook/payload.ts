import { BadRequest, jsonOf } from "../../core/requests.ts";

/** What rules match and memory keeps: the body as it came, or a line for each of `fields` that it has. */
export function payloadOf(body: Buffer, type: string, fields?: string[]): string {
  // One stray byte in a log must not cost the whole delivery.
  const sent = body.toString().trim();
  // GitHub's default is JSON in a form field. curl calls anything a form.
  const inForm = /urlencoded/i.test(type) && sent.startsWith("payload=");
  const text = inForm ? (new URLSearchParams(sent).get("payload") ?? "") : sent;
  if (!text) throw new BadRequest(400, "The body is empty.");
  if (text.includes("\0")) throw new BadRequest(400, "The body is not UTF-8 text.");
  if (!fields && !/[/+]json\b/i.test(type)) return text;

  jsonOf(text);
  const lines = fields ? linesOf(text, fields) : [];
  // Many encoders write all but ASCII as \u escapes, which no keyword or search would find.
  return lines.length > 0 ? lines.join("\n") : text.replaceAll(/\\\\|\\u([\da-f]{4})/gi, unescaped);
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

function linesOf(json: string, fields: string[]): string[] {
  // As a number, a long id would lose its last digits.
  const exact = json.replaceAll(STRING_OR_NUMBER, (one) => (one.length > 15 && one[0] !== '"' ? `"${one}"` : one));
  const whole = JSON.parse(exact);
  return fields.flatMap((path) => {
    const value = path.split(".").reduce(step, whole);
    return value == null ? [] : `${path}: ${typeof value === "string" ? indented(value) : JSON.stringify(value)}`;
  });
}

const step = (value: unknown, key: string): unknown =>
  typeof value === "object" && value && Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;

/** So that a commit message cannot pass for another field. */
const indented = (text: string): string => text.replaceAll(/\r\n?|\n/g, "\n  ");

function unescaped(whole: string, hex = "0"): string {
  const code = Number.parseInt(hex, 16);
  return code > 0x7f ? String.fromCharCode(code) : whole;
}
