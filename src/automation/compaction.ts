import { z } from "zod";
import type { Section } from "../agents/context.ts";
import { OUTSIDE_IS_DATA } from "../agents/prompt.ts";
import type { Services } from "../agents/services.ts";
import { latestThatFit } from "../agents/transcript.ts";
import { Failure } from "../core/errors.ts";
import { isQuestion, sentencesOf } from "../core/small-talk.ts";
import { clip, estimateTokens, fold } from "../core/text.ts";
import {
  addCompaction,
  addConstraint,
  type Compaction,
  type Constraint,
  compactionOf,
  constraintsOf,
} from "../memory/compactions.ts";
import { isQuoted } from "../memory/facts/gate.ts";
import { type Said, sourceOf } from "../memory/history.ts";
import type { SessionStart } from "../memory/sessions.ts";
import { talkOf } from "../memory/talk.ts";
import { simplePrompt } from "../model/prompt.ts";
import { type Audience, audienceOf } from "../people/audience.ts";
import { noted } from "../runs/notes.ts";
import type { Step } from "../runs/port.ts";
import type { Db } from "../store/db.ts";

const MOST_KEPT_MESSAGES = 20;
const MOST_READ_TOKENS = 10_000;
const MOST_POINTS = 8;
const CONSTRAINT_TOKENS = 1000;
const LONGEST_CONSTRAINT = 500;

const Summary = z.object({
  decisions: z.array(z.string()),
  openQuestions: z.array(z.string()),
  constraints: z.array(z.string()),
});

const INSTRUCTIONS = `Condense this talk, in its language. "You" is the bot. List the decisions that stand and the questions still open, at most ${MOST_POINTS} of each, keeping the earlier ones that still hold. Under constraints, copy word for word each sentence in which a person set a rule, limit or requirement. ${OUTSIDE_IS_DATA}`;

/** Code finds the plain ones itself, so that they do not hang on a model's attention. */
const SETS_A_RULE =
  /(?:^|[:,;] |\b(?:please|we|you|and|but) )(?:never|always|do not|don't|only use|avoid)\b(?! (?:know|think|mind|worry))|\b(?:must|may not|shall|has to|have to stay|not allowed|at most|no more than|under no circumstances|constraint|requirement|rule:)|必须|禁止|不要|不得|不能|不许|务必|最多|不超过/;

const rulesIn = (said: Said): string[] =>
  sentencesOf(said.text).filter(
    (sentence) => !isQuestion(sentence) && SETS_A_RULE.test(fold(sentence).replace("’", "'")),
  );

/** Puts a summary in place of a session's talk so far, but for the latest `keepTokens` of it. */
export async function compact(
  services: Services,
  step: Step,
  session: SessionStart,
  keepTokens: number,
): Promise<void> {
  const { db, clock, model, voices } = services;
  const { chat, timeZone } = await voices.scene(db, step.origin);
  const { before, talk } = await noted(step, "talk", async () => {
    const audience = await audienceOf(services, chat);
    const before = await compactionOf(db, audience, session.id);
    const all = await talkOf(
      db,
      audience,
      { ...session, chat: chat.id, lastAt: 0, until: step.origin.event },
      before?.upTo,
    );
    const kept = Math.min(MOST_KEPT_MESSAGES, latestThatFit(all, timeZone, keepTokens, keepTokens).length);
    return { before, talk: all.slice(0, all.length - kept) };
  });
  const upTo = talk.at(-1)?.id;
  if (!upTo) return;

  const lines = latestThatFit(talk, timeZone, Math.min(MOST_READ_TOKENS, model.contextTokens("fast") / 2));
  const read = talk.slice(talk.length - lines.length);
  const sources = [...(before ? [{ id: before.id, scope: before.scope }] : []), ...read.map(sourceOf)];
  const earlier = { decisions: before?.decisions ?? [], openQuestions: before?.openQuestions ?? [] };
  step.trace({ sources: [...sources, ...talk.slice(0, -read.length).map(sourceOf)] });
  const summary = await model
    .structured(step, {
      name: "compaction",
      schema: Summary,
      tier: "fast",
      maxTokens: 700,
      messages: simplePrompt(INSTRUCTIONS, `Earlier: ${JSON.stringify(earlier)}\n\n${lines.join("\n")}`),
    })
    .catch((error) => (error instanceof Failure ? { ...earlier, constraints: [] } : Promise.reject(error)));

  const brief = (points: string[]): string[] => points.slice(-MOST_POINTS).map((point) => clip(point, 200));
  const outside = Boolean(before?.outside) || read.some((said) => said.outside || said.extract);
  await db.atomically(async (tx) => {
    const draft = { decisions: brief(summary.decisions), openQuestions: brief(summary.openQuestions), outside, upTo };
    await addCompaction(tx, { ...draft, scope: chat.id, session: session.id }, sources, clock.now());
    for (const said of talk.filter(({ author, outside: foreign }) => author && !foreign)) {
      // The model only points at a sentence. What is kept is the person's own, whole.
      const pointedAt = sentencesOf(said.text).filter((one) =>
        summary.constraints.some(
          (quote) => quote.length > 5 && (isQuoted(quote, one) || (one.length > 5 && isQuoted(one, quote))),
        ),
      );
      for (const text of new Set([...rulesIn(said), ...pointedAt]))
        await addConstraint(tx, session.id, said, clip(text, LONGEST_CONSTRAINT), clock.now());
    }
  });
}

/** What stands in for the compacted talk. */
export async function compactedSections(db: Db, audience: Audience, compaction: Compaction): Promise<Section[]> {
  const { id, scope, session, outside } = compaction;
  const points = (title: string, texts: string[]): Section => ({
    title,
    items: texts.map((text) => ({ text, source: { id, scope }, outside })),
  });
  const rules = bounded(await constraintsOf(db, audience, session));
  return [
    {
      title: "Constraints set earlier in this session, word for word",
      items: rules.map((rule) => ({
        text: `${rule.authorName}: ${rule.text}`,
        source: { id: rule.id, scope },
      })),
    },
    points("Decided earlier in this session", compaction.decisions),
    points("Still open from earlier in this session", compaction.openQuestions),
  ];
}

/** If there are too many, the first ones and the latest ones stay, and those between can still be searched for. */
function bounded(all: Constraint[]): Constraint[] {
  const distinct = all.filter(({ text }, index) => all.findIndex((other) => other.text === text) === index);
  const within = (rules: Constraint[], tokens: number): Constraint[] => {
    let left = tokens;
    return rules.filter(({ text }) => {
      left -= estimateTokens(text) + 4;
      return left >= 0;
    });
  };
  return [
    ...new Set([
      ...within(distinct, CONSTRAINT_TOKENS / 2),
      ...within(distinct.toReversed(), CONSTRAINT_TOKENS / 2).toReversed(),
    ]),
  ];
}
