import type { Library } from "../agents/library.ts";
import { skillsFor } from "../agents/skills/finding.ts";
import type { Skill } from "../agents/skills/skill.ts";
import { clip, fold } from "../core/text.ts";
import type { Language } from "../core/words/catalogue.ts";
import type { Words } from "../core/words/index.ts";
import { type Command, holds } from "../people/call.ts";

type Entry = { name: string; description: string };

/** With three skills, the eight that menus show. */
const FEATURED: Command["name"][] = ["search", "remember", "remind", "inbox", "help"];

/** Those that ship come last, and so always show. `/skills` has the rest. */
const MOST_SKILLS = 25;

const skillEntries = (skills: Skill[], language: Language, words: Words): Entry[] =>
  skills
    .filter(({ name, unlisted }) => !unlisted && !(name in words.commands))
    .map(({ name, description }) => ({ name, description: clip(description[language], 100) }));

const commandEntries = (names: Command["name"][], words: Words): Entry[] =>
  names.map((name) => ({ name, description: words.commands[name] }));

export const menu = (library: Library, language: Language, words: Words): Entry[] => [
  ...skillEntries(library.skills, language, words).filter(({ name }) =>
    ["roundtable", "sprint", "digest"].includes(name),
  ),
  ...commandEntries(FEATURED, words),
];

export const helpCommand = (library: Library, others: Command[]): Command => ({
  name: "help",
  usage: "all",
  bare: /^all$/,
  async run({ tx, audience, words, language, person }, args) {
    if (fold(args) !== "all") return words.help.page(menu(library, language, words), false);
    const rest = others
      .filter(({ name, needs }) => holds(person, needs) && !FEATURED.includes(name))
      .map(({ name }) => name);
    const skills = await skillsFor(library, tx, audience);
    const entries = [
      ...skillEntries(skills, language, words).slice(-MOST_SKILLS),
      ...commandEntries([...FEATURED, ...rest], words),
    ];
    return { ...words.help.page(entries, true), sources: skills.flatMap(({ learned }) => learned ?? []) };
  },
});
