import type { Text } from "../reply.ts";

export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** As a model is told them. */
export const LANGUAGE_NAMES: Record<Language, string> = { en: "English", zh: "Chinese" };

/** What differs between channels in the bot's own messages. */
export interface Manner {
  /** A command as it is typed on this channel. */
  cmd(line: string): Text;
  /** A mention of the bot, and whatever follows it. */
  mention(rest?: string): Text;
}

/** One topic's messages: `english(…).chinese(…)`. English sets the shape, so a missing translation is a type error. */
export const english = <T>(en: (manner: Manner) => T) => ({
  chinese: (zh: (manner: Manner) => T): Record<Language, (manner: Manner) => T> => ({ en, zh }),
});

/** Reads `zh-CN`, `ZH_hans`, `English`, `中文` and the like. */
export function languageOf(name: string | null | undefined): Language | undefined {
  const typed = name?.normalize("NFKC").trim() ?? "";
  if (/^(zh([-_].*)?|cn|chinese|(简体)?中文)$/i.test(typed)) return "zh";
  return /^(en([-_].*)?|english|英[语文])$/i.test(typed) ? "en" : undefined;
}
