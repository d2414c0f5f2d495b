import type { Quote } from "../core/event.ts";
import { outside } from "../core/outside.ts";
import type { Source } from "../core/source.ts";
import { clipTokens, estimateTokens } from "../core/text.ts";
import { stamp, weekdayOf } from "../core/time.ts";
import { type Said, sourceOf, type Talk } from "../memory/history.ts";
import type { Scene } from "../people/voices.ts";
import { type Exposure, linksIn } from "../tools/consent.ts";
import { indented, lineOf, wordsOf } from "./transcript.ts";

/** Something from memory for the prompt. Items go in best first, while the section's `tokens` last. */
export interface Section {
  title: string;
  tokens: number;
  items: { text: string; source: Source }[];
}

/** Everything that the model is told about one question. */
export interface Context {
  /** Oldest first. `ours` marks the bot's own answers. */
  talk: { ours: boolean; text: string }[];
  briefing: string;
  question: string;
  sources: Source[];
  exposure: Exposure;
}

export interface Material {
  scene: Scene;
  now: number;
  question: Pick<Said, "id" | "text" | "forwardedFrom" | "attachments">;
  quote?: Quote;
  /** Nobody in the team is known to have written the quoted words. */
  quoteIsOutside: boolean;
  /** The question's files, already framed as outside content. */
  files: string[];
  talk: Talk;
  /** The first message of the session under way. What lies before it is only background. */
  sessionFrom: string;
  sections: Section[];
  /** Tokens for the sections and the talk from before the session, together. */
  background: number;
  /** Tokens for everything. */
  room: number;
}

const TOKENS = { question: 10_000, quote: 1000, root: 500, session: 4000, sessionLine: 1200, earlierLine: 120 };
/** What a line or item costs beyond its words. */
const FRAME = 2;
const OWN_FRAME = 16;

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
    const words = clipTokens(quote.text, share(TOKENS.quote));
    const quoted = indented(material.quoteIsOutside && !quote.ours ? outside("quote", words) : words);
    if (!material.quoteIsOutside) exposure.links.push(...linksIn(words));
    briefing.push(take(`The next message replies to ${quote.ours ? "you" : quote.author}, who wrote: ${quoted}`));
  }

  const lines: Context["talk"] = [];
  /** Adds messages, newest first, until one does not fit. Returns the tokens used. */
  function addTalk(said: Said[], tokens: number, each: number): number {
    let used = 0;
    for (const message of said) {
      const ours = message.author === null;
      const text = ours ? clipTokens(message.text, each) : lineOf(message, scene.timeZone, each);
      const cost = estimateTokens(text) + (ours ? OWN_FRAME : FRAME);
      if (used + cost > tokens) break;
      used += cost;
      lines.unshift({ ours, text });
      drawOn(message);
    }
    return used;
  }
  const inSession = talk.said.filter((said) => said.id >= material.sessionFrom);
  const sessionTokens = Math.min(TOKENS.session, room - share(material.background));
  room -= addTalk(inSession, sessionTokens, Math.min(TOKENS.sessionLine, sessionTokens / 2));
  const sessionIsWhole = lines.length === inSession.length;

  let background = Math.min(material.background, room);
  for (const section of material.sections) {
    // No section may crowd out the talk, which takes whatever is left.
    const fitted = fit(section, Math.min(section.tokens, background / 2));
    if (fitted.length === 0) continue;
    const text = [`${section.title}:`, ...fitted.map((item) => `- ${item.text}`)].join("\n");
    background -= estimateTokens(text) + FRAME;
    briefing.push(text);
    sources.push(...fitted.map((item) => item.source));
  }
  if (sessionIsWhole) addTalk(talk.said.slice(inSession.length), background, TOKENS.earlierLine);

  return { talk: lines, briefing: briefing.join("\n\n"), question, sources, exposure };
}

function setting({ scene: { chat, timeZone }, now }: Material): string {
  const time = stamp(now, timeZone);
  const where = chat.type === "group" ? `the group "${chat.title}"` : "a private chat";
  return `It is ${weekdayOf(time)} ${time} (${timeZone}), in ${where}.`;
}

/** The first item is cut to fit. The others go in whole or not at all. */
function fit({ items }: Section, tokens: number): Section["items"] {
  let left = tokens;
  return items.flatMap((item, index) => {
    const text = indented(index === 0 ? clipTokens(item.text, tokens - FRAME * 2) : item.text);
    const cost = estimateTokens(text) + FRAME;
    if (cost > left) return [];
    left -= cost;
    return { ...item, text };
  });
}
