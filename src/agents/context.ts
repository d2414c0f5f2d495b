import type { Quote } from "../core/event.ts";
import { outside } from "../core/outside.ts";
import type { Source } from "../core/source.ts";
import { clipTokens, estimateTokens } from "../core/text.ts";
import { stamp, weekdayOf } from "../core/time.ts";
import type { Evidence } from "../memory/evidence.ts";
import { type Said, sourceOf } from "../memory/history.ts";
import { QUIET_FOR } from "../memory/sessions.ts";
import type { Talk } from "../memory/talk.ts";
import type { Scene } from "../people/voices.ts";
import { type Exposure, linksIn } from "../tools/consent.ts";
import { indented, lineOf, wordsOf } from "./transcript.ts";

/** Something from memory for the prompt. Items go in best first, while the section's `tokens` last. */
export interface Section {
  title: string;
  /** Unset for what must hold: it goes in whole, before anything else takes room. */
  tokens?: number;
  items: { text: string; source: Source; outside?: boolean; evidence?: Evidence; rule?: string }[];
}

/** Everything that the model is told about one question. */
export interface Context {
  /** Oldest first. `ours` marks the bot's own answers. */
  talk: { ours: boolean; text: string }[];
  briefing: string;
  question: string;
  sources: Source[];
  /** The standing instructions, and the question's files, for prompts that take nothing else from here. */
  rules: string[];
  files: string[];
  /** What an answer may cite. */
  evidence: Evidence[];
  exposure: Exposure;
  /** Set if another agent is asking: its name. */
  agent?: string;
  /** Set if the session's talk did not all fit: the tokens that it had. */
  overflow?: number;
}

export interface Material {
  scene: Scene;
  now: number;
  question: Pick<Said, "id" | "text" | "forwardedFrom" | "attachments">;
  quote?: Quote;
  /** Nobody in the team is known to have written the quoted words. */
  quoteIsOutside: boolean;
  /** Where the quoted words are stored. */
  quoteSource?: Source;
  /** The question's files, already framed as outside content. */
  files: string[];
  talk: Talk;
  /** The first message of the session under way. What lies before it is only background. */
  sessionFrom: string;
  /** The question's thread, if that branches from a message and so is about one matter. */
  branch?: string;
  sections: Section[];
  /** Tokens for the sections and the talk from before the session, together. */
  background: number;
  /** Tokens for everything. */
  room: number;
}

/** Of talk. A session that has more is compacted. */
export const MOST_MESSAGES = 60;
const TOKENS = { question: 10_000, quote: 1000, root: 500, session: 4000, sessionLine: 1200, earlierLine: 120 };
/** What a line or item costs beyond its words. */
const FRAME = 2;
const OWN_FRAME = 16;
/** Without it a question would look unanswered. */
const LEFT_OUT = "(The bot answered. That answer is shown only to a message that replies to it.)";

/** A pure function of its material. When the model's window is small, the parts that matter least give way. */
export function buildContext(material: Material): Context {
  const { scene, quote, talk } = material;
  let room = material.room;
  const take = (text: string): string => {
    room -= estimateTokens(text) + FRAME;
    return text;
  };
  const share = (tokens: number): number => Math.max(0, Math.min(tokens, room / 2));

  const asked = wordsOf({ ...material.question, extract: null, outside: false }, share(TOKENS.question));
  const question = take([`${scene.person.name}: ${indented(asked)}`, ...material.files].join("\n"));
  const briefing = [take(setting(material))];
  const sources: Source[] = [{ id: material.question.id, scope: scene.chat.id }];
  const typed = material.question.forwardedFrom ? "" : material.question.text;
  const foreign = Boolean(material.question.forwardedFrom || material.files.length > 0 || material.quoteIsOutside);
  const exposure: Exposure = { outside: foreign, typed: [typed], links: linksIn(typed) };
  const drawOn = (said: Said): void => {
    sources.push(sourceOf(said));
    if (said.outside || said.extract) exposure.outside = true;
    if (said.author && !said.outside) exposure.links.push(...linksIn(said.text));
  };
  if (talk.root) {
    briefing.push(take(`This thread began with:\n${lineOf(talk.root, scene.timeZone, share(TOKENS.root))}`));
    drawOn(talk.root);
  }
  if (quote) {
    const words = clipTokens(quote.text, share(quote.isSubject ? TOKENS.question : TOKENS.quote));
    const quoted = indented(material.quoteIsOutside && !quote.ours ? outside("quote", words) : words);
    if (!material.quoteIsOutside) exposure.links.push(...linksIn(words));
    if (material.quoteSource) sources.push(material.quoteSource);
    briefing.push(take(`The next message replies to ${quote.ours ? "you" : quote.author}, who wrote: ${quoted}`));
  }

  const evidence: Evidence[] = [];
  /** Returns the tokens used. */
  function addSection(title: string, items: Section["items"]): number {
    if (items.length === 0) return 0;
    const text = [
      `${title}:`,
      ...items.map((item) => `- ${indented(item.outside ? outside("memory", item.text) : item.text)}`),
    ].join("\n");
    briefing.push(text);
    sources.push(...items.map(({ source: { id, scope } }) => ({ id, scope })));
    evidence.push(...items.flatMap((item) => item.evidence ?? []));
    exposure.outside ||= items.some((item) => item.outside);
    return estimateTokens(text) + FRAME;
  }
  for (const { title, items, tokens } of material.sections) if (tokens === undefined) room -= addSection(title, items);

  const lines: Context["talk"] = [];
  /** Adds messages, newest first, until one does not fit. Returns the tokens used. */
  function addTalk(said: Said[], tokens: number, each: number): number {
    let used = 0;
    for (const message of said) {
      const shown = !isLeftOut(message, material);
      const ours = shown && message.author === null;
      const text = !shown ? LEFT_OUT : ours ? clipTokens(message.text, each) : lineOf(message, scene.timeZone, each);
      const cost = estimateTokens(text) + (ours ? OWN_FRAME : FRAME);
      if (used + cost > tokens) break;
      used += cost;
      lines.unshift({ ours, text });
      if (shown) drawOn(message);
    }
    return used;
  }
  const inSession = talk.said.filter((said) => said.id >= material.sessionFrom);
  const sessionTokens = Math.min(TOKENS.session, room - share(material.background));
  room -= addTalk(inSession, sessionTokens, Math.min(TOKENS.sessionLine, sessionTokens / 2));
  const sessionIsWhole = lines.length === inSession.length;

  let background = Math.min(material.background, room);
  for (const { title, items, tokens } of material.sections) {
    // No section may crowd out the talk, which takes whatever is left.
    if (tokens !== undefined) background -= addSection(title, fit(items, Math.min(tokens, background / 2)));
  }
  if (sessionIsWhole) addTalk(talk.said.slice(inSession.length), background, TOKENS.earlierLine);

  const overflow = sessionIsWhole && inSession.length < MOST_MESSAGES ? undefined : Math.max(1, sessionTokens);
  const rules = material.sections.flatMap(({ items }) => items.flatMap(({ rule }) => rule ?? []));
  return {
    rules,
    files: material.files,
    talk: lines,
    briefing: briefing.join("\n\n"),
    question,
    sources,
    evidence,
    exposure,
    agent: scene.person.is === "agent" ? scene.person.name : undefined,
    overflow,
  };
}

/**
 * An answer that drew on outside content marks each answer that sees it, so as background it would pass the mark on
 * for ever. It stays in view while people can be expected to follow it up without replying to it.
 */
const isLeftOut = (said: Said, { sessionFrom, branch, now }: Material): boolean =>
  said.author === null &&
  said.outside &&
  said.id < sessionFrom &&
  said.thread !== branch &&
  said.time < now - QUIET_FOR;

function setting({ scene: { chat, timeZone }, now }: Material): string {
  const time = stamp(now, timeZone);
  const where = chat.type === "group" ? `the group "${chat.title}"` : "a private chat";
  return `It is ${weekdayOf(time)} ${time} (${timeZone}), in ${where}.`;
}

/** The first item is cut to fit. The others go in whole or not at all. */
function fit(items: Section["items"], tokens: number): Section["items"] {
  let left = tokens;
  return items.flatMap((item, index) => {
    const text = index === 0 ? clipTokens(item.text, tokens - FRAME * 2) : item.text;
    const cost = estimateTokens(text) + FRAME;
    if (cost > left) return [];
    left -= cost;
    return { ...item, text };
  });
}
