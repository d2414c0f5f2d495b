import { hash } from "node:crypto";
import { fold } from "../core/text.ts";

/** A short name by which people and models point at an item, such as `#k3f9z`: no word, and no issue's number. */
export function refOf(id: string): string {
  const number = Number.parseInt(hash("sha256", id).slice(0, 12), 16);
  return `#${(10 + (number % 26)).toString(36)}${Math.floor(number / 26) % 10}${Math.floor(number / 260)
    .toString(36)
    .slice(-3)}`;
}

export const isRefTo = (typed: string, id: string): boolean => `#${fold(typed).replace(/^#/, "")}` === refOf(id);
