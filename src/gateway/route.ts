import { distance } from "fastest-levenshtein";
import type { Skill } from "../agents/library.ts";
import { skillCalled } from "../agents/skills/finding.ts";
import { ALIASES } from "../agents/skills/skill.ts";
import type { Message } from "../core/event.ts";
import { isQuestion } from "../core/small-talk.ts";
import { fold, standsAt } from "../core/text.ts";
import type { Command } from "../people/call.ts";

export type Route =
  | { to: "command"; name: string; args: string; subject?: string }
  | { to: "skill"; name: string; input: string }
  | { to: "unknownCommand"; typed: string; near?: string }
  /** `perhaps` is the command that it is for if it turns out to ask for a change. */
  | { to: "chat"; perhaps?: { name: string; subject: string } };

export interface Routes {
  commands: Pick<Command, "name" | "bare">[];
  skills: Skill[];
}

/** `/name`, `/name@bot`, and the same in full-width letters. A second slash makes it a path. */
const SLASHED =
  /^[/／]\s?([\w\-Ａ-Ｚａ-ｚ０-９＿]{1,64})(?:[@＠]([\wＡ-Ｚａ-ｚ０-９＿]+))?(?![\w/Ａ-Ｚａ-ｚ]|\.\w)[\s:：]*(.*)$/s;

/** "Roundtable was a waste of time" is talk about a skill, and no request for it. */
const ABOUT_IT =
  /^(?:(?:was|wasn't|has|hasn't|had|didn't|went|took|said|says|seems|seemed|looks|looked|failed|results?|notes?|summary|velocity|planning|review is|retro\w*|ends|starts)\b|is (?:a|so|too|not|broken|slow)\b|的|太|真)/i;

const HELP: Route = { to: "command", name: "help", args: "" };
const HELP_IN_CHINESE = /^[/／]?\s?帮助[?？.。!！]*$/;

const IN_A_WHILE = /in (?:\d[\d.]* ?|an? )(?:[smhdw]|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)(?![a-z])/;
const ON_A_DAY =
  /(?:tomorrow|tonight|(?:on |next |every )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b(?!['’]|,? (?:wh(?:at|o|y|en|ere|ich)|how)\b)/;
/** Only openings that plainly name a time: "remind me in 2 sentences" and "remind me Monday's plan" are for the model. */
const REMINDS = new RegExp(`^(?:please )?remind (me (?:${IN_A_WHILE.source}|at \\d|${ON_A_DAY.source}).*)$`, "is");
const REMINDS_IN_CHINESE =
  /^请?((?:[今明后]天|今晚|(?:下|每)?(?:周|星期)[一二三四五六日天]|[\d一两二三四五六七八九十半个 ]+(?:分钟|小时|天)后)[上中下午早晚\d一两二三四五六七八九十点半分:： ]*提醒我(?!们?的).+)(?<!什么|谁)$/s;

export const isSlashed = (text: string): boolean => SLASHED.test(text);

/** Recognises a mention that the platform did not, as one typed in full-width letters. */
export function withMention(message: Message, handle: string): Message {
  const text = message.text.trim();
  if (message.forwardedFrom) return message;
  const addressee = SLASHED.exec(text)?.[2];
  if (addressee) return { ...message, text, names: fold(`@${addressee}`) === fold(handle) ? "us" : "others" };
  const rest = after(text, fold(handle));
  if (rest !== undefined) return { ...message, text: rest, names: "us" };
  return text === message.text ? message : { ...message, text };
}

/** Decides by code alone what a message that wakes the bot is asking for. */
export function routeOf(message: Message, routes: Routes): Route {
  const { text, forwardedFrom, attachments, quote } = message;
  if (forwardedFrom) return { to: "chat" };
  const route = bySlash(text, routes) ?? byWords(message, routes);
  return route ?? (text || attachments?.length || quote ? { to: "chat" } : HELP);
}

function bySlash(text: string, { commands, skills }: Routes): Route | undefined {
  if (!/^[/／]/.test(text)) return undefined;
  // A skill's name may have letters that no platform takes for a command.
  for (const { name } of skills) {
    const input = after(text.slice(1), name);
    if (input !== undefined && /[^\w-]/.test(name)) return { to: "skill", name, input };
  }

  const [, slashed, , args = ""] = SLASHED.exec(text) ?? [];
  if (!slashed) return undefined;
  const typed = fold(slashed);
  const name = ALIASES.get(typed) ?? typed;
  if (commands.some((command) => command.name === name))
    return { to: "command", name, args: args.replace(/^[?？.。!！]+$/, "") };
  const skill = skillCalled(skills, name);
  if (skill) return { to: "skill", name: skill.name, input: args };
  const known = [...commands, ...skills.filter(({ learned }) => !learned)].map((one) => one.name);
  return { to: "unknownCommand", typed, near: nearest(typed, known) };
}

/** Without a slash, it is a command only if it cannot be read as talk. */
function byWords({ text, quote }: Message, { commands, skills }: Routes): Route | undefined {
  if (HELP_IN_CHINESE.test(text)) return HELP;
  // A model that cannot call tools would promise the reminder and set none.
  const reminder = (REMINDS.exec(text) ?? REMINDS_IN_CHINESE.exec(text))?.[1];
  if (reminder && !isQuestion(text) && !quote) return { to: "command", name: "remind", args: reminder };

  // All talk comes through here, and most of it can be told from every phrase by its first letter.
  const initial = fold(text.slice(0, 2))[0];
  const following = (phrase: string): string | undefined => (phrase[0] === initial ? after(text, phrase) : undefined);
  for (const { name, bare } of commands) {
    const rest = following(name);
    if (rest === undefined) continue;
    if (/^[.!。！]*$/.test(rest)) return { to: "command", name, args: "" };
    if (bare?.test(fold(rest))) return { to: "command", name, args: rest };
  }
  for (const { name, triggers, takesFiles, unlisted } of skills) {
    if (unlisted || (name[0] !== initial && !triggers.some((phrase) => phrase[0] === initial))) continue;
    // A skill that lists its triggers may have a name that opens ordinary requests too, as "audit" does.
    const byName =
      (triggers.length === 0 && !isQuestion(text)) || /^\s*([:：]|[.!。！]*$)/.test(text.slice(name.length));
    const phrases = [...(byName ? [name] : []), ...triggers].sort((a, b) => b.length - a.length);
    const input = phrases.map(following).find((rest) => rest !== undefined);
    // Work is ordered, and not asked about.
    if (input !== undefined && !ABOUT_IT.test(input) && !(takesFiles && isQuestion(input)))
      return { to: "skill", name, input };
  }
  return undefined;
}

/** What follows `phrase` (folded), if the text opens with it. */
function after(text: string, phrase: string): string | undefined {
  const opens =
    standsAt(fold(text.slice(0, phrase.length + 1)), phrase, 0) && !/^['’-]/.test(text.slice(phrase.length));
  return opens ? text.slice(phrase.length).replace(/^[\s:：,，]+/, "") : undefined;
}

function nearest(typed: string, names: string[]): string | undefined {
  const sorted = (word: string): string => [...word].sort().join("");
  // Two swapped letters are two edits, but one slip.
  const slips = (name: string): number => distance(typed, name) - (sorted(typed) === sorted(name) ? 1 : 0);
  const [best] = names.toSorted((a, b) => slips(a) - slips(b));
  return best && slips(best) <= (best.length > 5 ? 2 : 1) ? best : undefined;
}
