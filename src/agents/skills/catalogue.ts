import type { Source } from "../../core/source.ts";
import { glimpse } from "../../core/text.ts";
import { termsOf } from "../../memory/terms.ts";
import type { Skill } from "./skill.ts";

/** Bytes. The first keeps a short question's request within 6 KB, and both together within 8 KB. */
const ROOM = { shipped: 400, own: 1900 };
const LONGEST_DESCRIPTION = 300;
const HEADING = "Skills:";

const entryOf = ({ name, description }: Skill): string => `- ${name}: ${glimpse(description.en, LONGEST_DESCRIPTION)}`;
const sizeOf = (skill: Skill): number => Buffer.byteLength(JSON.stringify(entryOf(skill)));

const known = new WeakMap<Skill, Set<string>>();
function termsAbout(skill: Skill): Set<string> {
  const { name, description, triggers } = skill;
  const terms = known.get(skill) ?? new Set(termsOf([name, description.en, description.zh, ...triggers].join(" ")));
  known.set(skill, terms);
  return terms;
}

/** All of them if they fit. Otherwise those that bear most on the question, where a word that few of them have counts for more. */
function thatFit(skills: Skill[], question: string, room: number): { skill: Skill; bearing: number }[] {
  const bearing = new Map(skills.map((skill) => [skill, 0]));
  for (const term of new Set(termsOf(question))) {
    const having = skills.filter((skill) => termsAbout(skill).has(term));
    for (const skill of having) bearing.set(skill, (bearing.get(skill) ?? 0) + 1 / having.length);
  }
  let left = room;
  return [...bearing]
    .map(([skill, bearing]) => ({ skill, bearing }))
    .sort((one, other) => other.bearing - one.bearing)
    .filter(({ skill }) => {
      left -= sizeOf(skill);
      return left >= 0;
    });
}

/** Names and descriptions, which is all that a prompt holds of a skill until it is used. */
export function catalogue(skills: Skill[], question: string): { text: string; sources: Source[] } {
  const listed = skills.filter(({ unlisted }) => !unlisted);
  const shipped = listed.filter((one) => one.shipped);
  const own = listed.filter((one) => !one.shipped);
  const fitting = thatFit(own, question, ROOM.own);
  const shown = [
    ...fitting.filter(({ bearing }) => bearing > 0 || fitting.length === own.length),
    ...thatFit(shipped, question, ROOM.shipped),
  ].map(({ skill }) => skill);
  return {
    text: [HEADING, ...shown.map(entryOf)].join("\n"),
    sources: shown.flatMap(({ learned }) => learned ?? []),
  };
}

/** A briefing that ends in a catalogue, with that of `skills` in its place. */
export const withCatalogue = (briefing: string, skills: Skill[], question: string): string =>
  `${briefing.slice(0, briefing.lastIndexOf(`\n\n${HEADING}`))}\n\n${catalogue(skills, question).text}`;
