import type { PromptMessage } from "./port.ts";

/** What most structured calls send: what to do, and what to do it to. */
export const simplePrompt = (instructions: string, material: string): PromptMessage[] => [
  { role: "system", text: instructions },
  { role: "user", text: material },
];

/** With a blank line between them. Missing and empty parts are left out. */
export const promptText = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

/** Counted from 1, so that a model can answer with an item's number. */
export const numberedList = (items: string[]): string => items.map((item, index) => `${index + 1}. ${item}`).join("\n");

/** Empty if there are no items. */
export const titledList = (title: string, items: string[]): string =>
  items.length > 0 ? `${title}:\n${items.map((item) => `- ${item}`).join("\n")}` : "";
