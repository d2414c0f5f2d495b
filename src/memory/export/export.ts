import { type Audience, scopesOf } from "../../people/audience.ts";
import { findPerson } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { chats } from "../../store/schema/people.ts";
import { openFolder } from "./folder.ts";
import { heldFor, talkIn } from "./held.ts";
import { writeHubs } from "./hubs.ts";
import { writeItems } from "./items.ts";
import { writeTalk } from "./talk.ts";
import { Vault } from "./vault.ts";

export interface Exported {
  counts: Record<"message" | "fact" | "note" | "case" | "session log", number>;
  /** Files that were left as they were, by their path in the folder. */
  kept: string[];
}

const TIMES = new Set(["time", "until", "checkedAt", "due"]);

const jsonLine = (row: object): string =>
  `${JSON.stringify(row, (key, value) => (TIMES.has(key) && typeof value === "number" ? new Date(value).toISOString() : value))}\n`;

/** Writes what the audience may hear as an Obsidian vault, with the same as JSON Lines in its `data` folder. */
export async function writeExport(
  db: Db,
  audience: Audience,
  folder: string,
  { now, timeZone }: { now: number; timeZone: string } = { now: Date.now(), timeZone: "UTC" },
): Promise<Exported> {
  const held = await heldFor(db, audience, now);
  const known = new Map((await db.select().from(chats)).map((chat) => [chat.id, chat]));
  const vault = new Vault(await openFolder(folder), known, timeZone);

  const sources = new Set(held.facts.map(({ source }) => source));
  const talk = await writeTalk(
    vault,
    (await scopesOf(db, audience)).sort(),
    (chat) => talkIn(db, audience, chat),
    sources,
  );
  for (const person of new Set(held.profiles.map((entry) => entry.person)))
    vault.person(person, (await findPerson(db, person))?.name ?? person);
  writeItems(vault, held, talk);
  writeHubs(vault, held, talk);

  const listed = (shelf: "People" | "Chats") =>
    [...vault.pages.on(shelf)].map(([id, { title }]) => ({ id, name: title }));
  for (const [name, rows] of Object.entries({ ...held, people: listed("People"), chats: listed("Chats") })) {
    vault.folder.put(`data/${name}.jsonl`, rows.map(jsonLine).join(""));
  }
  const counts = {
    message: talk.count,
    fact: held.facts.length,
    note: held.notes.filter(({ current }) => current).length,
    case: held.cases.length,
    "session log": held.sessions.length,
  };
  return { counts, kept: [...vault.folder.kept] };
}
