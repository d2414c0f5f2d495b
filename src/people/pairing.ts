import type { Message } from "../core/event.ts";
import { fold } from "../core/text.ts";
import type { Db } from "../store/db.ts";
import { readValue, writeValue } from "../store/values.ts";
import type { Desk } from "./call.ts";
import { bareCode, newCode } from "./codes.ts";
import type { PersonRow } from "./directory.ts";
import { owners, setRole } from "./directory.ts";

const PAIRING_CODE = "pairing code";

/** The code that makes its first sender an owner. It exists only while there is no owner. */
export const pairingCode = (db: Db): Promise<string | undefined> =>
  db.atomically(async (tx) => {
    const wanted = (await owners(tx)).length === 0;
    const code = wanted ? ((await readValue(tx, PAIRING_CODE)) ?? newCode()) : undefined;
    await writeValue(tx, PAIRING_CODE, code);
    return code;
  });

/** Uses the code up if `text` is that code, however it is spaced, with or without `/pair` or `/start`. */
async function usePairingCode(db: Db, text: string): Promise<boolean> {
  const typed = bareCode(fold(text).replace(/^\s*\/?(pair|start)\s/, ""));
  const code = typed.length === 10 && (await readValue(db, PAIRING_CODE));
  if (!code || typed !== bareCode(code)) return false;
  await writeValue(db, PAIRING_CODE, undefined);
  return true;
}

/** Makes the author of a private message an owner if it is the code. */
export async function pair({ tx, tell }: Desk, author: PersonRow, { text, key, thread }: Message): Promise<boolean> {
  if (text.length > 40 || !(await usePairingCode(tx, text))) return false;
  await setRole(tx, author.id, "owner");
  await tell(`paired ${key}`, { chat: author.id, thread }, (words) => words.access.paired);
  return true;
}
