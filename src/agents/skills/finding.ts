import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SHIPPED } from "../../core/package.ts";
import { PLAIN_CHAT } from "../../memory/learning/lessons.ts";
import { historyOf, isOfAFile, learnedVersions, type Version } from "../../memory/learning/versions.ts";
import type { Audience } from "../../people/audience.ts";
import type { Db } from "../../store/db.ts";
import type { Library } from "../library.ts";
import type { Skill } from "./skill.ts";
import { commandNameOf, isBuiltInCommand } from "./skill.ts";

/** A function is called only if some chat has learned a skill, since finding an audience may ask the platform. */
type Listeners = Audience | (() => Promise<Audience>);

/** The skills of a chat: the files, and over them whatever it may hear of what was learned. */
export async function skillsFor(library: Library, db: Db, audience: Listeners): Promise<Skill[]> {
  const versions = await learnedVersions(db, typeof audience === "function" ? audience : async () => audience);
  const learned = versions.flatMap(({ id, scope, skill: name, text }) => {
    const skill = library.skillOf(name, text);
    return skill ? { ...skill, learned: { id, scope } } : [];
  });
  return [...learned, ...library.skills.filter(({ name }) => !learned.some((one) => one.name === name))];
}

/** By its command, however that is spelt, or else by the name in its file. */
export function skillCalled(skills: Skill[], typed: string): Skill | undefined {
  // Telegram's menus have no hyphens.
  const plain = (name = ""): string => name.replaceAll("_", "-");
  const wanted = plain(commandNameOf(typed));
  return (
    skills.find(({ name }) => plain(name) === wanted) ?? skills.find(({ alias }) => alias && plain(alias) === wanted)
  );
}

export const findSkill = async (
  library: Library,
  db: Db,
  audience: Listeners,
  typed: string,
): Promise<Skill | undefined> => skillCalled(await skillsFor(library, db, audience), typed);

/** The `SKILL.md` that Samovar comes with under a name, or "". */
function shippedText(name: string): string {
  const file = join(SHIPPED, "skills", commandNameOf(name), "SKILL.md");
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** Version 0 is what there was before the first: the shipped skill, or none. One without text went back to the file. */
export const textOfVersion = (name: string, history: Version[], number: number): string =>
  history[number - 1]?.text ?? history.slice(0, number).findLast(isOfAFile)?.text ?? shippedText(name);

export async function textInUse(
  library: Library,
  db: Db,
  audience: Audience,
  { name, learned }: Skill,
): Promise<string> {
  const version = learned && (await historyOf(db, audience, name)).at(-1);
  return version?.text ?? library.fileOf(name)?.text ?? shippedText(name);
}

/** No learned skill may take such a name. */
export const isReserved = (name: string): boolean => isBuiltInCommand(name) || name === PLAIN_CHAT;
