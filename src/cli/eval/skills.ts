import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileReader, type LibraryFile, skillFileIn } from "../../agents/library-files.ts";
import { textOfVersion } from "../../agents/skills/finding.ts";
import { commandNameOf } from "../../agents/skills/skill.ts";
import { SetupError } from "../../core/errors.ts";
import { historyOf } from "../../memory/learning/versions.ts";
import { audienceAsLastKnown, OPERATOR } from "../../people/audience.ts";
import type { Script } from "../replay/script.ts";
import type { Doubles } from "../replay/sealed.ts";
import type { Beside } from "../runs/beside.ts";
import { plain } from "../runs/ids.ts";
import { SKILL_WORKFLOWS } from "../workflows.ts";

/** One `--skill`. */
export interface SkillChoice {
  label: string;
  name: string;
  /** Undefined for the version in use. Versions are numbered as `/skill history` does in the script's chat. */
  textFor(script: Script): Promise<Doubles["skill"]>;
}

/** Reads `NAME`, `NAME@2`, or the path of a `SKILL.md` or of its folder. */
export function skillChoice({ db }: Beside, typed: string): SkillChoice {
  const label = typed.trim();
  const [, word, number] = /^\/?([^/\\@.]+?)\s*(?:@\s*v?(\d+))?$/.exec(plain(label)) ?? [];
  if (!word) return inFile(label);
  const name = commandNameOf(word);
  if (!number) return { label: name, name, textFor: async () => undefined };
  return {
    label: `${name}@${number}`,
    name,
    async textFor({ chat }) {
      const history = await historyOf(db, chat ? await audienceAsLastKnown(db, chat) : OPERATOR, name);
      const text = textOfVersion(name, history, Number(number));
      if (!text || Number(number) > history.length)
        throw new SetupError(`${name} has no version ${number}. /skill history ${name} lists its versions in a chat.`);
      load({ kind: "skill", name, path: label, stamp: "" }, text);
      return { name, text };
    },
  };
}

function inFile(label: string): SkillChoice {
  const path = resolve(label);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new SetupError(`There is no file ${label}. Give --skill as NAME, NAME@2 or the path of a SKILL.md.`);
  const file = stats.isDirectory() ? skillFileIn(path) : { ...skillFileIn(dirname(path)), path };
  const { text, alias } = load(file);
  // A copy under any other file name lies among strangers, and borrows the installed skill's files.
  const folder = /skill\.md$/i.test(file.path) && alias === file.name ? dirname(file.path) : undefined;
  const name = alias || file.name;
  return { label, name, textFor: async () => ({ name, text, folder }) };
}

function load(file: LibraryFile, given?: string): { text: string; alias?: string } {
  const reading = fileReader(SKILL_WORKFLOWS)(file, given);
  if (reading.kind === "skill" && reading.item && reading.text)
    return { text: reading.text, alias: reading.item.alias };
  throw new SetupError(`${file.path} is no skill. ${reading.problems.map(({ message }) => message).join(" ")}`);
}
