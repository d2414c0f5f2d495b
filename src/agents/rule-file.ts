import { createRequire } from "node:module";
import { posix } from "node:path";
import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import type { Happening } from "../core/happening.ts";
import { HAPPENINGS } from "../core/happening.ts";
import { isAmong, localPart } from "../core/ids.ts";
import { fold, hasPhrase } from "../core/text.ts";
import type { MarkdownFile } from "./front-matter.ts";
import { FileError, fieldsOf, wordList } from "./front-matter.ts";

/** Start-up needs neither library, and matching may not wait for an import. */
const load = createRequire(import.meta.url);

const word = z.coerce.string().transform((typed) => fold(typed).trim());
const ACTIONS = ["run", "context", "notify", "block", "ask"] as const;
/** The events that each action makes sense for. The rest go with anything but a tool call. */
const ONLY_ON: Partial<Record<(typeof ACTIONS)[number], string>> = { context: "message", block: "tool", ask: "tool" };

export const RuleFields = z
  .strictObject({
    name: z.string().nullish(),
    description: z.string().nullish(),
    on: word.pipe(z.enum(HAPPENINGS)),
    chat: wordList,
    from: wordList,
    path: z.string().trim().nullish(),
    keyword: z.preprocess((value) => (typeof value === "number" ? `${value}` : value), wordList),
    pattern: z.string().max(500).nullish(),
    do: word.pipe(z.enum(ACTIONS)),
    skill: word.nullish(),
    to: z.coerce.string().trim().nullish(),
  })
  .superRefine(({ on, chat, from, path, keyword, pattern, do: action, skill }, problems) => {
    if (chat.length + from.length + keyword.length === 0 && !path && !pattern)
      problems.addIssue("A rule needs a match: chat, from, path, keyword or pattern");
    if (action === "run" && !skill) problems.addIssue("do: run needs a skill");
    if (path && on !== "file" && on !== "tool") problems.addIssue("path goes only with on: file or on: tool");
    if (from.length > 0 && on !== "webhook" && on !== "mail")
      problems.addIssue("from goes only with on: webhook or on: mail");
    const needed = ONLY_ON[action];
    if (needed ? on !== needed : on === "tool")
      problems.addIssue(
        needed ? `do: ${action} goes only with on: ${needed}` : "on: tool goes only with do: block or do: ask",
      );
  });

export type Matched = Pick<Happening, "kind" | "chat" | "text" | "path"> & { person?: string };

export interface Rule extends Omit<z.infer<typeof RuleFields>, "name"> {
  name: string;
  /** What to say, to add to the prompt, or to hand to the skill. */
  body: string;
  /** Every match that the rule names must hold. `title` is that of the happening's chat. */
  matches(what: Matched, title: string): boolean;
}

export function ruleOf(name: string, fields: z.infer<typeof RuleFields>, body: string): Rule {
  const { on, chat, from, path, keyword, pattern } = fields;
  // RE2 takes linear time, whatever the pattern and the text.
  const re2: typeof import("re2js") | undefined = pattern ? load("re2js") : undefined;
  const compiled = pattern && re2?.RE2JS.compile(pattern, re2.RE2JS.CASE_INSENSITIVE);
  return {
    ...fields,
    name,
    body,
    matches: (what, title) =>
      what.kind === on &&
      (chat.length === 0 || chat.some((one) => one === fold(what.chat) || one.replace(/^#/, "") === fold(title))) &&
      (from.length === 0 || isAmong(localPart(what.person ?? ""), from)) &&
      (keyword.length === 0 || keyword.some((one) => hasPhrase(fold(what.text), one))) &&
      (!compiled || compiled.matcher(what.text).find()) &&
      (!path || (what.path !== undefined && isMatch(what.path, path))),
  };
}

function isMatch(path: string, glob: string): boolean {
  const picomatch: typeof import("picomatch") = load("picomatch");
  return picomatch.isMatch(posix.normalize(path), glob, { dot: true, nocase: true, basename: !glob.includes("/") });
}

export function readRule(markdown: MarkdownFile, name: string): Rule {
  const fields = fieldsOf(markdown, RuleFields);
  try {
    return ruleOf(name, fields, markdown.body);
  } catch (error) {
    throw new FileError([markdown.at(["pattern"], `pattern: ${messageOf(error)}.`)]);
  }
}
