import type { Clock } from "../../core/clock.ts";
import type { ChatId } from "../../core/ids.ts";
import type { Db } from "../../store/db.ts";
import type { BadRecord, Entry, PastMessage } from "./past.ts";
import { type Counts, noCounts, type Storing, storePast } from "./store.ts";

/** A running bot waits while a batch is written, so one must stay well within its patience. */
const BATCH = { sqlite: { messages: 8000, characters: 2_000_000 }, postgres: { messages: 500, characters: 60_000 } };

/** A writer that waits for SQLite tries only ten times a second, and could miss the gap between two batches until it gave up. */
const GIVE_WAY = 250;

export interface Imported extends Counts {
  /** How many records could be read, and how many could not. */
  read: number;
  bad: number;
  /** Those that gained a message. */
  chats: ChatId[];
}

interface Importing extends Omit<Storing, "now"> {
  clock: Clock;
  report(bad: BadRecord): void;
  /** Whether another process may be waiting to write. */
  isShared?(): boolean;
}

/** Stores what a reader yields, a transaction at a time. Cut short, it is finished by running it again. */
export async function importEntries(db: Db, entries: AsyncIterable<Entry>, importing: Importing): Promise<Imported> {
  const most = BATCH[db.kind];
  const total = noCounts();
  const chats = new Set<ChatId>();
  const batch: PastMessage[] = [];
  let characters = 0;
  let read = 0;
  let bad = 0;

  async function commit(): Promise<void> {
    const storing = { ...importing, now: importing.clock.now() };
    const stored = await db.atomically((tx) => storePast(tx, batch.splice(0), storing));
    for (const count of Object.keys(total) as (keyof Counts)[]) total[count] += stored[count];
    for (const chat of stored.chats) chats.add(chat);
    characters = 0;
  }

  for await (const entry of entries) {
    if ("problem" in entry) {
      bad++;
      importing.report(entry);
      continue;
    }
    read++;
    characters += lengthOf(entry);
    if (batch.push(entry) < most.messages && characters < most.characters) continue;
    await commit();
    if (importing.isShared?.()) await importing.clock.sleep(GIVE_WAY);
  }
  await commit();
  return { ...total, read, bad, chats: [...chats] };
}

/** A name can be as long as a text. */
const lengthOf = ({ text, author, chat, forwardedFrom = "", attachments = [] }: PastMessage): number =>
  attachments.reduce(
    (sum, { name }) => sum + name.length,
    text.length + author.name.length + (chat.title?.length ?? 0) + forwardedFrom.length,
  );
