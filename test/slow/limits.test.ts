import { once } from "node:events";
import { truncateSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { MIB } from "../../src/core/bytes.ts";
import { wordsIn } from "../../src/core/words/index.ts";
import { writeNote } from "../../src/memory/notes.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { takeIn } from "../../src/workflows/sprint/files.ts";
import { fakeModel } from "../fakes/model.ts";
import { fileOf, folderOf } from "../support/importing.ts";
import { deflated, flood, streamOf, zipOf } from "../support/oversized.ts";
import { installation, startProcess } from "../support/process.ts";
import { skillText, writeFiles } from "../support/skills.ts";
import { MODES, startTeam } from "../support/team.ts";
import { deliver, SECRET } from "../support/ways-in.ts";

vi.setConfig({ testTimeout: 180_000 });

/** Megabytes. The heap's limit does not count buffers, so the whole process is held to the second. */
const [HEAP, WHOLE] = [256, 512];
/** More than the process may hold. */
const FAR_PAST = 600;
const CAPPED = {
  NODE_OPTIONS: `--max-old-space-size=${HEAP} --import=${new URL("../process/report-peak.mjs", import.meta.url)}`,
};

async function withinCap(exited) {
  const ended = await exited;
  expect(Number(/^peak (\d+) MB$/m.exec(ended.stderr)?.[1]), ended.stderr).toBeLessThan(WHOLE);
  expect(ended.stderr).not.toMatch(/^\s+at /m);
  return ended;
}

function piped(site, command, huge) {
  const child = site.launch(command);
  streamOf(huge).pipe(child.stdin);
  return withinCap(child.exited);
}

async function startCapped(mode = MODES.Telegram, yaml = (_) => "") {
  const bot = await startProcess(mode, { env: CAPPED });
  if (yaml(bot)) {
    writeFiles(bot.home, { "samovar.yaml": yaml(bot) });
    await bot.restart();
  }
  /** Asks in private, and waits for an answer that holds `expected`. */
  async function ask(text, expected, extras = {}) {
    const before = bot.screen(bot.ira).length;
    await bot.send(bot.ira, bot.ira, text, extras);
    await expect.poll(() => bot.screen(bot.ira).slice(before), { timeout: 40_000 }).toMatch(expected);
    await bot.settle();
  }
  async function stillAnswers() {
    bot.model.on("still there", "Still here.");
    await ask("are you still there?", "Still here.");
    await withinCap(bot.kill("SIGTERM"));
  }
  return { bot, ask, stillAnswers };
}

const record = (id, text) => JSON.stringify({ chat: "c", id, author: "Ira", time: "2024-02-01T09:30:00Z", text });

it("refuses a piped line past 40,000 characters, and answers the next", async () => {
  const model = await fakeModel();
  onTestFinished(model.close);
  model.on("first", "One.");
  model.on("last", "Two.");
  const site = installation({ ...CAPPED, ...model.env });
  const before = `${"first".padEnd(40_000, " word")}\n${"a".repeat(40_001)}\n`;
  const { stdout } = await piped(site, "chat", [before, "a", FAR_PAST, "\nthe last one\n"]);
  expect(stdout.match(/One\.|Two\.|40,?000/g).sort()).toEqual([
    expect.stringMatching(/^40/),
    expect.stringMatching(/^40/),
    "One.",
    "Two.",
  ]);
});

it("searches by the start of an endless query, and then for the next", async () => {
  const site = installation(CAPPED);
  await site.run(["import", fileOf(`${record("1", "okapi")}\n${record("2", "zebra")}\n`)]);
  const { stdout } = await piped(site, ["search", "--json"], ["okapi ", "a", FAR_PAST, "\nzebra\n"]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)[0].id),
  ).toEqual(["1", "2"]);
});

const longText = "a".repeat(8 * MIB - 200);
const slack = (day) => ({ "channels.json": '[{"id":"C1","name":"c"}]', "c/2024-02-01.json": day });
const posted = (ts, text) => JSON.stringify({ ts: `${ts}.000100`, user: "U1", text });
const said = (id, text) => JSON.stringify({ id, date_unixtime: "1706779800", from_id: "user1", text });
const chat = `{"type":"private_supergroup","id":5,"messages":[${said(1, longText)},`;

it.each([
  [
    "an endless line",
    { "a.jsonl": [`${record("1", longText)}\n`, "a", FAR_PAST, `\n${record("2", "hi")}`] },
    2,
    "a.jsonl:2: it is larger than 8 MB",
  ],
  ["a line of brackets", { "a.jsonl": ["", "[", 7, `\n${record("2", "hi")}`] }, 1, "a.jsonl:1: it is"],
  [
    "an endless Slack message",
    slack([`[${posted(1, longText)},{"text":"`, "a", FAR_PAST, '"}]']),
    1,
    "a record is larger than 8 MB",
  ],
  [
    "a Slack day that is large and sound",
    slack(["[", `${posted(1, "hi")},`.padEnd(64 * 1024), 20, `${posted(2, "hi")}]`]),
    2,
    /^peak/,
  ],
  [
    "an endless Telegram message",
    { "result.json": [`${chat}{"text":"`, "a", FAR_PAST, '"}]}'] },
    1,
    "a record is larger than 8 MB",
  ],
  ["endless Telegram nesting", { "result.json": [chat, "[", FAR_PAST, ""] }, 1, "nested more than 200 deep"],
  [
    "a Telegram chat that is never named",
    { "result.json": ['{"messages":[', "0,", FAR_PAST, "0]}"] },
    0,
    "over 100000 messages",
  ],
])("imports what a zip holds besides %s", async (_, members, stored, problem) => {
  const site = installation(CAPPED);
  const { stderr } = await withinCap(site.run(["import", fileOf(zipOf(members))]));
  expect(stderr).toMatch(problem);
  expect(site.query("select id from messages")).toHaveLength(stored);
});

it("stops at a member of a zip that holds more than it declares", async () => {
  const bomb = ["", "a", FAR_PAST, ""];
  for (const members of [
    { "a.jsonl": bomb },
    { "channels.json": bomb },
    { "result.json": ['{"a":"', "a", FAR_PAST, ""] },
  ]) {
    const { stderr } = await withinCap(installation(CAPPED).run(["import", fileOf(zipOf(members, 100))]));
    expect(stderr).toContain("it is damaged");
  }

  const sent = {
    "liar.zip": zipOf({ a: bomb }, 100),
    "large.zip": zipOf({ a: bomb }),
    "fits.zip": zipOf({ a: ["", "a", 64, ""] }),
  };
  const channels = new Map([["telegram", { download: async ({ name }) => sent[name] }]]);
  const attachments = Object.keys(sent).map((name) => ({ name }));
  const step = { origin: { chat: "telegram:1" } };
  const { given, remarks } = await takeIn({ channels }, step, { write() {} }, attachments, wordsIn("en", "/", ""));
  expect(Object.keys(given)).toEqual(["a"]);
  expect(remarks.map(({ markdown }) => markdown).join()).toMatch(/liar.*too many bytes.*large.*64 MB/);
});

it("skips a skill that is too large or too deep, and refuses such settings and backups", async () => {
  const folder = folderOf({
    "skills/fits/SKILL.md": skillText("fits", "Brew. ".repeat(43_000)),
    "skills/large/SKILL.md": "",
    "skills/deep/SKILL.md": `---\na: ${"[".repeat(15_000)}\n---\n`,
    "skills/wide/SKILL.md": `---\n${"a: b\n".repeat(50_000)}---\n`,
    "samovar.yaml": "",
  });
  for (const name of ["skills/large/SKILL.md", "samovar.yaml"]) truncateSync(join(folder, name), FAR_PAST * MIB);
  const site = installation(CAPPED);
  const { stdout } = await withinCap(site.run(["check", folder]));
  expect(stdout).toMatch(/deep is skipped.*100 deep.*large is skipped.*256 KiB.*wide is skipped.*16000.*: 3 skipped/s);
  expect((await withinCap(site.run("chat", { SAMOVAR_HOME: folder }))).stderr).toContain("larger than 256 KiB");
  expect((await withinCap(site.run(["restore", join(folder, "samovar.yaml")]))).stderr).toContain(
    "Nothing was changed",
  );
});

it("refuses large bodies at every route, and goes on", async () => {
  const yaml = ({ ira }) =>
    `webhooks:\n  ci: {secret: ${SECRET}, chat: "${ira.id}"}\na2a:\n  scout: {token: ${SECRET}}\n`;
  const { bot, stillAnswers } = await startCapped(MODES["a Telegram webhook"], yaml);
  const hook = `${bot.url}/hooks/ci`;
  expect((await deliver(hook, "word".padEnd(MIB, " word"))).status).toBe(202);
  const nested = await deliver(hook, "[".repeat(MIB / 2) + "]".repeat(MIB / 2), { "content-type": "application/json" });
  expect(nested).toMatchObject({ status: 400, text: expect.stringContaining("200 deep") });
  const message = { messageId: "1", role: "ROLE_USER", parts: [{ text: "a".repeat(40_001) }] };
  const task = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } });
  const asAgent = { authorization: `Bearer ${SECRET}`, "a2a-version": "1.0" };
  expect((await deliver(`${bot.url}/a2a`, task, asAgent)).text).toContain("40000 characters");

  const headers = {
    authorization: `Bearer ${SECRET}`,
    "x-telegram-bot-api-secret-token": bot.platform.env.TELEGRAM_WEBHOOK_SECRET,
  };
  for (const path of ["hooks/ci", "a2a", "telegram/webhook", "dashboard/sign-in"])
    expect(await flood(`${bot.url}/${path}`, headers), path).toBeOneOf([413, "hung up"]);
  expect((await fetch(`${bot.url}/dashboard/memory?q=${"a".repeat(15_000)}`)).status).toBe(401);
  expect((await fetch(`${bot.url}/dashboard/memory?q=${"a".repeat(17_000)}`)).status).toBe(431);
  await stillAnswers();
});

it("refuses a large request and a long message from Slack, and goes on", async () => {
  const { bot, ask, stillAnswers } = await startCapped(MODES["Slack over HTTP"]);
  const headers = { "x-slack-signature": "v0=00", "x-slack-request-timestamp": Math.floor(Date.now() / 1000) };
  expect(await flood(`${bot.url}/slack/events`, headers)).toBeOneOf([413, "hung up"]);
  await ask("a".repeat(40_001), /40,?000/);
  await stillAnswers();
});

it("reads files up to their limits, refuses the rest, and goes on", async () => {
  const { bot, ask, stillAnswers } = await startCapped();
  const file = (kind, name, mime, data, bytes?) => ({ kind, name, mime, data, bytes });
  const text = (size, bytes?) => file("file", "log.txt", "text/plain", Buffer.alloc(size, "word "), bytes);
  const image = (size) => file("image", "photo.jpg", "image/jpeg", Buffer.alloc(size));
  const voice = (size, bytes?) => file("voice", "note.ogg", "audio/ogg", Buffer.alloc(size), bytes);
  const pdf = Buffer.concat([
    Buffer.from(`%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R>>endobj
4 0 obj<</Filter/FlateDecode>>stream\nx\x01`),
    deflated(["", " ", FAR_PAST, ""]),
    Buffer.from("\nendstream endobj trailer<</Root 1 0 R>>"),
  ]);

  // The fake would count an image's bytes as tokens.
  bot.model.on("read this", { text: "OK.", usage: { prompt_tokens: 5000 } });
  await ask("read this", /OK\./, { files: [text(5 * MIB)] });
  expect(bot.model.lastPrompt).toContain("word word");
  await ask("read this", /5 MB/, { files: [text(5 * MIB + 1)] });
  await ask("read this", /download/, { files: [text(19 * MIB, 100)] });
  await ask("read this", /10 MB/, { files: [image(10 * MIB + 1)] });
  await ask("read this", /20 MB/, { files: [voice(1, FAR_PAST * MIB)] });
  await ask("read this", /cannot read/, { files: [file("file", "small.pdf", "application/pdf", pdf)] });
  await ask("read this", /first 3 files/, { files: Array.from({ length: 10 }, () => image(10 * MIB)) });
  expect(bot.model.requests.at(-1).bytes).toBeGreaterThan(40 * MIB);
  await stillAnswers();
});

it("hangs up on a model, a site and an MCP server that never stop, and goes on", async () => {
  const server = createServer(async (request, response) => {
    if (request.url === "/page")
      return (
        response.writeHead(200, { "content-type": "text/html" }) && streamOf(["", "a", FAR_PAST, ""]).pipe(response)
      );
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { "content-type": "application/json" });
    const [before, after] = JSON.stringify({
      jsonrpc: "2.0",
      id,
      result: { content: [{ type: "text", text: "…" }] },
    }).split("…");
    if (method === "tools/call") return streamOf([before, "a", params.arguments.megabytes, after]).pipe(response);
    const serverInfo = { name: "big", version: "1" };
    const tools = [{ name: "dump", inputSchema: { type: "object" } }];
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools },
    }[method];
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const yaml = ({ ira }) =>
    `web: {allowHosts: ["${host}"]}\nmcpServers:\n  big: {url: "http://${host}/mcp", risk: read, contained: true, chats: ["${ira.id}"]}\n`;
  const { bot, ask, stillAnswers } = await startCapped(MODES.Telegram, yaml);
  async function resultOf(name, input) {
    bot.model.on(() => true, { toolCalls: [{ name, arguments: input }] }, { times: 1 });
    await ask(`look at http://${host}/page`, "OK.");
    return bot.model.requests.at(-1).last;
  }

  expect(await resultOf("read_page", { url: `http://${host}/page` })).toContain("larger than 5 MB");
  expect(await resultOf("big__dump", { megabytes: 9 })).toContain("Page through all");
  expect(await resultOf("big__dump", { megabytes: FAR_PAST })).toContain("did not answer the call");

  const words = (count) => new Array(count).fill("word ".repeat(200));
  bot.model.on("at length", { chunks: words(499) });
  bot.model.on("for ever", { chunks: words(5000) });
  bot.model.on("in one breath", { chunks: ["a".repeat(50 * MIB)] });
  await ask("answer at length", /file/);
  await ask("answer for ever", /500000 characters/);
  await ask("answer in one breath", /larger than 10 MB/);
  await stillAnswers();
});

it("keeps 500 notes in a chat, and lets them be changed", async () => {
  const team = await startTeam();
  const { db, close } = openSqlite(join(team.home, "samovar.db"));
  const note = { scope: team.ira.id, text: "x", author: team.ira.id, authorName: "Ira", time: team.clock.now() };
  await db.atomically(async (tx) => {
    for (let number = 1; number < 500; number++) await writeNote(tx, { ...note, topic: `topic ${number}` }, []);
  });
  await close();
  expect(await team.inPrivate(team.ira, "/note last: x")).not.toContain("500");
  expect(await team.inPrivate(team.ira, "/note one more: x")).toContain("500 notes");
  expect(await team.inPrivate(team.ira, "/note last: y")).not.toContain("500");
});
