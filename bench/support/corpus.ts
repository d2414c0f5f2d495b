import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemClock as clock, MINUTE } from "../../src/core/clock.ts";
import { importEntries } from "../../src/memory/import/import.ts";
import { audienceAsLastKnown } from "../../src/people/audience.ts";
import { findChat } from "../../src/people/directory.ts";
import type { Db } from "../../src/store/db.ts";
import { openSqlite } from "../../src/store/sqlite.ts";

export const SETS = { English: "recall-en", Chinese: "recall-zh" };

export interface Line {
  chat: string;
  id: string;
  author: string;
  time: string;
  text: string;
}

const linesOf = (file: string) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const readSet = (data: string, set: string) => ({
  messages: linesOf(join(data, set, "messages.jsonl")) as Line[],
  questions: linesOf(join(data, set, "questions.jsonl")) as { chat: string; question: string; evidence: string[] }[],
});

/**
 * `count` messages drawn from `messages` at random, the same ones each time, a minute apart. Chats take turns in bursts,
 * so no chat lies in one piece on disk.
 */
export function* drawn(messages: Line[], count: number, chatOf: (burst: number) => string): Iterable<Line> {
  let seed = 1;
  for (let n = 0; n < count; n++) {
    seed = (seed * 48_271) % 2_147_483_647;
    const { author, text } = messages[seed % messages.length];
    const time = new Date(Date.UTC(2022, 5) + n * MINUTE).toISOString();
    yield { chat: chatOf(Math.floor(n / 20)), id: String(n), author, time, text };
  }
}

/** Fills a database through the importer. */
export function corpusIn(db: Db) {
  async function* entriesOf(lines: Iterable<Line>) {
    for (const { chat, id, author, time, text } of lines) {
      const by = { id: `import:${author}`, is: "person" as const, name: author };
      yield { chat: { id: chat, type: "group" as const }, post: id, author: by, text, time: Date.parse(time) };
    }
  }
  return {
    db,
    load: (lines: Iterable<Line>) =>
      importEntries(db, entriesOf(lines), { clock, redact: (text) => text, report() {} }),
    audienceOf: async (chat: string) => audienceAsLastKnown(db, await findChat(db, chat)),
  };
}

/** An empty SQLite database. */
export function openCorpus() {
  const folder = mkdtempSync(join(tmpdir(), "samovar-bench-"));
  const file = join(folder, "samovar.db");
  const { db, close } = openSqlite(file);
  return {
    ...corpusIn(db),
    file,
    async close() {
      await close();
      rmSync(folder, { recursive: true });
    },
  };
}
