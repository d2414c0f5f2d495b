import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { messageOf, SetupError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { fold } from "../core/text.ts";
import type { Language } from "../core/words/catalogue.ts";
import { readFrontMatter } from "./front-matter.ts";

const SHIPPED = fileURLToPath(new URL("../..", import.meta.url));

export interface Persona {
  name: string;
  body: string;
}

export interface Skill {
  /** Also its command. */
  name: string;
  description: Record<Language, string>;
  /** Folded phrases that start it when a message begins with one. */
  triggers: string[];
  /** The workflow that it is bound to. Without one, the chat agent follows `body`. */
  workflow?: string;
  body: string;
}

/** The Markdown that the bot runs on. */
export interface Library {
  /** The bot's own voice. */
  self: Persona;
  /** Those who can sit at a roundtable, a team's own first. */
  personas: Persona[];
  skills: Skill[];
}

const PersonaFields = z.object({ name: z.string().optional() });

const SkillFields = z.object({
  description: z.string(),
  metadata: z
    .object({
      workflow: z.string().optional(),
      triggers: z.union([z.string().transform((list) => list.split(/[,，]/)), z.array(z.string())]).default([]),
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

  const personas = collect("personas", readPersona);
  const self = personas.get("samovar");
  if (!self) throw new SetupError(`personas/samovar.md is missing from ${SHIPPED}. Install Samovar again.`);
  personas.delete("samovar");
  const skills = collect("skills", (folder, name) => readSkill(folder, name, workflows));
  return { self, personas: [...personas.values()], skills: [...skills.values()] };
}

function readPersona(path: string, fileName: string): Persona | undefined {
  if (!/\.md$/i.test(path)) return undefined;
  const { fields, body } = readFrontMatter(path, PersonaFields);
  if (!body) throw new Error("It has no text.");
  return { name: fields.name ?? fileName.replace(/^./, (first) => first.toUpperCase()), body };
}

function readSkill(folder: string, name: string, workflows: string[]): Skill | undefined {
  const found = statSync(folder).isDirectory() && readdirSync(folder).find((entry) => fold(entry) === "skill.md");
  if (!found) return undefined;
  const file = join(folder, found);
  const { fields, body } = readFrontMatter(file, SkillFields);
  const { workflow, triggers, "description-zh": zh = fields.description } = fields.metadata;
  if (workflow && !workflows.includes(workflow))
    throw new Error(`There is no workflow "${workflow}", only ${workflows.join(", ")}.`);
  const phrases = triggers.map((trigger) => fold(trigger).trim()).filter(Boolean);
  return { name, description: { en: fields.description, zh }, triggers: phrases, workflow, body };
}
