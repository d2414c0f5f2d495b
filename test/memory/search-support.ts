import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MINUTE } from "../../src/core/clock.ts";
import { indexItems } from "../../src/memory/search/indexing.ts";
import { recall } from "../../src/memory/search/recall.ts";
import { audienceAsLastKnown } from "../../src/people/audience.ts";
import { newId } from "../../src/store/id.ts";
import { messages } from "../../src/store/schema/memory.ts";
import { eitherDb, tempFolder } from "../support/store.ts";

export const NOW = Date.parse("2025-03-12T12:00:00Z");

/** A real database in which to say things and search for them. Every chat is a guest group, and hears only itself. */
export async function memory() {
  const home = tempFolder();
  const db = await eitherDb(home);
  let latest = NOW - 1000 * MINUTE;

  const audience = (id = "launch") => audienceAsLastKnown(db, { id, type: "group", kind: "guest" });
  const hits = async (query, { chat = "launch", ...options } = {}) =>
    recall(db, await audience(chat), [query].flat(), { limit: 10, now: NOW, explicit: true, ...options });

  async function say(text, { chat = "launch", by = "Ira", at = undefined, ...more } = {}) {
    latest += MINUTE;
    const time = typeof at === "string" ? Date.parse(at) : (at ?? latest);
    const id = newId();
    const row = { id, chat, thread: "", post: id, author: by, authorName: by, text, time, storedAt: NOW, ...more };
    await db.insert(messages).values({ ...row, outside: false, addressed: false });
    await indexItems(db, [{ ...row, kind: "message", scope: chat }]);
    return id;
  }

  return {
    db,
    home,
    audience,
    hits,
    say,
    /** Enough idle talk that what is said before and after it are not neighbours. */
    async chatter(count = 5, options = {}) {
      for (let n = 0; n < count; n++) await say(`filler remark number${n}`, { by: "Lin", ...options });
    },
    found: async (query, options = {}) => (await hits(query, options)).map(({ item }) => item.text),
    bytes: () => Buffer.concat(readdirSync(home).map((file) => readFileSync(join(home, file)))),
  };
}
