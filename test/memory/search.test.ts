import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { eq, inArray } from "drizzle-orm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { indexItems, unindexItems } from "../../src/memory/search/indexing.ts";
import { languagesIn } from "../../src/memory/search/recall.ts";
import { indexTidier } from "../../src/memory/search/tidying.ts";
import { recordSources } from "../../src/memory/sources.ts";
import { noteUse } from "../../src/memory/temperature.ts";
import { moveChat } from "../../src/people/moving.ts";
import { postings } from "../../src/store/postgres/schema.ts";
import { facts } from "../../src/store/schema/knowledge.ts";
import { messages } from "../../src/store/schema/memory.ts";
import { ON_POSTGRES } from "../support/store.ts";
import { query } from "../support/team.ts";
import { memory, NOW } from "./search-support.ts";

const UNASKED = { explicit: false };

describe("words", () => {
  it.each([
    ["周四评审合同条款", "合同"],
    ["周四评审合同条款", "合同条款什么时候评审？"],
    ["中台的对账还没做完", "对账"],
    ["我家的猫病了", "猫"],
    ["把Redis升级到7.2", "redis"],
    ["We are deploying on Tuesdays", "deployment deployed"],
    ["We chose Postgres", "choose"],
    ["Meet at the Café Zürich", "cafe zurich"],
    ["That is Priya’s laptop", "PRIYA"],
    ["ＡＰＩ keys rotate monthly", "api"],
    ["Ticket OPS-4312 is closed", "4312"],
    ["Договор подписан", "договор"],
    ["明日はサーバーを再起動します", "サーバー"],
    ["계약서를 보냈습니다", "계약서"],
  ])("finds %s by %s", async (text, query) => {
    const { say, found } = await memory();
    await say("大家同意这个方案, and nothing else matters");
    await say(text);
    expect((await found(query))[0]).toBe(text);
  });

  it("gives a keyword only what has it, and not what shares a character or stands nearby", async () => {
    const { say, found } = await memory();
    await say("同事们都很配合");
    await say("周四评审合同条款");
    await say("收到");
    expect(await found("合同")).toEqual(["周四评审合同条款"]);
    expect(await found("合作")).toEqual([]);
  });

  it("takes query syntax for text", async () => {
    const { say, found } = await memory();
    await say("the budget is near its limit");
    for (const query of [
      '"budget',
      "NOT budget",
      "words:budget*",
      "NEAR(budget",
      "-budget ^",
      "budget'); --",
      "budget\0",
    ]) {
      expect(await found(query), query).toEqual(["the budget is near its limit"]);
    }
    for (const query of ["", "  ", "*", '""', "AND", "🙂", "\ud800"]) expect(await found(query), query).toEqual([]);
  });

  it("indexes, searches for and forgets any text at all", async () => {
    const { db, home, say, hits } = await memory();
    const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), fc.string());
    const property = fc.asyncProperty(anyText, anyText, async (text, by) => {
      const id = await say(`${text} marker`, { by });
      expect((await hits(`marker ${text}`)).map(({ item }) => item.id)).toEqual([id]);
      await unindexItems(db, [id]);
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
    expect(await tokensIn(db, home)).toBe(0);
  });
});

describe("ranking", () => {
  it("finds the answer that follows a question, though it shares no word with it", async () => {
    const { say, chatter, found } = await memory();
    await chatter();
    await say("Which venue did we book for the offsite?");
    await say("The old brewery", { by: "Max" });
    await chatter();
    for (const options of [{}, UNASKED])
      expect((await found("offsite venue", options)).slice(0, 2)).toContain("The old brewery");
  });

  it("follows a thread, and not the talk that ran alongside it", async () => {
    const { say, chatter, found } = await memory();
    const root = await say("Which venue did we book for the offsite?");
    await chatter(3, { thread: "another" });
    await say("The old brewery", { thread: root });
    expect(await found("offsite venue")).toHaveLength(2);
    expect(await found("offsite venue")).toContain("The old brewery");
  });

  it.each([
    [["Max Weber", "Priya Nair", "Ira"], "pricing is too low", "What did Priya say about pricing?"],
    [["张伟", "王小明", "李娜"], "定价太低了", "小明对定价有什么看法？"],
  ])("prefers the speaker whom the question names, of %s", async (names, text, question) => {
    const { say, chatter, hits } = await memory();
    for (const by of names) await say(text, { by }).then(() => chatter());
    expect((await hits(question))[0].item.authorName).toBe(names[1]);
  });

  it.each([
    ["in June", "2024-06-14"],
    ["in June 2023", "2023-06-20"],
    ["on 14 June", "2024-06-14"],
    ["on Nov 3rd, 2024", "2024-11-03"],
    ["on 2024-11-03", "2024-11-03"],
    ["2023年6月", "2023-06-20"],
    ["十一月", "2024-11-03"],
    ["last week", "2025-03-04"],
    ["上周", "2025-03-04"],
  ])("prefers what was said %s", async (when, day) => {
    const { say, chatter, hits } = await memory();
    for (const date of ["2023-06-20", "2024-06-14", "2024-11-03", "2025-03-04", "2025-03-12"]) {
      await say("an outage again", { at: `${date}T09:00Z` }).then(() => chatter());
    }
    expect((await hits(`outage ${when}`))[0].item.time).toBe(Date.parse(`${day}T09:00Z`));
  });

  it("prefers a message that tells a time when asked for one", async () => {
    const { say, chatter, found } = await memory();
    await say("The audit starts Monday").then(() => chatter());
    await say("The audit starts badly");
    expect((await found("When does the audit start?"))[0]).toBe("The audit starts Monday");
  });

  it("finds an old fact among hundreds of later messages with the same word", async () => {
    const { db, say, hits } = await memory();
    const fact = { id: "fact", scope: "launch", text: "We use Postgres", subject: "", time: NOW - DAY };
    const from = { speaker: "Ira", speakerName: "Ira", source: "", thread: "", quote: "", checkedAt: NOW };
    await db.insert(facts).values({ ...fact, ...from, kind: "decision", confidence: "high", status: "current" });
    await indexItems(db, [{ ...fact, kind: "fact", authorName: "Ira" }]);
    for (let n = 0; n < 300; n++) await say("Postgres again", { thread: `${n}`, at: NOW - DAY });
    expect((await hits("postgres")).map(({ kind }) => kind)).toContain("fact");
  });

  it("fuses queries in two languages, and knows which the chat uses", async () => {
    const { db, audience, say, chatter, found } = await memory();
    await say("The contract is signed").then(() => chatter());
    expect(await languagesIn(db, await audience())).toEqual(["en"]);
    await say("合同已经寄出");
    expect((await found(["contract", "合同"])).sort()).toEqual(["The contract is signed", "合同已经寄出"]);
    expect(await languagesIn(db, await audience())).toEqual(["en", "zh"]);
  });
});

describe("unasked", () => {
  it("brings up nothing for small talk, or for a question that shares one word of many", async () => {
    const { say, found } = await memory();
    await say("Thanks, the new list of suppliers is ready today", { by: "Max" });
    for (const query of ["thanks Max", "how are you today?", "How do I reverse a linked list in Python?"]) {
      expect(await found(query), query).toHaveLength(1);
      expect(await found(query, UNASKED), query).toEqual([]);
    }
    expect(await found("Is the supplier list ready?", UNASKED)).toHaveLength(1);
  });

  it("leaves out what is frozen until it is used again", async () => {
    const { db, say, hits } = await memory();
    const id = await say("The wifi password is on the fridge", { at: NOW - 500 * DAY, storedAt: NOW - 500 * DAY });
    expect(await hits("wifi password", UNASKED)).toEqual([]);
    expect(await hits("wifi password")).toMatchObject([{ temperature: "frozen" }]);
    await noteUse(db, [id], NOW);
    expect(await hits("wifi password", UNASKED)).toMatchObject([{ temperature: "hot" }]);
  });

  it("leaves out the question itself, with the talk around it", async () => {
    const { say, chatter, found } = await memory();
    await chatter();
    const id = await say("Who owns the roadmap?");
    expect(await found("Who owns the roadmap?", { except: [id] })).toEqual([]);
  });
});

describe("audience", () => {
  it("is not moved by other chats, in what it finds or in its scores", async () => {
    const { say, hits } = await memory();
    await say("The merger closes in spring");
    const before = await hits("merger closing date");
    for (let n = 0; n < 100; n++) await say("merger closing date is secret", { chat: "board" });
    expect(before).toHaveLength(1);
    expect(await hits("merger closing date")).toEqual(before);
  });

  it("hides an answer that drew on a scope it does not hold, as a match and as a neighbour", async () => {
    const { db, say, found } = await memory();
    await say("What is the salary band?");
    const answer = await say("Ninety thousand euros", { author: null });
    expect(await found("salary band")).toContain("Ninety thousand euros");
    await recordSources(db, answer, [{ id: "elsewhere", scope: "board" }], NOW);
    expect(await found("salary band")).toEqual(["What is the salary band?"]);
    expect(await found("ninety thousand")).toEqual([]);
  });
});

/** How many distinct tokens the word index holds. */
async function tokensIn(db, home) {
  if (ON_POSTGRES) return (await db.selectDistinct({ token: postings.token }).from(postings)).length;
  const sqlite = new Sqlite(join(home, "samovar.db"));
  sqlite.exec("create virtual table temp.vocabulary using fts5vocab(main, search_words, row)");
  const count = sqlite.prepare("select count(*) from vocabulary").pluck().get();
  sqlite.close();
  return count;
}

describe("the index", () => {
  it("replaces an item that is indexed again", async () => {
    const { db, say, found } = await memory();
    const id = await say("Lunch is pizza");
    await db.update(messages).set({ text: "Lunch is sushi" }).where(eq(messages.id, id));
    const edited = { id, kind: "message", scope: "launch", text: "Lunch is sushi", authorName: "Ira", time: NOW };
    await indexItems(db, [edited, edited]);
    expect([await found("pizza"), await found("sushi"), await found("lunch")]).toEqual([
      [],
      [edited.text],
      [edited.text],
    ]);
  });

  it("follows a chat to a new id that has talk already", async () => {
    const { db, say, found } = await memory();
    const id = await say("invoice one", { chat: "old" });
    await say("invoice two", { chat: "new" });
    await db.atomically((tx) => moveChat(tx, "old", "new"));
    expect((await found("invoice", { chat: "new" })).sort()).toEqual(["invoice one", "invoice two"]);
    await unindexItems(db, [id]);
    expect(await found("invoice", { chat: "new" })).toEqual(["invoice two"]);
  });

  it.skipIf(ON_POSTGRES)("leaves neither text nor terms in the files once they are scrubbed", async () => {
    const { db, say, chatter, bytes, found } = await memory();
    const doomed = [];
    for (let n = 0; n < 30; n++) {
      doomed.push(await say(`Zanzibar${n} 猎头联系了我 ${"quokka ".repeat(n * 50)}`, { by: "Oyelaran" }));
      await chatter(20);
    }
    const traces = () =>
      ["Zanzibar", "zanzibar", "quokka", "猎头", "猎", "oyelaran"].filter((trace) => bytes().includes(trace));
    await unindexItems(db, doomed);
    await db.delete(messages).where(inArray(messages.id, doomed));
    expect(traces()).toHaveLength(6);
    await db.scrub();
    expect(traces()).toEqual([]);
    expect(await found("filler")).toHaveLength(10);
  });

  it.skipIf(ON_POSTGRES)("leaves not even a forgotten word's token", async () => {
    const { db, home, say, bytes } = await memory();
    const id = await say("zanzibar");
    const sqlite = new Sqlite(join(home, "samovar.db"));
    sqlite.exec("create virtual table temp.vocabulary using fts5vocab(main, search_words, row)");
    // FTS5 writes only what a token does not share with the one before it.
    const endings = sqlite.prepare("select substr(term, -5) from vocabulary").pluck().all();
    sqlite.close();
    const left = () => endings.filter((ending) => bytes().includes(ending));
    expect(left()).not.toEqual([]);
    await unindexItems(db, [id]);
    await db.scrub();
    expect(left()).toEqual([]);
  });
});

it("finds, unasked, an old message with two words that have each become common since", async () => {
  const { db, say, found } = await memory();
  await say("the invoice for the boathouse is paid");
  const later = Array.from({ length: 1400 }, (_, n) => ({
    ...{ id: `later ${n}`, chat: "launch", scope: "launch", kind: "message", thread: "", authorName: "Lin" },
    ...{
      text: n % 2 ? "another invoice" : "at the boathouse",
      time: NOW,
      storedAt: NOW,
      outside: false,
      addressed: false,
    },
  }));
  await db.insertAll(
    messages,
    later.map(({ scope, kind, ...row }) => ({ ...row, author: "Lin" })),
  );
  await indexItems(db, later);
  expect(await found("boathouse invoice?", UNASKED)).toContain("the invoice for the boathouse is paid");
});

it.skipIf(ON_POSTGRES)("merges a grown index when nothing is being said, and still finds and forgets", async () => {
  const { db, home, say, found } = await memory();
  const id = await say("the boathouse holds forty");
  const item = (n) => ({
    id: `item ${n}`,
    kind: "message",
    scope: "other",
    text: `w${n}`,
    authorName: "Lin",
    time: NOW,
  });
  for (let batch = 0; batch < 5; batch++)
    await indexItems(
      db,
      Array.from({ length: 2000 }, (_, n) => item(batch * 2000 + n)),
    );
  const segments = () => query(home, "select distinct segid from search_words_idx").length;
  const tidy = indexTidier(db);
  for (const text of ["one", "two"]) await say(text).then(tidy);
  expect(segments()).toBeGreaterThan(1);

  for (let second = 0; second < 5; second++) await tidy();
  expect([segments(), await found("boathouse")]).toEqual([1, ["the boathouse holds forty"]]);
  await say("a little more");
  for (const look of [tidy, tidy, ...Array(2).fill(indexTidier(db))]) await look();
  expect(segments()).toBe(2);
  await unindexItems(db, [id]);
  expect(await found("boathouse")).toEqual([]);
});
