import { hash } from "node:crypto";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Far more than any real document has, and far less than overflows the stack of code that walks one. */
export const DEEPEST_JSON = 200;

const isShallow = (value: unknown, levels = DEEPEST_JSON): boolean =>
  typeof value !== "object" ||
  value === null ||
  (levels > 0 && Object.values(value).every((part) => isShallow(part, levels - 1)));

/** Undefined if `text` is not JSON, or is nested too deeply. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isShallow(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The buttons that have been sent carry it in their ids, so it may never change. */
export const digestOf = (value: unknown): string => hash("sha256", JSON.stringify(value), "base64url").slice(0, 16);
