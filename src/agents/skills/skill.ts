import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { isRecord } from "../../core/json.ts";
import type { Source } from "../../core/source.ts";
import { fold } from "../../core/text.ts";
import type { Language } from "../../core/words/catalogue.ts";
import { wordsIn } from "../../core/words/index.ts";
import type { Tier } from "../../model/port.ts";
import { TIERS } from "../../model/port.ts";
import type { MarkdownFile, Problem } from "../front-matter.ts";
import { FileError, fieldsOf, foldedOr, lowerKeys, problemOf, sentences, wordList } from "../front-matter.ts";

export interface Skill {
  /** Also its command. */
  name: string;
  /** The name that its file gives it, which works as a command too. */
  alias?: string;
  description: Record<Language, string>;
  /** Folded phrases that start it when a message begins with one. */
  triggers: string[];
  /** The workflow that it is bound to. Without one, the chat agent follows `body`. */
  workflow?: string;
  /** Attached files go to its workflow as they are, and are not read into the prompt. */
  takesFiles: boolean;
  /** Its workflow reads what it needs itself, so no context is built and no session begun. */
  standsAlone: boolean;
  /** Left out of menus, and never proposed. */
  unlisted: boolean;
  tier?: Tier;
  /** The only tools that it may use. Unset, it has those of any chat turn. */
  tools?: string[];
  /** What it asks for first, unless the request has it. */
  inputs: string[];
  /** What a critic holds its result to: the criteria, or the path of a file of them. */
  rubric: string[];
  body: string;
  /** Where its references, scripts and assets are. */
  folder?: string;
  shipped?: boolean;
  /** The version that this is, if it was learned in a chat. Whatever is made with it is made from that. */
  learned?: Source;
}

/** The Agent Skills format's own rules. */
const NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const LONGEST = { description: 1024, compatibility: 500 };
const INLINE_SHELL = /(?:^|\s)!`[^`]+`|^\s*```!/;

/** The workflows that can run with no context. */
const STAND_ALONE = ["audit", "catchup", "digest", "distil", "learn", "overview", "reminder", "standup"];

const Fields = z.object({
  name: z.unknown().optional(),
  description: z.string().trim().min(1, "It is empty"),
  license: z.unknown().optional(),
  compatibility: z.unknown().optional(),
  metadata: z.unknown().optional(),
  /** Read by other programs as leave to use tools without asking. Here it grants nothing. */
  "allowed-tools": z.unknown().optional(),
});

const settingsFor = (workflows: string[]) =>
  z.object({
    workflow: foldedOr(z.enum(workflows).optional()),
    files: foldedOr(z.enum(["prompt", "workspace"]).optional()),
    context: foldedOr(z.enum(["chat", "none"]).optional()),
    listed: z.union([z.boolean(), z.stringbool()], "Give true or false").optional(),
    tier: foldedOr(z.enum(TIERS).optional()),
    triggers: wordList,
    tools: wordList.transform((names) => names.flatMap((name) => name.split(/\s+/))).optional(),
    inputs: sentences,
    rubric: sentences,
    "description-zh": z.string().optional(),
  });

export const commandNameOf = (name: string): string =>
  fold(name)
    .replaceAll(/[^\p{L}\p{N}_]+/gu, "-")
    .replaceAll(/^-|-$/g, "");

/** Other names that commands go by. */
export const ALIASES = new Map([
  ["start", "help"],
  ["notes", "note"],
  ["cancel", "stop"],
  ["distill", "distil"],
  ["reminders", "schedules"],
]);

const COMMANDS = new Set([...Object.keys(wordsIn("en", "/", "").commands), ...ALIASES.keys()]);
export const isBuiltInCommand = (name: string): boolean => COMMANDS.has(name);

/** Only a skill with no front matter or no description is refused. Whatever else is amiss is a warning. */
export function skillReader(workflows: string[]): (markdown: MarkdownFile, name: string) => Skill {
  const Settings = settingsFor(workflows);

  function settingsIn(markdown: MarkdownFile, metadata: unknown): z.infer<typeof Settings> {
    const warn = (path: string[], message: string): unknown =>
      markdown.warnings.push(markdown.at(["metadata", ...path], message));
    if (metadata != null && !isRecord(metadata)) warn([], "metadata must be lines of key: value, and is ignored.");
    const given = isRecord(metadata) ? lowerKeys(metadata) : {};
    for (const [key, value] of Object.entries(given)) {
      const meant = Object.keys(Settings.shape).find((own) => own !== key && distance(own, key) === 1);
      if (value === null) delete given[key];
      else if (meant) warn([key], `metadata.${key} is ignored. Did you mean ${meant}?`);
      else if (!(key in Settings.shape) && typeof value === "object")
        warn([key], `metadata.${key} is not plain text, as the format asks.`);
    }
    // Other programs use metadata too, and may mean something else by one of our keys.
    for (const issue of Settings.safeParse(given, { reportInput: true }).error?.issues ?? []) {
      const { line, message } = problemOf(markdown, issue, ["metadata"]);
      markdown.warnings.push({ line, message: `${message} It is ignored.` });
      delete given[String(issue.path[0])];
    }
    const settings = Settings.parse(given);
    for (const key of ["rubric", "tools"] as const)
      if (settings.workflow && settings[key]?.length)
        warn([key], `metadata.${key} is ignored: a workflow has its own tools and checks.`);
    if (settings.context === "none" && settings.workflow && !STAND_ALONE.includes(settings.workflow)) {
      warn(["context"], `metadata.context is ignored: ${settings.workflow} needs the chat's context.`);
      settings.context = "chat";
    }
    return settings;
  }

  return (markdown, name) => {
    if (!markdown.fields)
      throw new FileError([
        markdown.at([], "It has no front matter. Begin it with name and description between lines of ---."),
      ]);
    const fields = fieldsOf(markdown, Fields);
    const { workflow, files, context, listed, "description-zh": zh, ...rest } = settingsIn(markdown, fields.metadata);
    markdown.warnings.push(...departures(markdown, fields, name));
    return {
      ...rest,
      name,
      alias: typeof fields.name === "string" ? commandNameOf(fields.name) : undefined,
      description: { en: fields.description, zh: zh ?? fields.description },
      workflow,
      takesFiles: files === "workspace" && workflow !== undefined,
      standsAlone: context === "none" && workflow !== undefined,
      unlisted: listed === false,
      body: markdown.body,
    };
  };
}

/** Where a skill departs from the format, or asks for what is never done. */
function* departures(
  { at, body, bodyLine }: MarkdownFile,
  fields: z.infer<typeof Fields>,
  command: string,
): Iterable<Problem> {
  const name = String(fields.name ?? "");
  if (!name) yield at([], `The field name is missing. Its folder's name, ${command}, is used.`);
  else if (!NAME.test(name)) yield at(["name"], "A name is at most 64 lower-case letters, digits and single hyphens.");
  if (name && name !== command) yield at(["name"], `The name differs from its folder's. The command is /${command}.`);
  if (isBuiltInCommand(command))
    yield at(["name"], `/${command} is a built-in command. Rename the folder to give this skill one.`);
  for (const key of ["description", "compatibility"] as const) {
    const { length } = [...String(fields[key] ?? "")];
    if (length > LONGEST[key]) yield at([key], `The ${key} has ${length} characters, and may have ${LONGEST[key]}.`);
  }
  if (!body) yield { line: bodyLine, message: "It has no instructions." };
  const shell = body.split("\n").findIndex((line) => INLINE_SHELL.test(line));
  if (shell >= 0) yield { line: bodyLine + shell, message: "Inline shell is never run. The model sees it as text." };
}
