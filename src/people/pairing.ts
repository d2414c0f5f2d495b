import { randomInt } from "node:crypto";
import { fold } from "../core/text.ts";
import type { Db } from "../store/db.ts";
import { readValue, writeValue } from "../store/values.ts";
import { owners } from "./directory.ts";

const PAIRING_CODE = "pairing code";
/** Without the letters and digits that look alike. */
const ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";

/** The code that makes its first sender an owner. It exists only while there is no owner. */
export async function pairingCode(db: Db): Promise<string | undefined> {
  const half = (): string => Array.from({ length: 5 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const wanted = (await owners(db)).length === 0;
  const code = wanted ? ((await readValue(db, PAIRING_CODE)) ?? `${half()}-${half()}`) : undefined;
  await writeValue(db, PAIRING_CODE, code);
  return code;
}

/** Uses the code up if `text` is that code, however it is spaced, with or without `/pair` or `/start`. */
export async function usePairingCode(db: Db, text: string): Promise<boolean> {
  const bare = (typed: string): string =>
    fold(typed)
      .replace(/^\s*\/?(pair|start)\s/, "")
      .replaceAll(/[^a-z0-9]/g, "");
  const code = await readValue(db, PAIRING_CODE);
  if (!code || bare(text) !== bare(code)) return false;
  await writeValue(db, PAIRING_CODE, undefined);
  return true;
}
