import { z } from "zod";
import { isQuestion, statesSomething } from "../core/small-talk.ts";
import type { Source } from "../core/source.ts";
import { clip, estimateTokens, glimpse, oneLine } from "../core/text.ts";
import { endOfDay } from "../core/time.ts";
import { addFact, type Fact, factsAmong, KINDS, type Writing } from "../memory/facts/facts.ts";
import { isQuoted, LONGEST_FACT, refusalOf, repeats } from "../memory/facts/gate.ts";
import { factsNear, Relation, relate } from "../memory/facts/relating.ts";
import { markDistilled, type Said, sourceOf } from "../memory/history.ts";
import { growProfile } from "../memory/profiles.ts";
import { overlap, termsOf } from "../memory/terms.ts";
import type { Model } from "../model/port.ts";
import { simplePrompt } from "../model/prompt.ts";
import { type Audience, audienceOf } from "../people/audience.ts";
import type { ChatRow } from "../people/directory.ts";
import { noted } from "../runs/notes.ts";
import type { Step } from "../runs/port.ts";
import type { Services } from "./services.ts";
import { lineOf } from "./transcript.ts";

const MOST_KNOWN = 20;
const LINE_TOKENS = 300;
const ANSWER_TOKENS = 1200;
export const BATCH = { messages: 60, tokens: 4000 };

export const Candidate = z.object({
  message: z.int().describe("The number of the message that states it"),
  quote: z.string().describe("The words of that message that state it, copied exactly"),
  text: z.string().describe("One sentence that is clear on its own, with names and dates spelled out"),
  kind: z.enum([...KINDS, "self", "habit", "focus"]),
  subject: z.string().describe("Its topic in a word or two. Reuse a known fact's subject where it fits"),
  confidence: z.enum(["high", "medium", "low"]),
  until: z.string().nullable().describe("YYYY-MM-DD, if it holds only until then"),
  known: z.int().nullable().describe("The number of a known fact that it bears on"),
  relation: Relation.nullable(),
});
export type Candidate = z.infer<typeof Candidate>;

const INSTRUCTIONS = `Pick out what this team will still need to know in a month, in the language that it was said in. Most talk has nothing of the sort: leave out small talk, questions, proposals, jokes and passwords.
Kinds: decision, finding, pattern, constraint and preference are about the work. What people say of themselves is self, their way of working is habit, and what they are working on now is focus.
Confidence is low for hearsay and guesses. Known facts are only for comparison: say if a new one is the same as one, replaces it, contradicts it, or was caused by it.`;

/** Only what people wrote themselves: not the bot's answers, which hold recalled text, nor forwards or other bots. */
export const isLearnable = (chat: ChatRow, said: Said): boolean =>
  chat.learnsFrom !== "nothing" &&
  (said.addressed || chat.learnsFrom === "everything") &&
  said.author !== null &&
  !said.outside &&
  statesSomething(said.text);

/** As much from the start of some talk as one call can read. */
export function firstBatch(model: Model, talk: Said[]): Said[] {
  let left = Math.min(BATCH.tokens, model.contextTokens("fast") / 3);
  return talk.slice(0, BATCH.messages).filter(({ text }, index) => {
    left -= Math.min(estimateTokens(text), LINE_TOKENS) + 12;
    return left >= 0 || index === 0;
  });
}

/** What a model made of one batch of talk. Nothing of it has passed the gate yet. */
export interface Proposal {
  chat: ChatRow;
  /** The ids of the whole batch, and those of its messages that were read. */
  batch: string[];
  talk: Said[];
  known: Fact[];
  candidates: Candidate[];
}

export async function propose(services: Services, step: Step, chat: ChatRow, batch: Said[]): Promise<Proposal> {
  const { db, clock, model, voices } = services;
  const { talk, known, timeZone } = await noted(step, "batch", async () => {
    const talk = batch.filter((said) => !said.distilled && isLearnable(chat, said));
    const audience = await audienceOf(services, chat);
    const { timeZone } = await voices.in(db, chat.id);
    const texts = talk.map(({ text }) => text);
    return { talk, known: (await factsNear(db, audience, chat, texts, clock.now())).slice(0, MOST_KNOWN), timeZone };
  });
  step.trace({ sources: [...talk.map(sourceOf), ...known] });

  const listed = [
    "Known facts:",
    ...known.map((fact, index) => `${index + 1}. [${fact.subject}] ${fact.speakerName}: ${fact.text}`),
    "\nMessages:",
    ...talk.map((said, index) => `${index + 1}. ${lineOf({ ...said, extract: null }, timeZone, LINE_TOKENS)}`),
  ];
  const ask = () =>
    model.structured(step, {
      name: "facts",
      schema: z.object({ facts: z.array(Candidate) }),
      tier: "fast",
      maxTokens: ANSWER_TOKENS,
      messages: simplePrompt(INSTRUCTIONS, listed.join("\n")),
    });
  const candidates = talk.length > 0 ? (await ask()).facts : [];

  return { chat, batch: batch.map(({ id }) => id), talk, known, candidates };
}

/** Reads one batch of a chat's talk for facts and profile entries. Returns how many it kept. */
export const extract = async (services: Services, step: Step, chat: ChatRow, batch: Said[]): Promise<number> =>
  keepProposed(services, step, await propose(services, step, chat, batch));

/** Takes a proposal through the gate. `claim` gives those of its sources that are still there, and not distilled by someone else meanwhile. */
export async function keepProposed(
  services: Services,
  step: Step,
  { chat, batch, talk, known, candidates }: Proposal,
  claim = markDistilled,
): Promise<number> {
  const { db, clock, voices } = services;
  const audience = await audienceOf(services, chat);
  const { timeZone } = await voices.in(db, chat.id);
  return db.atomically(async (tx) => {
    const fresh = await claim(tx, batch);
    const gate = { writing: { tx, now: clock.now(), timeZone }, audience, chat, talk, known };
    const refused: string[] = [];
    for (const candidate of candidates) {
      const said = talk[candidate.message - 1];
      const why = said && fresh.includes(said.id) ? await admit(gate, candidate, said) : "no such message";
      if (why) refused.push(why);
    }
    step.trace({ reason: `kept ${candidates.length - refused.length}; refused: ${refused.join(", ") || "none"}` });
    return candidates.length - refused.length;
  });
}

interface Gate {
  writing: Writing;
  audience: Audience;
  chat: ChatRow;
  talk: Said[];
  known: Fact[];
}

/** The gate. Returns why a candidate was refused, or else stores it. */
async function admit(
  { writing, audience, chat, talk, known }: Gate,
  candidate: Candidate,
  said: Said,
): Promise<string | undefined> {
  const { tx, now, timeZone } = writing;
  const { quote, kind, confidence, relation } = candidate;
  const text = oneLine(candidate.text);
  const subject = glimpse(candidate.subject, 60);
  if (!isQuoted(quote, said.text) || overlap(text, quote) === 0 || !said.author) return "not what was said";
  const refusal = refusalOf(quote) === "secret" ? "secret" : isQuestion(quote) ? "question" : refusalOf(text);
  if (refusal) return refusal;
  const from = lenders(`${subject} ${text}`, said, [
    ...talk.map((one) => ({ ...sourceOf(one), text: one.text })),
    ...known,
  ]);
  if (kind === "self" || kind === "habit" || kind === "focus") {
    const entry = {
      person: said.author,
      scope: said.chat,
      field: kind === "self" ? "" : kind,
      value: text,
      time: said.time,
    };
    return (await growProfile(tx, audience, entry, [sourceOf(said), ...from], now)) ? undefined : "duplicate";
  }

  const [other] = await factsAmong(tx, audience, [known[(candidate.known ?? 0) - 1]?.id ?? ""]);
  const near = await factsNear(tx, audience, chat, [text], now);
  if (
    (other && relation === "same") ||
    near.some((fact) => repeats(text, fact.text) || (fact.source === said.id && isQuoted(quote, fact.quote)))
  )
    return "duplicate";
  const fact = await addFact(
    writing,
    {
      scope: said.chat,
      text,
      kind,
      subject,
      confidence,
      quote: clip(quote, LONGEST_FACT),
      speaker: said.author,
      speakerName: said.authorName,
      source: said.id,
      thread: said.thread,
      post: said.post,
      time: said.time,
      until: endOfDay(candidate.until ?? "", timeZone) ?? null,
    },
    from,
  );
  if (other && relation) await relate(writing, fact, other, relation);
  return undefined;
}

/** Whatever gave a sentence words that its own message lacks. It is heard and forgotten along with those too. */
function lenders(text: string, said: Said, others: (Source & { text: string; subject?: string })[]): Source[] {
  const own = new Set(termsOf(`${said.authorName} ${said.text}`));
  const borrowed = new Set(termsOf(text).filter((term) => !own.has(term)));
  return others.filter(
    (other) => termsOf(`${other.subject ?? ""} ${other.text}`).filter((term) => borrowed.delete(term)).length > 0,
  );
}
