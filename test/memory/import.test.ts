import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { readTime } from "../../src/memory/import/dates.ts";
import { recall } from "../../src/memory/search/recall.ts";
import { audienceAsLastKnown } from "../../src/people/audience.ts";
import { findChat, findPerson, setRole, updateChat, updatePerson } from "../../src/people/directory.ts";
import { tombstones } from "../../src/store/schema/knowledge.ts";
import { members } from "../../src/store/schema/people.ts";
import { SAMOVAR, spawnNode } from "../support/child.ts";
import { fileOf, folderOf, importInto, jsonLinesOf, storedIn } from "../support/importing.ts";
import { tempDb } from "../support/store.ts";

const line = (id, text, more = {}) => ({ chat: "ops", id, author: "Zoë", time: "2024-02-01T09:30:00Z", text, ...more });
const textsIn = async (db) => (await storedIn(db)).map(({ text }) => text);

async function heardBy(db, id, query, chat = { type: "private", kind: "guest" }) {
  const audience = await audienceAsLastKnown(db, { id, ...chat });
  return (await recall(db, audience, [query], { limit: 10, now: Date.now(), explicit: true })).length;
}

describe("JSON Lines", () => {
  it("keeps the file's order within one instant, and adds nothing the second time", async () => {
    const db = tempDb();
    const texts = Array.from({ length: 30 }, (_, n) => `message ${n}`);
    const file = fileOf(jsonLinesOf(...texts.map((text, n) => line(`D1:${n}`, text))));
    expect(await importInto(db, file)).toMatchObject({ added: 30, known: 0, chats: ["ops"] });
    expect(await importInto(db, file)).toMatchObject({ added: 0, known: 30, chats: [] });
    expect(await textsIn(db)).toEqual(texts);
  });

  it("reads the same with a byte-order mark, CRLF and blank lines", async () => {
    const db = tempDb();
    const saved = `\ufeff${jsonLinesOf(line(1, "数据库"), line(2, "a\u2028b")).replaceAll("\n", "\r\n \r\n")}`;
    expect(await importInto(db, fileOf(saved))).toMatchObject({ problems: [] });
    expect(await textsIn(db)).toEqual(["数据库", "a\u2028b"]);
  });

  it("reports each bad line by number and stores the rest", async () => {
    const db = tempDb();
    const bytes = Buffer.concat([
      Buffer.from(
        `{"chat": oops\n${jsonLinesOf(line(1, "first"), line(2, undefined), line(3, "x", { time: "01/02/2024" }))}`,
      ),
      Buffer.from(jsonLinesOf(line(4, "café")), "latin1"),
      Buffer.from(jsonLinesOf(line(5, "last"))),
    ]);
    expect((await importInto(db, fileOf(bytes))).problems).toEqual([
      "file:1: it is not valid JSON",
      'file:3: "text" is missing or malformed',
      expect.stringMatching(/^file:4: time "01\/02\/2024" may have the day or the month first.*--dates/),
      expect.stringMatching(/^file:5: it is not UTF-8/),
    ]);
    expect(await textsIn(db)).toEqual(["first", "last"]);
  });

  it("is heard at the terminal alone, even in a chat called team", async () => {
    const db = tempDb();
    await setRole(db, "telegram:1", "owner");
    const by = { author: "telegram:2", authorName: "Max" };
    await importInto(
      db,
      fileOf(
        jsonLinesOf(
          line(1, "zebra", by),
          line(1, "zebra", { chat: "team:" }),
          line(1, "zebra", { chat: "telegram:3" }),
        ),
      ),
    );
    expect(await heardBy(db, "terminal:you", "zebra")).toBe(2);
    expect(await heardBy(db, "telegram:3", "zebra")).toBe(1);
    expect(await heardBy(db, "telegram:1", "zebra")).toBe(0);
    expect(await heardBy(db, "telegram:2", "zebra")).toBe(0);
    expect(await heardBy(db, "telegram:-5", "zebra", { type: "group", kind: "open" })).toBe(0);
    expect(await findPerson(db, "telegram:2")).toMatchObject({ name: "Max", role: "none" });
  });

  it("leaves out what was forgotten, blocked or is too old, and redacts credentials", async () => {
    const db = tempDb();
    const now = { time: new Date().toISOString() };
    await importInto(db, fileOf(jsonLinesOf(line(0, `key xoxb-${"1".repeat(12)}`, { ...now, author: "slack:U1" }))));
    await updateChat(db, "ops", { retentionDays: 30 });
    await updatePerson(db, "slack:U1", { forgottenAt: Date.now() - DAY });
    await setRole(db, "slack:U2", "blocked");
    await db.insert(tombstones).values({ chat: "ops", post: "1" });
    const before = { author: "slack:U1", time: Date.now() - 2 * DAY };
    const lines = [
      line(1, "buried", now),
      line(2, "theirs", before),
      line(3, "old"),
      line(4, "spam", { ...now, author: "slack:U2" }),
      line(5, "since", { ...now, author: "slack:U1" }),
    ];
    expect(await importInto(db, fileOf(jsonLinesOf(...lines)))).toMatchObject({
      added: 1,
      forgotten: 2,
      expired: 1,
      blocked: 1,
    });
    expect(await textsIn(db)).toEqual(["key [secret]", "since"]);
  });
});

describe("a time", () => {
  const berlin = { timeZone: "Europe/Berlin" };
  const instant = Date.parse("2024-02-13T14:30:00Z");

  it.each([
    "2024-02-13T15:30:00+01:00",
    "2024-02-13T09:30-0500",
    "20240213T143000Z",
    "2024-02-13 14:30:00 UTC",
    "2024-02-13 22:30:00.000 +08",
    "Tue, 13 Feb 2024 09:30:00 EST",
    "Tue Feb 13 2024 22:30:00 GMT+0800 (China Standard Time)",
    "Tue Feb 13 14:30:00 +0000 2024",
    1_707_834_600,
    "1707834600000",
  ])("with its own zone reads the same as %s", (typed) => {
    const read = readTime(typed, berlin);
    expect([read.time, Boolean(read.assumed)]).toEqual([instant, false]);
  });

  it.each([
    "2024-02-13T15:30:00",
    "2024/2/13 15:30",
    "13.02.2024 15:30",
    "2/13/2024 3:30:00 PM",
    "February 13th, 2024 at 3:30 p.m.",
    "13-Feb-2024 15:30",
    "2024年2月13日 下午3:30",
  ])("without a zone is local time, as %s", (typed) =>
    expect(readTime(typed, berlin)).toEqual({ time: instant, assumed: true }),
  );

  it.each([
    "01/02/2024",
    "13/02/24",
    "2024-02-30T10:00:00Z",
    "2024-02-13 15:30 CST",
    "15:30",
    "45335",
    "1969-01-01T00:00:00Z",
    "",
  ])("is not guessed from %j", (typed) => expect(readTime(typed, berlin)).toHaveProperty("problem"));

  it("follows the order of day and month that was asked for", () => {
    const read = (dateOrder) => readTime("01/02/2024", { timeZone: "UTC", dateOrder }).time;
    expect([read("dmy"), read("mdy")]).toEqual([Date.UTC(2024, 1, 1), Date.UTC(2024, 0, 2)]);
  });
});

describe("a Slack export", () => {
  const said = (ts, user, text, more = {}) => ({ type: "message", ts: `1706779860.00${ts}00`, user, text, ...more });
  const files = {
    "users.json": [
      { id: "U1", name: "ira", profile: { display_name: "Ira" } },
      { id: "U2", real_name: "Max", is_restricted: true },
      { id: "U9", is_bot: true },
    ],
    "channels.json": [{ id: "C1", name: "发布", members: ["U1", "U2"] }],
    "groups.json": [{ id: "G1", name: "layoffs" }],
    "dms.json": [
      { id: "D1", members: ["U1", "U2"] },
      { id: "D2", members: ["U1", "U9"] },
    ],
    "发布/2024-02-01.json": [
      said(10, "U1", "<@U1> has joined", { subtype: "channel_join" }),
      said(11, "U1", "<@U2> see <#C1>, <#G1> &amp;lt; <https://a.example/?x=1&amp;y|this>", {
        thread_ts: "1706779860.001100",
      }),
      { text: "no ts" },
      said(12, "U2", "", {
        thread_ts: "1706779860.001100",
        files: [{ name: "plan.pdf", url_private: "https://files.example/?t=TOKEN" }],
      }),
      said(13, undefined, "x commented", { subtype: "file_comment", comment: { user: "U2", comment: "Looks good" } }),
      said(14, undefined, "Build passed", { subtype: "bot_message", bot_id: "B1", username: "CI" }),
    ],
    "发布/2024-02-02.json": "[{",
    "D1/2024-02-01.json": [said(15, "U2", "zebra")],
    "D2/2024-02-01.json": [said(16, "U1", "to an app")],
    "gone/2024-02-01.json": [said(17, "U1", "nowhere")],
  };
  const saved = (content) => strToU8(`\ufeff${typeof content === "string" ? content : JSON.stringify(content)}\r\n`);
  const zipped = () =>
    fileOf(
      zipSync(
        Object.fromEntries(Object.entries(files).map(([name, content]) => [`Acme export\\${name}`, saved(content)])),
      ),
    );

  it.each([
    ["folder", () => folderOf(files)],
    ["zip made on Windows", zipped],
  ])("is read from a %s", async (_, make) => {
    const db = tempDb();
    const { problems } = await importInto(db, make());
    const stored = await storedIn(db);
    expect(stored).toMatchObject([
      {
        chat: "slack:C1",
        post: "1706779860.001100",
        thread: "",
        author: "slack:U1",
        authorName: "Ira",
        text: "@Max see #发布, #G1 &lt; this (https://a.example/?x=1&y)",
      },
      { thread: "1706779860.001100", attachments: [{ name: "plan.pdf" }] },
      { author: "slack:U2", text: "Looks good", outside: false },
      { author: "slack:B1", authorName: "CI", outside: true },
      { chat: "slack:D1", text: "zebra" },
    ]);
    expect(JSON.stringify(stored)).not.toContain("TOKEN");
    expect(problems).toEqual([
      expect.stringMatching(/gone: .*its id is unknown/),
      expect.stringContaining('发布/2024-02-01.json, record 3: "ts" is missing'),
      expect.stringContaining("发布/2024-02-02.json: it is not valid JSON"),
    ]);
    expect(await findPerson(db, "slack:U2")).toMatchObject({ is: "guest", role: "none" });
    expect(new Set((await db.select().from(members)).map(({ person }) => person))).toEqual(new Set(["terminal:you"]));
  });
});

describe("a Telegram export", () => {
  const said = (id, user, text, more = {}) => ({
    id,
    type: "message",
    date: "2001-01-01T00:00:00",
    date_unixtime: "1706779860",
    from: `User ${user}`,
    from_id: `user${user}`,
    text,
    ...more,
  });
  const forum = {
    name: "Ops",
    type: "private_supergroup",
    id: 1234,
    messages: [
      said(-999_999_990, 1, "before the upgrade", { date_unixtime: "1606779860" }),
      { id: 5, type: "service", action: "topic_created", text: "" },
      said(6, 1, ["See ", { type: "text_link", text: "this", href: "https://a.example" }], { reply_to_message_id: 5 }),
      said(7, 2, "", { reply_to_message_id: 6, media_type: "sticker", file: "s.webp", sticker_emoji: "👍" }),
      said(8, 2, "news", { from_id: "channel77", forwarded_from: null }),
      said(9, 2, [{ type: "bot_command", text: "/remember" }, " this"]),
      said(10, 99, "the bot's own answer"),
      said(11, 1, undefined, {
        rich_message: {
          blocks: [
            {
              type: "paragraph",
              text: {
                type: "concat",
                text: [
                  { type: "plain", text: "Rich " },
                  { type: "bold", text: { type: "plain", text: "words" } },
                ],
              },
            },
          ],
        },
      }),
    ],
  };
  const sorted = ({ id, messages, name, type }) => ({ id, messages, name, type });

  it.each([
    ["one chat's file", () => fileOf(forum)],
    ["one line with sorted keys and a byte-order mark", () => fileOf(`\ufeff${JSON.stringify(sorted(forum))}`)],
    [
      "a whole account's folder",
      () => folderOf({ "Export/result.json": { about: "", left_chats: { list: [sorted(forum)] } } }),
    ],
  ])("is read from %s under the Bot API's ids", async (_, make) => {
    const db = tempDb();
    expect(await importInto(db, make(), { self: ["telegram:99"] })).toMatchObject({
      problems: [],
      chats: ["telegram:-1000000001234"],
    });
    expect(await storedIn(db)).toMatchObject([
      { post: expect.stringMatching(/^moved:/), text: "before the upgrade" },
      { post: "6", thread: "5", author: "telegram:1", time: 1_706_779_860_000, text: "See this (https://a.example)" },
      { post: "7", thread: "5", text: "[sticker 👍]" },
      { thread: "", author: "telegram:-1000000000077", forwardedFrom: "someone", outside: true },
      { text: "Rich words" },
    ]);
  });

  it("takes two members' exports of a basic group, numbered differently, for the same talk", async () => {
    const db = tempDb();
    const from = (first) =>
      fileOf({ type: "private_group", id: 55, messages: [said(first, 1, "a"), said(first + 1, 1, "b")] });
    await importInto(db, from(10));
    expect(await importInto(db, from(11))).toMatchObject({ added: 0, known: 2 });
    expect(await storedIn(db)).toMatchObject([{ chat: "telegram:-55", text: "a" }, { text: "b" }]);
  });

  it("keeps private chats apart from each other, and from anyone's chat with the bot", async () => {
    const db = tempDb();
    const withMax = (me) => ({
      name: "Max",
      type: "personal_chat",
      id: 2,
      messages: [said(1, 2, "zebra"), said(2, me, "hm")],
    });
    const bot = { type: "bot_chat", id: 99, messages: [said(1, 1, "zebra")] };
    await importInto(db, fileOf({ chats: { list: [withMax(1), bot] } }));
    await importInto(db, fileOf(withMax(3)));
    expect((await storedIn(db)).map(({ chat }) => chat).sort()).toEqual([
      "telegram:dm-1-2",
      "telegram:dm-1-2",
      "telegram:dm-2-3",
      "telegram:dm-2-3",
    ]);
    expect(await heardBy(db, "telegram:2", "zebra")).toBe(0);
    expect(await findChat(db, "telegram:dm-1-2")).toMatchObject({ status: "imported", kind: "guest" });
  });

  it("keeps what comes before a cut or a fault, and gives the line", async () => {
    const start = `{"type": "private_supergroup", "id": 1, "messages": [\n${JSON.stringify(said(1, 1, "kept"))},\n{"id": 2, "text": "nobody's"},\n`;
    for (const [rest, why] of [
      ['{"id": 3, "te', "ends too soon"],
      ["oops\n]}", "not valid JSON"],
    ]) {
      const db = tempDb();
      expect((await importInto(db, fileOf(start + rest))).problems).toEqual([
        'file:3: message 2 has no "from_id"',
        expect.stringMatching(new RegExp(`^file:4: .*${why}`)),
      ]);
      expect(await textsIn(db)).toEqual(["kept"]);
    }
  });
});

it.each([
  ["nothing", () => join(folderOf({}), "missing"), /does not exist/],
  ["an empty file", () => fileOf(""), /is empty/],
  ["an HTML export", () => folderOf({ "messages.html": "<html>" }), /made as JSON and not HTML/],
  ["UTF-16", () => fileOf(Buffer.from(`\ufeff${jsonLinesOf(line(1, "a"))}`, "utf16le")), /must be UTF-8/],
  ["half a zip", () => fileOf(zipSync({ "channels.json": strToU8("[]") }).slice(0, 40)), /Check that it is complete/],
])("says what to do when given %s", async (_, make, advice) => {
  await expect(importInto(tempDb(), make())).rejects.toThrow(advice);
});

it("imports, searches and exports from the command line with no settings", async () => {
  const cwd = folderOf({
    "in.jsonl": `${jsonLinesOf(line("D1:3", "We chose Postgres", { chat: "conv-26" }))}{\n`,
    "bad.jsonl": '{"a": 1}',
  });
  const samovar = (...args) => spawnNode([SAMOVAR, ...args], { cwd, env: {} }).exited;
  expect(await samovar("import", "in.jsonl")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/added 1 message in 1 chat.*facts from 1 message would/s),
    stderr: "in.jsonl:2: it is not valid JSON.\n",
  });
  const [found, exported, bad] = await Promise.all([
    samovar("search", "postgres", "--chat", "conv-26", "--json"),
    samovar("export"),
    samovar("import", "bad.jsonl"),
  ]);
  expect(JSON.parse(found.stdout)).toMatchObject([
    { id: "D1:3", chat: "conv-26", author: "Zoë", time: "2024-02-01T09:30:00.000Z", text: "We chose Postgres" },
  ]);
  expect(exported.stdout).toContain("Wrote 1 message");
  expect(bad.code).toBe(1);
});
