import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, it } from "vitest";
import { addCase } from "../../src/memory/cases.ts";
import { addEdges } from "../../src/memory/edges.ts";
import { writeExport } from "../../src/memory/export/export.ts";
import { literal } from "../../src/memory/export/markdown.ts";
import { addFact, supersede } from "../../src/memory/facts/facts.ts";
import { storeAnswer } from "../../src/memory/history.ts";
import { writeNote } from "../../src/memory/notes.ts";
import { audienceAsLastKnown, OPERATOR } from "../../src/people/audience.ts";
import { findChat } from "../../src/people/directory.ts";
import { instructions } from "../../src/store/schema/knowledge.ts";
import { messages, nextSteps, profileEntries, sessionLogs } from "../../src/store/schema/memory.ts";
import { fileOf, folderOf, importInto, jsonLinesOf, storedIn } from "../support/importing.ts";
import { tempDb, tempFolder } from "../support/store.ts";

const time = Date.UTC(2024, 1, 1, 9, 30);
const line = (chat, id, text, more = {}) => ({
  chat,
  id,
  author: "slack:U1",
  authorName: "Ira",
  time: time + id,
  text,
  ...more,
});

/** Two chats with one of everything. Whatever must stay in `board` says SECRET. */
async function remembered() {
  const db = tempDb();
  const lines = [
    line("ops", 1, "We use MySQL", { chatTitle: "../Ops: #1 [a|b]" }),
    line("ops", 2, "![[x]] #tag <img src=x>", {
      author: "CON",
      authorName: null,
      thread: "1",
      files: ["a.pdf"],
      forwardedFrom: "Lin",
    }),
    line("ops", 3, "Build passed", { author: "con", authorName: null, bot: true, time: "2024-03-01T00:00:00Z" }),
    line("board", 4, "SECRET", { chatTitle: "SECRET board", author: "slack:U2", authorName: "SECRET person" }),
  ];
  await importInto(db, fileOf(jsonLinesOf(...lines)));
  const [first, , secret] = await storedIn(db);
  const from = [{ id: secret.id, scope: "board" }];
  const writing = { tx: db, now: time, timeZone: "UTC" };
  const by = { author: "slack:U1", authorName: "Ira", time };
  const fact = (text, more = {}, sources = []) =>
    addFact(
      writing,
      {
        scope: "ops",
        text,
        kind: "decision",
        subject: "Database",
        speaker: "slack:U1",
        speakerName: "Ira",
        source: first.id,
        thread: "",
        post: "1",
        quote: first.text,
        confidence: "high",
        time,
        until: null,
        ...more,
      },
      sources,
    );

  const newer = await fact("We use [[Postgres|PG]] now", { time: time + 9 });
  await supersede(writing, newer, await fact("We use MySQL"));
  await addEdges(db, newer.id, "causedBy", [(await fact("SECRET reason", { subject: "SECRET topic" }, from)).id]);
  await writeNote(db, { ...by, scope: "ops", topic: "On call", text: "Ask about the [[database]]![[Pager]]" }, []);
  await addCase(
    db,
    { chat: { id: "ops" }, person: { id: by.author, name: by.authorName } },
    { time: by.time, kind: "postmortem", outside: false, trigger: "Disk full?", details: { Fix: "Rotate [[logs]]" } },
    [],
  );
  await storeAnswer(db, { chat: "ops", event: first.id }, "SECRET answer", { sources: from, outside: false }, time);
  await db.insert(sessionLogs).values({
    id: "s",
    scope: "ops",
    summary: "Chose a database",
    outside: false,
    decisions: ["Postgres"],
    openQuestions: [],
    time,
  });
  await db.insert(nextSteps).values({
    id: "n",
    outside: false,
    scope: "ops",
    line: "",
    session: "s",
    text: "Migrate",
    owner: "slack:U1",
    ownerName: "Ira",
    due: time,
    time,
  });
  await db
    .insert(profileEntries)
    .values({ id: "p", person: "slack:U1", scope: "board", field: "plan", value: "SECRET", time });
  await db
    .insert(instructions)
    .values({ id: "i", scope: "board", author: "slack:U2", forAll: true, text: "SECRET rule", time });
  return db;
}

const filesIn = (folder): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [path.slice(folder.length + 1), readFileSync(path, "utf8")]),
  );

async function exported(db, audience = OPERATOR, folder = tempFolder()) {
  await writeExport(db, audience, folder);
  return filesIn(folder);
}

it("writes pages whose links all resolve, under names that are safe everywhere", async () => {
  const files = await exported(await remembered());
  const pages = Object.keys(files).filter((path) => path.endsWith(".md"));
  const links = pages.flatMap((path) => [...files[path].matchAll(/(?<!\\)\[\[([^\]|#]+)(?:#(\^[^|]+))?/g)]);
  expect(links.length).toBeGreaterThan(30);
  for (const [, target, block = ""] of links) expect(files[`${target}.md`], target).toContain(block);
  for (const path of pages) expect(path).not.toMatch(/[<>:"|?*#^[\]]|\/\.|\/con\./i);
  expect(new Set(pages.map((path) => path.toLowerCase())).size).toBe(pages.length);

  expect(files["Facts/We use MySQL.md"]).toMatch(/status: superseded.*#\^.*Superseded by: \[\[Facts\/We use PG now/s);
  expect(files["Decisions.md"]).toContain("[[Facts/We use PG now|");
  expect(files["Notes/On call.md"]).toContain("Ask about the [[Notes/Database|database]]\\![[Notes/Pager|Pager]]");
  expect(files["Cases/Disk full.md"]).toContain("## Fix\n\nRotate [[Notes/logs|logs]]");
  expect(files[pages.find((path) => path.startsWith("Sessions/"))]).toContain(
    "- [ ] Migrate ([[People/Ira|Ira]], due 2024-02-01)",
  );
  expect(files["People/Ira.md"]).toContain("plan: SECRET");
});

it("gives a chat nothing that it may not hear, not even a name", async () => {
  const db = await remembered();
  const files = JSON.stringify(await exported(db, await audienceAsLastKnown(db, await findChat(db, "ops"))));
  expect(files).toContain("Superseded by");
  expect(files).not.toMatch(/secret/i);
});

it("writes messages that import as they were, without the bot's answers", async () => {
  const [db, fresh, folder] = [await remembered(), tempDb(), tempFolder()];
  expect((await exported(db, OPERATOR, folder))["data/answers.jsonl"]).toContain("SECRET answer");
  expect(await importInto(db, folder)).toMatchObject({ added: 0, known: 4, problems: [] });
  await importInto(fresh, folder);
  const talkIn = async (one) =>
    (await storedIn(one)).filter(({ author }) => author).map(({ id, storedAt, ...said }) => said);
  expect(await talkIn(fresh)).toEqual(await talkIn(db));
});

it("replaces its own files and no others", async () => {
  const db = await remembered();
  const folder = folderOf({ "Decisions.md": "mine", "Notes/Diary.md": "mine too" });
  await exported(db, OPERATOR, folder);
  appendFileSync(join(folder, "Notes/On call.md"), "edited");
  await db.delete(messages).where(eq(messages.chat, "board"));
  for (const _ of ["again", "and again"])
    expect((await writeExport(db, OPERATOR, folder)).kept.sort()).toEqual(["Decisions.md", "Notes/On call.md"]);
  expect(filesIn(folder)).toMatchObject({
    "Decisions.md": "mine",
    "Notes/Diary.md": "mine too",
    "Notes/On call.md": expect.stringMatching(/edited$/),
  });
  expect([existsSync(join(folder, "Chats/SECRET board")), existsSync(join(folder, "People/SECRET person.md"))]).toEqual(
    [false, false],
  );
});

it("keeps any words as words", () => {
  const piece = fc.constantFrom(
    ..."\\`*_[]()<>#|~$^&%=-+!:.1a \n",
    "&amp;",
    "```",
    "1. ",
    "[[a]]",
    "    ",
    "https://a.example/a_b_",
  );
  const wordsOf = (node) =>
    ["root", "paragraph", "link"].includes(node.type)
      ? node.children.map(wordsOf).join("")
      : node.type === "text"
        ? node.value
        : `<${node.type}>`;
  const squeezed = (text) => text.replaceAll(/\s+/g, " ").replaceAll("%25", "%").trim();
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
      expect(squeezed(wordsOf(fromMarkdown(literal(text))))).toBe(squeezed(text));
      expect(literal(text).replaceAll(/\\.|<https[^>]*>/g, "")).not.toMatch(/\[|#|\$|%%|==|\^|\||~/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
