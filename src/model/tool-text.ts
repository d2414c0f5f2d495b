import { isRecord, parseJson } from "../core/json.ts";
import { bracketed } from "./json.ts";

/** How the chat templates of open models mark a call. */
const MARK =
  /<(?:tool_calls?|tool_use|function_calls?|invoke)\b|<function=|\[TOOL_(?:CALLS|REQUEST)]|<[|｜](?:python_tag|tool|DSML)/;
/** A code block, a code span, a mark, or what may be the start of JSON. */
const PARTS = new RegExp(
  `(?<fence>\`\`\`(?<language>\\w*)\\s*)(?<code>.*?)(?:\`\`\`|$)|\`[^\`\\n]*\`|(?<mark>${MARK.source})|(?<json>(?:\\[\\s*)?\\{\\s*(?:"|$))`,
  "gis",
);
/** Gives a call away even if the rest of it is cut off or malformed. */
const CALL_OPENING = /^[[\s]*\{\s*"(?:name|tool)"\s*:\s*"([\w.-]+)"\s*,\s*"(?:arguments|parameters|args)"\s*:\s*\{/;
/** Each is searched to the end of the text for its closing bracket. */
const MOST_UNCLOSED = 20;

const NAME_KEYS = ["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS = ["arguments", "parameters", "args", "input", "tool_input", "action_input"];

interface ToolText {
  /** Where it starts. */
  at: number;
  /** False while the rest of the text may still show it to be an honest answer. */
  certain: boolean;
}

/**
 * Finds a tool call that the model wrote as text. In a code block, where it may be an example that someone asked
 * for, it counts only if it names a tool in `offered`.
 */
export function findToolText(text: string, offered: readonly string[]): ToolText | undefined {
  let [checkedUpTo, unclosed] = [0, 0];
  for (const { index: at, groups = {} } of text.matchAll(PARTS)) {
    const { fence, language, code = "", mark, json } = groups;
    if (at < checkedUpTo) continue;
    if (mark || language?.startsWith("tool_")) return { at, certain: true };
    const mayBeCall = fence ? offered.length > 0 && /^([{[]|$)/.test(code) : json;
    if (!mayBeCall) continue;

    const start = at + (fence?.length ?? 0);
    const whole = unclosed < MOST_UNCLOSED ? bracketed(text, start) : undefined;
    const value = parseJson(whole ?? "");
    const name = value === undefined ? CALL_OPENING.exec(text.slice(start))?.[1] : calledName(value);
    if (name && (!fence || offered.includes(name))) return { at, certain: true };
    if (whole) checkedUpTo = start + whole.length;
    else if (!text.includes("```", start)) return { at, certain: false };
    else unclosed++;
  }
  return undefined;
}

/** The tool's name, if `value` is a call and nothing more. */
function calledName(value: unknown): string | undefined {
  if (Array.isArray(value)) return calledName(value[0]);
  if (!isRecord(value)) return undefined;
  const wrapped = value.tool_calls ?? value.tool_call ?? value.function_call ?? value.function;
  if (typeof wrapped === "object") return calledName(wrapped);

  const keys = Object.keys(value).filter((key) => key !== "id" && key !== "type");
  const name = value[keys.find((key) => NAME_KEYS.includes(key)) ?? ""];
  const given = value[keys.find((key) => ARGUMENT_KEYS.includes(key)) ?? ""];
  const hasArguments = isRecord(typeof given === "string" ? parseJson(given) : given);
  return keys.length === 2 && hasArguments && typeof name === "string" && /^[\w.-]+$/.test(name) ? name : undefined;
}
