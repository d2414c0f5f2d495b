import type { Library } from "../agents/library.ts";
import { skillsFor } from "../agents/skills/finding.ts";
import type { Skill } from "../agents/skills/skill.ts";
import { clip, fold } from "../core/text.ts";
import type { Language } from "../core/words/catalogue.ts";
import type { Heading } from "../core/words/commands.ts";
import type { Words } from "../core/words/index.ts";
import { type Command, holds } from "../people/call.ts";

type Entry = { name: string; description: string };

/** With three skills, the eight that menus show. */
const FEATURED: Command["name"][] = ["search", "remember", "remind", "inbox", "help"];

const UNDER_HEADINGS: [Heading, Command["name"][]][] = [
  ["memory", ["search", "about", "remember", "decisions", "correct", "drop", "note", "memory", "share", "forget"]],
  ["time", ["inbox", "remind", "schedule", "schedules"]],
  ["answers", ["stop", "why", "wrong", "answer", "revise", "edit", "reject", "new", "log", "lessons"]],
  ["chat", ["me", "link", "settings", "always", "wake", "mute", "unmute", "retention"]],
  ["running", ["skills", "skill", "personas", "rules", "usage", "budget", "health", "dashboard", "admin"]],
];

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
    if (!/^(all|全部)$/.test(fold(args))) return words.help.page;
    const allowed = others.filter(({ needs }) => holds(person, needs)).map(({ name }) => name);
    const skills = await skillsFor(library, tx, audience);
    const page = words.help.all([
      ["skills", skillEntries(skills, language, words).slice(-MOST_SKILLS)],
      ...UNDER_HEADINGS.map(([heading, names]): [Heading, Entry[]] => [
        heading,
        commandEntries(
          names.filter((name) => allowed.includes(name)),
          words,
        ),
      ]),
    ]);
    return { ...page, sources: skills.flatMap(({ learned }) => learned ?? []) };
  },
});
