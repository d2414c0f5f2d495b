import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { fold } from "../core/text.ts";
import type { MarkdownFile, Problem } from "./front-matter.ts";
import { FileError, takeApart } from "./front-matter.ts";
import type { Persona, Specialist } from "./personas.ts";
import { readPersona, readSpecialist } from "./personas.ts";
import type { Rule } from "./rule-file.ts";
import { readRule } from "./rule-file.ts";
import type { Skill } from "./skills/skill.ts";
import { commandNameOf, skillReader } from "./skills/skill.ts";

const LARGEST_FILE = 256 * 1024;

export const FOLDERS = { skill: "skills", persona: "personas", specialist: "personas/specialists", rule: "rules" };
export type Kind = keyof typeof FOLDERS;

interface Items {
  skill: Skill;
  persona: Persona;
  specialist: Specialist;
  rule: Rule;
}

/** Where a skill, persona or rule is written down. */
export interface LibraryFile {
  kind: Kind;
  name: string;
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
}

/** What a file gave. It has no `item` if it could not be loaded. */
export type Loaded = LibraryFile & { text?: string; problems: Problem[] } & {
    [K in Kind]: { kind: K; item?: Items[K] };
  }[Kind];

const statOf = (path: string) => {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
};

/** What cannot be listed is empty. Hidden files, and those that archivers leave, do not count. */
function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !/^(\.|__MACOSX$)/.test(name))
      .sort();
  } catch {
    return [];
  }
}

function fileAt(kind: Kind, name: string, path: string): LibraryFile {
  const stats = statOf(path);
  return { kind, name, path, stamp: [stats?.ino, stats?.size, stats?.ctimeMs].join() };
}

export const hasSkillFile = (folder: string): boolean => entriesOf(folder).some((name) => fold(name) === "skill.md");

export const skillFileIn = (folder: string): LibraryFile =>
  fileAt(
    "skill",
    commandNameOf(basename(folder)),
    join(folder, entriesOf(folder).find((name) => fold(name) === "skill.md") ?? "SKILL.md"),
  );

export const skillFilesIn = (folder: string): LibraryFile[] =>
  entriesOf(folder).flatMap((name) =>
    statOf(join(folder, name))?.isDirectory() ? skillFileIn(join(folder, name)) : [],
  );

/** The skills, personas and rules below a folder. It reads none of them. */
export const filesUnder = (root: string): LibraryFile[] => [
  ...skillFilesIn(join(root, FOLDERS.skill)),
  ...(["persona", "specialist", "rule"] as const).flatMap((kind) =>
    entriesOf(join(root, FOLDERS[kind]))
      .filter((name) => /(?<!^readme)\.md$/i.test(name))
      .map((name) =>
        fileAt(kind, fold(name).slice(0, -3).trim().replaceAll(/\s+/g, "-"), join(root, FOLDERS[kind], name)),
      ),
  ),
];

function textOf(path: string): string {
  const refuse = (message: string): FileError => new FileError([{ line: 1, message }]);
  const stats = statOf(path);
  if (!stats?.isFile()) throw refuse("There is no such file.");
  if (stats.size > LARGEST_FILE) throw refuse(`It is larger than ${LARGEST_FILE / 1024} KiB.`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw refuse("It is not UTF-8 text. Save it as UTF-8.");
  return new TextDecoder().decode(bytes).replaceAll(/\r\n?/g, "\n");
}

/** Reads a file, or `given` in its place. Whatever is wrong is among the problems, and nothing is thrown. */
export function fileReader(workflows: string[]): (file: LibraryFile, given?: string) => Loaded {
  const readSkill = skillReader(workflows);
  const readers = {
    skill: (markdown: MarkdownFile, name: string, path: string): Skill => ({
      ...readSkill(markdown, name),
      folder: dirname(path),
    }),
    persona: readPersona,
    specialist: readSpecialist,
    rule: readRule,
  };
  return (file, given) => {
    try {
      const text = given ?? textOf(file.path);
      const markdown = takeApart(text);
      const item = readers[file.kind](markdown, file.name, file.path);
      return { ...file, text, item, problems: markdown.warnings.sort((one, other) => one.line - other.line) } as Loaded;
    } catch (error) {
      const problems = error instanceof FileError ? error.problems : [{ line: 1, message: messageOf(error) }];
      return { ...file, problems };
    }
  };
}
