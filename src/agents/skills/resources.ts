import { statSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { MIB } from "../../core/bytes.ts";
import { SECOND } from "../../core/clock.ts";
import { fold } from "../../core/text.ts";
import { promptText } from "../../model/prompt.ts";
import type { Tool } from "../../tools/tool.ts";
import { HARMLESS, ToolError, tool } from "../../tools/tool.ts";
import { isText } from "../../tools/workspace/files.ts";
import { inMib } from "../../tools/workspace/limits.ts";
import { pageOf } from "../../tools/workspace/tools.ts";
import type { Workspace } from "../../tools/workspace/workspace.ts";
import { itemsIn } from "../front-matter.ts";
import type { Services } from "../services.ts";
import { findSkill } from "./finding.ts";
import type { Skill } from "./skill.ts";

const MOST_FILES = 500;
const MOST_NAMED = 30;
const LARGEST_FILE = 8 * MIB;
const CODEMAP = /(^|\/)codemap\.md$/i;

export const isRubricFile = (criterion: string): boolean => /^[^\s:]+\.(md|txt)$/i.test(criterion);

/** The paths of a skill's plain files, other than its `SKILL.md`. A symlink could lead to anything, and is left out. */
async function resourcesOf({ folder }: Pick<Skill, "folder">, below = ""): Promise<string[]> {
  const entries = folder ? await readdir(join(folder, below), { withFileTypes: true }).catch(() => []) : [];
  const paths: string[] = [];
  for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
    const path = below + entry.name;
    if (entry.name.startsWith(".") || fold(path) === "skill.md" || paths.length >= MOST_FILES) continue;
    if (entry.isDirectory()) paths.push(...(await resourcesOf({ folder }, `${path}/`)));
    else if (entry.isFile()) paths.push(path);
  }
  return paths.slice(0, MOST_FILES);
}

async function bytesOf(skill: Skill, wanted: string): Promise<Buffer> {
  const paths = await resourcesOf(skill);
  const normal = fold(wanted.replace(/^\.\//, ""));
  const path = paths.find((one) => fold(one) === normal);
  if (!path || !skill.folder) throw new ToolError(`The skill has no such file. It has: ${paths.join(", ") || "none"}.`);
  if (statSync(join(skill.folder, path)).size > LARGEST_FILE)
    throw new ToolError(`${path} is larger than ${inMib(LARGEST_FILE)}.`);
  return readFile(join(skill.folder, path));
}

async function textOf(skill: Skill, path: string): Promise<string> {
  const bytes = await bytesOf(skill, path);
  if (!isText(bytes)) throw new ToolError(`${path} is not text.`);
  return new TextDecoder().decode(bytes);
}

export const READ_SKILL = "read_skill";

export const readSkillTool = ({ db, library }: Services): Tool =>
  tool({
    name: READ_SKILL,
    description: "Read one of a skill's own files.",
    input: z.object({ skill: z.string(), path: z.string(), page: z.number().optional() }),
    timeoutMs: 30 * SECOND,
    nature: () => HARMLESS,
    async run({ skill: name, path, page = 1 }, { audience }) {
      const skill = await findSkill(library, db, audience, name);
      if (!skill) throw new ToolError("There is no such skill.");
      return { text: pageOf(path, await textOf(skill, path), page), installed: true };
    },
  });

/** What a run needs in order to follow a skill. */
export interface Unpacked {
  instructions: string;
  rubric: string[];
  hasFiles: boolean;
}

/** Names a skill's files beside its text. Scripts run only in the sandbox, so a skill that has any is copied to the workspace. */
export async function unpack(skill: Skill, input: string, workspace: Workspace): Promise<Unpacked> {
  const paths = await resourcesOf(skill);
  const isCopied = paths.some((path) => !/\.(md|txt)$/i.test(path));
  for (const path of isCopied ? paths : []) {
    // One that is too large is missed by the script that needs it, which is where the model hears of it.
    await bytesOf(skill, path)
      .then((bytes) => workspace.write(path, bytes))
      .catch((error) => {
        if (!(error instanceof ToolError)) throw error;
      });
  }
  const map = paths.find((path) => CODEMAP.test(path));
  const named = paths.slice(0, MOST_NAMED).join(", ") + (paths.length > MOST_NAMED ? ", …" : "");
  const instructions = promptText(
    skill.body.replaceAll("$ARGUMENTS", () => input),
    paths.length > 0 &&
      `This skill, ${skill.name}, has files. Read one with ${READ_SKILL} only when you need it. ${map ? `${map} says when to read which.` : `They are: ${named}`}`,
    isCopied && "They are in your workspace too. Run a script through its interpreter, such as node, sh or python3.",
  );
  const rubric = [];
  for (const criterion of skill.rubric)
    rubric.push(
      ...(isRubricFile(criterion) ? await textOf(skill, criterion).then(itemsIn, () => [criterion]) : [criterion]),
    );
  return { instructions, rubric, hasFiles: paths.length > 0 };
}
