import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { SHIPPED } from "../core/package.ts";
import { fold } from "../core/text.ts";
import { BUILT_IN_TOOLS } from "../tools/built-in.ts";
import type { Kind, Loaded } from "./library-files.ts";
import { fileReader, filesUnder, hasSkillFile, skillFileIn, skillFilesIn } from "./library-files.ts";
import { isRubricFile } from "./skills/resources.ts";

/** One file, as `samovar check` reports it. */
export interface Checked {
  kind: Kind;
  name: string;
  loaded: boolean;
  /** Each is `path:line: what is wrong`. */
  problems: string[];
}

const LINKED = /]\((?:\.\/)?((?:references|scripts|assets)\/[^)\s#]+)/g;

/** Reads a data folder, a folder of skills or one skill's folder, with the checks that are too slow for loading. */
export function checkFolder(folder: string, workflows: string[]): Checked[] {
  const read = fileReader(workflows);
  const laidOut = hasSkillFile(folder) ? [skillFileIn(resolve(folder))] : filesUnder(folder);
  const files = laidOut.length > 0 ? laidOut : skillFilesIn(folder).filter(({ path }) => existsSync(path));
  const readings = files.map((file) => read(file));
  const skills = [...readings, ...filesUnder(SHIPPED)].flatMap(({ kind, name }) => (kind === "skill" ? name : []));

  return readings.map((reading) => {
    const { kind, name, path, item, text = "" } = reading;
    const first = readings.find((other) => other.kind === kind && other.name === name && other.item);
    const shadowed = item !== undefined && first !== reading;
    const lineWith = (words: string): number =>
      Math.max(
        0,
        fold(text)
          .split("\n")
          .findIndex((line) => line.includes(fold(words))),
      ) + 1;
    const problems = [
      ...reading.problems,
      ...(shadowed ? [{ line: 1, message: `${first?.path} has the same name, and is used in its place.` }] : []),
      ...[...deadEnds(reading, skills)].map(([words, message]) => ({ line: lineWith(words), message })),
    ];
    return {
      kind,
      name,
      loaded: item !== undefined && !shadowed,
      problems: problems.map(({ line, message }) => `${path}:${line}: ${message}`),
    };
  });
}

/** What a file names that is not there: the words that name it, and the message. */
function* deadEnds(reading: Loaded, skills: string[]): Iterable<[string, string]> {
  if (!reading.item) return;
  if (reading.kind === "skill") {
    const { body, rubric, folder = "" } = reading.item;
    const paths = new Set([...[...body.matchAll(LINKED)].map(([, path = ""]) => path), ...rubric.filter(isRubricFile)]);
    for (const path of paths)
      if (!existsSync(join(folder, path))) yield [path, `There is no file ${path} in its folder.`];
  }
  const tools = reading.kind === "skill" || reading.kind === "specialist" ? (reading.item.tools ?? []) : [];
  for (const tool of tools) {
    const mayBeMcp = reading.kind === "skill" && tool.includes("__");
    if (!mayBeMcp && !BUILT_IN_TOOLS.includes(tool))
      yield [tool, `There is no tool ${tool}. The built-in ones are ${BUILT_IN_TOOLS.join(", ")}.`];
  }
  const named =
    reading.kind === "rule" ? [reading.item.skill] : reading.kind === "specialist" ? reading.item.skills : [];
  for (const skill of named) if (skill && !skills.includes(skill)) yield [skill, `There is no skill ${skill}.`];
}
