import { randomInt } from "node:crypto";
import { fold } from "../core/text.ts";

/** Without the letters and digits that look alike. */
const ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";

const half = (): string => Array.from({ length: 5 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");

export const newCode = (): string => `${half()}-${half()}`;

/** A code as it compares, however it was spaced or cased. */
export const bareCode = (typed: string): string => fold(typed).replaceAll(/[^a-z0-9]/g, "");
