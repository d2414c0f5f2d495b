import type { Services } from "../../agents/services.ts";
import { findSkill, isReserved, skillsFor, textInUse, textOfVersion } from "../../agents/skills/finding.ts";
import type { Skill } from "../../agents/skills/skill.ts";
import { commandNameOf } from "../../agents/skills/skill.ts";
import { codeBlock, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { firstWord, fold, glimpse } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import { answerAt } from "../../memory/learning/answers.ts";
import { skillBehind, useCounts } from "../../memory/learning/skill-runs.ts";
import type { Version } from "../../memory/learning/versions.ts";
import { addVersion, historyOf, isOfAFile } from "../../memory/learning/versions.ts";
import type { Answer, Call, Command } from "../../people/call.ts";
import { isAdmin } from "../../people/directory.ts";
import { diffOf } from "./draft-card.ts";
import type { Drafting } from "./drafting.ts";

const MOST_VERSIONS = 15;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}-]{0,39}$/u;

export const skillsCommand = ({ library }: Services): Command => ({
  name: "skills",
  usage: "",
  async run({ tx, audience, language, words }) {
    const uses = await useCounts(tx, audience);
    const skills = (await skillsFor(library, tx, audience)).filter(({ unlisted }) => !unlisted);
    const entries = skills
      .map(({ name, description }) => ({
        name,
        description: glimpse(description[language], 70),
        uses: uses.get(name) ?? 0,
      }))
      .sort((one, other) => other.uses - one.uses || one.name.localeCompare(other.name));
    return { ...words.skills.list(entries), sources: skills.flatMap(({ learned }) => learned ?? []) };
  },
});

/** `/skill save`, and a skill's versions. */
export const skillCommand = (services: Services): Command => ({
  name: "skill",
  usage: "save|history|diff|rollback NAME",
  bare: /^(save|history|diff|rollback|show)( [\w-]+){0,3}$/,
  changes: (args) => /^roll/.test(fold(args)) && { needs: "admin" },
  async run(call, args) {
    const { tx, audience, words } = call;
    const [verb, rest] = firstWord(args.replace(/^roll[ -]back/i, "rollback"));
    const [typed, more] = firstWord(rest);
    const skill = await findSkill(services.library, tx, audience, typed);
    const name = skill?.name ?? commandNameOf(typed);
    if (verb === "save") return save(services, call, skill, name, more);
    if (!name || !["show", "history", "diff", "rollback"].includes(verb)) return words.skills.usage;

    const history = await historyOf(tx, audience, name);
    if (!skill && history.length === 0) return words.skills.unknown(name);
    const numbers = (more.normalize("NFKC").match(/\d+/g) ?? []).map(Number);
    if (numbers.some((number) => number > history.length)) return words.skills.noSuchVersion(name, history.length);
    const textAt = (number: number): string => textOfVersion(name, history, number);
    const inUse = skill ? await textInUse(services.library, tx, audience, skill) : "";
    const sources = history.filter((version) => !isOfAFile(version));

    if (verb === "history") return { ...listed(call, name, history), sources };
    if (verb === "show") {
      const text = numbers[0] === undefined ? inUse : textAt(numbers[0]);
      if (!text) return words.skills.unknown(name);
      return { ...md`**${name}**`, files: [{ name: "SKILL.md", text }], sources };
    }
    if (history.length === 0) return words.skills.unchanged(name);
    if (verb === "rollback") return rollBackTo(services, call, name, history, numbers[0] ?? history.length - 1);
    const [from = history.length - 1, to = history.length] = numbers;
    const diff = diffOf(textAt(from), textAt(to));
    return { ...paragraphs(words.skills.diff(name, from, to, !diff), diff && codeBlock(diff)), sources };
  },
});

async function save(
  { runs, outbox, library }: Services,
  call: Call,
  named: Skill | undefined,
  typed: string,
  wish: string,
): Promise<Answer> {
  const { tx, audience, chat, thread, quoted, origin, words } = call;
  if (typed && (!NAME.test(typed) || isReserved(typed) || named?.workflow)) return words.skills.badName(typed);
  const meant = await answerAt(outbox, tx, audience, { chat: chat.id, thread, post: quoted });
  if (!meant) return words.skills.nothingToSave;
  // What was done by a skill's text improves that text.
  const used = await findSkill(library, tx, audience, (await skillBehind(tx, meant.event)) ?? "");
  const name = typed || (used && !used.workflow && !used.unlisted ? used.name : undefined);
  const asked: Drafting = { scope: chat.id, name, wish, answer: meant.answer.id };
  await runs.start("draft-skill", asked, { id: `draft ${origin.event}`, origin, tx });
  return words.skills.drafting;
}

function listed({ words, timeZone }: Call, name: string, history: Version[]): Text {
  if (history.length === 0) return words.skills.unchanged(name);
  const entries = history.map((version, index) => ({
    number: index + 1,
    when: stamp(version.time, timeZone),
    by: isOfAFile(version) ? undefined : version.authorName,
    takenBack: version.text === null,
  }));
  return words.skills.history(name, entries.slice(-MOST_VERSIONS).toReversed());
}

/** Going back is a new version, so it can be undone in the same way. */
async function rollBackTo(
  { library }: Services,
  call: Call,
  skill: string,
  history: Version[],
  number: number,
): Promise<Answer> {
  const { tx, person, words, now } = call;
  if (!isAdmin(person)) return md`${words.turn.needs.admin}`;
  const target = history[number - 1];
  const last = history.at(-1);
  const file = library.fileOf(skill);
  // The last version of a file that has been deleted is no longer in use.
  if (!last || (target === last && (file || !isOfAFile(last)))) return words.skills.inUse(skill, number);
  const by = { skill, status: "live", author: person.id, authorName: person.name, time: now } as const;

  if (target?.text && !isOfAFile(target)) {
    // It takes the place of the version in use, so undoing one chat's change leaves the other chats as they are.
    await addVersion(tx, { ...by, scope: (isOfAFile(last) ? target : last).scope, text: target.text }, [target]);
  } else if (target?.text && target.text !== file?.text) {
    await library.save(tx, file?.path ?? `skills/${skill}/SKILL.md`, target.text);
    await library.refresh(tx);
  } else if (isOfAFile(last) || (!target && file)) {
    return words.skills.onlyAFile(skill);
  } else {
    await addVersion(tx, { ...by, scope: last.scope, text: null }, [last]);
  }
  return words.skills.rolledBack(skill, number);
}
