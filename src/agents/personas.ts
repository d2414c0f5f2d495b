import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { fold } from "../core/text.ts";
import type { Words } from "../core/words/index.ts";
import { inChinese } from "../core/words/shipped.ts";
import type { Tier } from "../model/port.ts";
import { TIERS } from "../model/port.ts";
import type { MarkdownFile } from "./front-matter.ts";
import { FileError, fieldsOf, foldedOr, sentences, wordList } from "./front-matter.ts";

export interface Persona {
  /** Its file's name, by which people call it. */
  id: string;
  name: string;
  description: string;
  body: string;
  tier: Tier;
  /** A model of its own, as the settings would name it. */
  model?: string;
}

export const GATES = ["tests", "placeholders", "sources"] as const;

/** A maker of artifacts, or with `reviews` a judge of them. */
export interface Specialist extends Persona {
  teams: string[];
  reviews: boolean;
  inputs: string[];
  outputs: string[];
  tools: string[];
  skills: string[];
  gates: (typeof GATES)[number][];
  testCommand: string;
  never: string[];
}

const PersonaFields = z.object({
  name: z.string().nullish(),
  description: z.string().nullish(),
  tier: foldedOr(z.enum(TIERS).nullish()),
  model: z.string().trim().nullish(),
  provider: z.string().trim().nullish(),
});

const SpecialistFields = PersonaFields.extend({
  team: wordList,
  role: foldedOr(z.enum(["maker", "reviewer"]).nullish()),
  inputs: sentences,
  outputs: sentences,
  tools: wordList,
  skills: wordList,
  gates: wordList.pipe(z.array(z.enum(GATES))),
  "test-command": z.string().nullish(),
  never: sentences,
});

function personaOf(
  id: string,
  { name, description, tier, model, provider }: z.infer<typeof PersonaFields>,
  { body, bodyLine, at }: MarkdownFile,
  usual: Tier,
): Persona {
  if (!body) throw new FileError([{ line: bodyLine, message: "It has no text." }]);
  if (provider && !model) throw new FileError([at(["provider"], "It names a provider but no model.")]);
  return {
    id,
    name: name ?? id.replace(/^./, (first) => first.toUpperCase()),
    description: description ?? "",
    body,
    tier: tier ?? usual,
    model: provider ? `${provider}::${model}` : (model ?? undefined),
  };
}

export const readPersona = (markdown: MarkdownFile, id: string): Persona =>
  personaOf(id, fieldsOf(markdown, PersonaFields), markdown, "default");

export function readSpecialist(markdown: MarkdownFile, id: string): Specialist {
  const fields = fieldsOf(markdown, SpecialistFields);
  const { team: teams, inputs, outputs, tools, skills, gates, never } = fields;
  const reviews = fields.role === "reviewer";
  return {
    ...personaOf(id, fields, markdown, reviews ? "strong" : "default"),
    teams,
    reviews,
    inputs,
    outputs,
    tools,
    skills,
    gates,
    never,
    testCommand: fields["test-command"] ?? "node --test",
  };
}

export const idOfName = (name: string): string =>
  fold(name)
    .replace(/\.md$/, "")
    .trim()
    .replaceAll(/[\s_]+/g, "-");

/** What to type for it: its file's name, unless its own has been translated. */
export const handleOf = ({ id, name }: Persona, { shipped }: Words): string =>
  shipped(name) === name ? id : shipped(name);

/** By its file's name or its own, however it is spelt: `the skeptic`, `User advocate`, `user`. */
export function personaCalled(personas: Persona[], typed: string): Persona | undefined {
  const wanted = idOfName(typed.trim().replace(/^(the\s+|@)/i, ""));
  const namesOf = ({ id, name }: Persona): string[] => [id, idOfName(name), idOfName(inChinese(name))];
  const where = (test: (name: string) => boolean): Persona | undefined =>
    personas.find((one) => namesOf(one).some(test));
  return (
    where((name) => name === wanted) ??
    where((name) => name.startsWith(`${wanted}-`) || (name.length > 5 && distance(name, wanted) === 1))
  );
}
