import { stringify } from "yaml";
import { z } from "zod";
import { takeApart } from "../../agents/front-matter.ts";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { isReserved, skillCalled, skillsFor, textInUse } from "../../agents/skills/finding.ts";
import { DRAFT } from "../../agents/skills/offer.ts";
import type { Skill } from "../../agents/skills/skill.ts";
import { commandNameOf } from "../../agents/skills/skill.ts";
import { latestThatFit } from "../../agents/transcript.ts";
import { outside } from "../../core/outside.ts";
import type { Reply } from "../../core/reply.ts";
import { textOnly } from "../../core/reply.ts";
import { asSource } from "../../core/source.ts";
import { estimateTokens } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { casesAmong, caseText } from "../../memory/cases.ts";
import { answerId, sourceOf } from "../../memory/history.ts";
import { addVersion } from "../../memory/learning/versions.ts";
import { leaveCards } from "../../memory/notices.ts";
import { recordSources } from "../../memory/sources.ts";
import { messageById, talkBefore } from "../../memory/talk.ts";
import { promptText, simplePrompt } from "../../model/prompt.ts";
import { answerOf } from "../../outbox/address.ts";
import { audienceOf } from "../../people/audience.ts";
import type { Action } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { admins, findChat, isAdmin } from "../../people/directory.ts";
import { presentId } from "../../people/moving.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import { draftCard } from "./draft-card.ts";

const TALK = { messages: 12, tokens: 4000, each: 1000 };

const Drafted = z.object({
  name: z.string().describe("Two or three lower-case English words, joined by hyphens"),
  description: z.string().min(1).describe("What it does and when to use it, in one sentence"),
  instructions: z.string().min(1).describe("Markdown, under 250 words"),
});

const INSTRUCTIONS = `Turn work that went well into a skill: instructions by which a bot can do the same kind of work again. Give the steps, the tools, and the form of the result, with whatever people corrected on the way. Leave out names, figures and all else that belongs to this one occasion. Write in the language of the work. ${OUTSIDE_IS_DATA}`;

/** What to make a skill of: the talk that led to an answer, or cases that are alike. */
export interface Drafting {
  /** The chat that the skill will belong to. */
  scope: string;
  /** Of the skill to make or change. Without one, the model names a new skill. */
  name?: string;
  wish?: string;
  answer?: string;
  cases?: string[];
}

export const draftSkill =
  (services: Services): Workflow<Drafting> =>
  async (run, asked) => {
    const { db, clock, outbox, voices } = services;
    const { person, words } = await voices.scene(db, run.origin);
    const draft = await run.step("draft", (step) => write(services, step, asked), { onReplay: "skip" });
    await run.step("show", () =>
      db.atomically(async (tx) => {
        if (await outbox.hasSaid(tx, run.id)) return;
        if (!draft) return outbox.post(tx, answerOf(run), words.skills.nothingToSave);
        const { skill, text, before, sources } = draft;
        const scope = await presentId(tx, asked.scope);
        const row = { skill, text, scope, author: person.id, authorName: person.name, time: clock.now() };
        const version = await addVersion(tx, { ...row, status: "draft" }, sources);
        await recordSources(tx, answerId(run.origin.event), [version], version.time);
        const isPersonal = (await findChat(tx, scope))?.type === "private";
        const card = (words: Words): Reply => draftCard(words, version, before, isPersonal && !isAdmin(person));
        await outbox.post(tx, answerOf(run), card(words));
        if (!isPersonal && !isAdmin(person))
          await leaveCards(
            services,
            tx,
            (await admins(tx)).map(({ id }) => id),
            version,
            card,
          );
      }),
    );
  };

async function write(services: Services, step: Step, { name, wish, answer: id, cases = [] }: Drafting) {
  const { db, library, model, voices } = services;
  const { chat, timeZone } = await voices.scene(db, step.origin);
  const audience = await audienceOf(services, chat);
  const answer = id ? await messageById(db, audience, chat.id, id) : undefined;
  const earlier = answer && (await talkBefore(db, audience, answer, answer.id, TALK.messages));
  const talk = [answer, earlier?.root, ...(earlier?.said ?? [])]
    .flatMap((said) => said ?? [])
    .sort((one, other) => one.id.localeCompare(other.id));
  const alike = await casesAmong(db, audience, cases);
  if (talk.length + alike.length === 0) return undefined;

  const skills = await skillsFor(library, db, audience);
  const present = skills.find((skill) => skill.name === name);
  const sources = [
    ...(wish ? [{ id: step.origin.event, scope: chat.id }] : []),
    ...talk.map(sourceOf),
    ...alike.map(asSource),
    ...(present?.learned ? [present.learned] : []),
  ];
  step.trace({ sources });
  const material = promptText(
    talk.length > 0 && outside("talk", latestThatFit(talk, timeZone, TALK.tokens, TALK.each).join("\n")),
    ...alike.map((one) => outside("case", caseText(one))),
    present &&
      `The skill exists. Change only what the work shows should change:\n${present.description.en}\n\n${present.body}`,
    wish && `The asker adds: ${wish}`,
  );
  const drafted = await model.structured(step, {
    name: "skill",
    schema: Drafted,
    tier: "strong",
    maxTokens: 900 + estimateTokens(present?.body ?? ""),
    messages: simplePrompt(INSTRUCTIONS, material),
  });

  const skill = name ?? unusedName(commandNameOf(drafted.name).slice(0, 40) || "new-skill", skills);
  const before = present && (await textInUse(library, db, audience, present));
  const fields = { name: skill, ...(before && takeApart(before).fields), description: drafted.description.trim() };
  return {
    skill,
    before,
    sources,
    text: `---\n${stringify(fields, { lineWidth: 0 })}---\n${drafted.instructions.trim()}\n`,
  };
}

function unusedName(wanted: string, skills: Skill[], number = 1): string {
  const name = number === 1 ? wanted : `${wanted}-${number}`;
  return isReserved(name) || skillCalled(skills, name) ? unusedName(wanted, skills, number + 1) : name;
}

export const draftAction = ({ runs }: Services): Action =>
  action({
    name: DRAFT,
    value: z.object({ scope: z.string(), cases: z.array(z.string()) }),
    async press({ tx, origin, card }, asked: Drafting) {
      await runs.start("draft-skill", asked, { id: `draft ${origin.event}`, origin, tx });
      return { card: textOnly(card) };
    },
  });
