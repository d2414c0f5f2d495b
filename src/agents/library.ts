import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { messageOf, SetupError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { SHIPPED } from "../core/package.ts";
import { fold } from "../core/text.ts";
import type { Language } from "../core/words/catalogue.ts";
import type { Tier } from "../model/port.ts";
import { readFrontMatter } from "./front-matter.ts";
import type { Persona, Specialist } from "./personas.ts";
import { readPersona, readSpecialist, wordList } from "./personas.ts";
import type { Rule } from "./rule-file.ts";
import { readRule } from "./rule-file.ts";

export interface Skill {
  /** Also its command. */
  name: string;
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
  /** For its scheduled runs. */
  tier?: Tier;
  body: string;
}

/** The Markdown that the bot runs on. */
export interface Library {
  /** The bot's own voice. */
  self: Persona;
  /** Those who can sit at a roundtable, a team's own first. */
  personas: Persona[];
  specialists: Specialist[];
  rules: Rule[];
  skills: Skill[];
  /** Writes a file under the data folder, or with no text deletes it, and reads the library again. False if there was nothing to delete. */
  save(path: string, text: string | undefined): boolean;
}

const SkillFields = z.object({
  description: z.string(),
  metadata: z
    .object({
      workflow: z.string().optional(),
      files: z.enum(["prompt", "workspace"]).optional(),
      context: z.enum(["chat", "none"]).optional(),
      listed: z.union([z.boolean(), z.stringbool()]).optional(),
      tier: z.enum(["fast", "default", "strong"]).optional(),
      triggers: wordList,
      "description-zh": z.string().optional(),
    })
    .prefault({}),
});

/** A file in the data folder replaces the shipped one of its name. One that cannot be read is reported and skipped. */
export function loadLibrary(home: string, workflows: string[], log: Log): Library {
  function collect<T>(folder: string, read: (path: string, name: string) => T | undefined): Map<string, T> {
    const found = new Map<string, T>();
    for (const root of [join(home, folder), join(SHIPPED, folder)].filter(existsSync)) {
      for (const entry of readdirSync(root).sort()) {
        const name = fold(entry).replace(/\.md$/, "").trim().replaceAll(/\s+/g, "-");
        try {
          const item = found.has(name) || name.startsWith(".") ? undefined : read(join(root, entry), name);
          if (item) found.set(name, item);
        } catch (error) {
          log.warn({ file: join(root, entry), problem: messageOf(error) }, "A file was skipped");
        }
      }
    }
    return found;
  }

  function read(): Omit<Library, "save"> {
    const personas = collect("personas", readPersona);
    const self = personas.get("samovar");
    if (!self) throw new SetupError(`personas/samovar.md is missing from ${SHIPPED}. Install Samovar again.`);
    personas.delete("samovar");
    const specialists = collect("personas/specialists", readSpecialist);
    const skills = collect("skills", (folder, name) => readSkill(folder, name, workflows));
    return {
      self,
      personas: [...personas.values()],
      specialists: [...specialists.values()],
      skills: [...skills.values()],
      rules: [...collect("rules", readRule).values()],
    };
  }

  const library: Library = {
    ...read(),
    save(path, text) {
      const file = join(home, path);
      if (text === undefined && !existsSync(file)) return false;
      mkdirSync(dirname(file), { recursive: true });
      if (text === undefined) rmSync(file);
      else writeFileSync(file, text);
      Object.assign(library, read());
      return true;
    },
  };
  return library;
}

function readSkill(folder: string, name: string, workflows: string[]): Skill | undefined {
  const found = statSync(folder).isDirectory() && readdirSync(folder).find((entry) => fold(entry) === "skill.md");
  if (!found) return undefined;
  const file = join(folder, found);
  const { fields, body } = readFrontMatter(file, SkillFields);
  const {
    workflow,
    triggers,
    files,
    context,
    listed,
    tier,
    "description-zh": zh = fields.description,
  } = fields.metadata;
  if (workflow && !workflows.includes(workflow))
    throw new Error(`There is no workflow "${workflow}", only ${workflows.join(", ")}.`);

  return {
    name,
    description: { en: fields.description, zh },
    triggers,
    takesFiles: files === "workspace",
    standsAlone: context === "none" && workflow !== undefined,
    unlisted: listed === false,
    tier,
    workflow,
    body,
  };
}
