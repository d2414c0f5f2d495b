import { isMap, isNode, isScalar, Lexer, LineCounter, Parser, parseDocument, visit } from "yaml";
import { z } from "zod";
import { fold } from "./text.ts";

export interface Parsed {
  value?: unknown;
  /** What keeps it from being read. It quotes nothing, since the text may hold a key. */
  slip?: { line: number; message: string };
  /** The lines on which a `#word` after a value was taken for a remark, and may have been meant as text. */
  cutShort?: number[];
  /** Where a field stands, or else the nearest one above it. Letter case does not count. */
  lineOf(path: PropertyKey[]): number;
}

const DEEPEST = 100;

/** A key with a value on its line. In a list, `- telegram:42` is no key. */
const FIELD = /^(?:( *)([\w-]+) *(?::(?!\/\/)|：)|( *- +)([\w-]+): ) *(\S.*)$/s;
/** An item of a list that is text, and whose further lines may look like keys. */
const TEXT_ITEM = /^( *)- +(?![#&!?]|- |[\w-]+:(?:\s|$))\S/;
/** Not prose: a block, a remark, an anchor or alias, or a bracket or quote that never closes. */
const MEANT_AS_YAML = /^(?:[|>][+\d-]*(?:\s|$)|#(?:\s|$)|[&*][\w-]+(?:\s|$)|(?:\[[^\]]*|\{[^}]*|"[^"]*|'[^']*)$)/;

/**
 * YAML as people type it: with tabs, with no space after a key's colon, and with a value such as `Use when: …` or
 * `#launch` left unquoted. Lines keep their numbers.
 */
export function parseTyped(typed: string): Parsed {
  // What is copied from a web page comes with no-break spaces.
  const text = typed.replaceAll("\u00a0", " ");
  // Among spaces, nobody can tell how wide a tab is meant to be.
  const spaced = /^ +\S/m.test(text) ? text : text.replaceAll(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
  const lines = spaced.split(/\r\n?|\n/);
  const asTyped = parsed(lines.join("\n"));
  if (!asTyped.slip && !/: +#\S|^ *[\w-]+(:\S|：)/m.test(text)) return asTyped;

  /** Where what begins on a line ends, if it takes in all that is indented further than `indent`. */
  function endOf(at: number, indent: string): number {
    let end = at + 1;
    while (end < lines.length && !lines[end]?.slice(0, indent.length + 1).trim()) end++;
    return end;
  }

  for (let at = 0; at < lines.length; at++) {
    const itemIndent = TEXT_ITEM.exec(lines[at] ?? "")?.[1];
    if (itemIndent !== undefined) {
      at = endOf(at, itemIndent) - 1;
      continue;
    }
    const [, spaces, plainKey, dash, itemKey, value] = FIELD.exec(lines[at] ?? "") ?? [];
    if (!value) continue;
    const [indent, key] = [spaces ?? dash ?? "", plainKey ?? itemKey];
    const end = endOf(at, indent);
    const more = lines.slice(at + 1, end);
    const whole = [value, ...more]
      .map((line) => line.trim())
      .filter(Boolean)
      .join(" ");
    const isProse =
      !MEANT_AS_YAML.test(whole) && (/^[#*]/.test(value) || !isYaml([`key: ${value}`, ...more].join("\n")));
    lines[at] = `${indent}${key}: ${isProse ? JSON.stringify(whole) : value}`;
    if (isProse) lines.fill("", at + 1, end);
    if (!/^[#&]/.test(value)) at = end - 1;
  }
  return parsed(lines.join("\n"));
}

/** The line on which it is. Building such a document overflows the stack, and that can abort the whole process. */
function tooDeepAt(text: string): number | undefined {
  let line = 0;
  const parser = new Parser(() => line++);
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > DEEPEST) return line + 1;
  }
  return undefined;
}

const isYaml = (text: string): boolean =>
  !tooDeepAt(text) && parseDocument(text, { prettyErrors: false }).errors.length === 0;

function parsed(text: string): Parsed {
  const line = tooDeepAt(text);
  if (line) return { lineOf: () => line, slip: { line, message: `It is nested more than ${DEEPEST} deep` } };
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => lineCounter.linePos(Math.min(offset, text.trimEnd().length)).line;
  function lineOf(path: PropertyKey[]): number {
    let [node, line]: [unknown, number] = [document.contents, 1];
    for (const name of path) {
      const pair =
        isMap(node) && node.items.find(({ key }) => isScalar(key) && fold(`${key.value}`) === fold(String(name)));
      if (!pair || !isNode(pair.key)) break;
      [node, line] = [pair.value, lineAt(pair.key.range?.[0] ?? 0)];
    }
    return line;
  }
  const [error] = document.errors;
  if (error) return { lineOf, slip: { line: lineAt(error.pos[0]), message: error.message.replace(/: .*/s, "") } };
  const cutShort: number[] = [];
  visit(document, {
    Scalar(_, { type, comment, range }) {
      if (type === "PLAIN" && /^[^\s#]/.test(comment ?? "")) cutShort.push(lineAt(range?.[1] ?? 0));
    },
  });
  try {
    return { lineOf, cutShort, value: document.toJS() };
  } catch {
    return { lineOf, slip: { line: 1, message: "An alias leads nowhere, or repeats too often" } };
  }
}

/** A number, also if it was put in quotes. Coercion would take a blank for 0 as well. */
export const quotable = (number: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === "string" && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value), number);
