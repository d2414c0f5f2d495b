import { Readable } from "node:stream";
import { text as textOf } from "node:stream/consumers";
import { parse as parseEnv } from "dotenv";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { FileError, takeApart } from "../../src/agents/front-matter.ts";
import { withValues } from "../../src/cli/setup/env-file.ts";
import { SetupError } from "../../src/core/errors.ts";
import { withLinesCut } from "../../src/core/lines.ts";
import { parseTyped } from "../../src/core/yaml.ts";
import { jsonLines } from "../../src/memory/import/json-lines.ts";
import { slackExport } from "../../src/memory/import/slack/export.ts";
import { telegramExport } from "../../src/memory/import/telegram/export.ts";
import { idAt } from "../../src/store/id.ts";
import { among, PATIENCE, runs, soup } from "./support.ts";

describe("YAML and front matter", PATIENCE, () => {
  const yaml = soup(
    ["|", "\n", "\n  ", "\n- ", ...among(`name|a|:|: |：|#| #x|>|[|]|{|}|"|'|&x |*x|!!set |? |<<|,|---|1|null`)],
    "",
    20,
  );

  it("loads, or names a line of the file", () =>
    fc.assert(
      fc.property(yaml, (typed) => {
        const whole = `---\n${typed}\n---\nBody`;
        try {
          expect(takeApart(whole).body).toMatch(/Body$/);
        } catch (error) {
          if (!(error instanceof FileError)) throw error;
          for (const { line } of error.problems) expect(line).toBeLessThanOrEqual(whole.split(/\r\n?|\n/).length);
        }
      }),
      runs(300),
    ));

  it.each(["[", "- ", "{a: ", "? "])("refuses %j nested thousands deep", (opening) => {
    expect(parseTyped(`# Deep\n${opening.repeat(4000)}`).slip).toEqual({
      line: 2,
      message: "It is nested more than 100 deep",
    });
  });

  it("reads proper YAML as it was written", () => {
    const key = fc.constantFrom("name", "description", "a-b", "tools");
    const value = fc.oneof(yaml, fc.array(yaml, { maxLength: 2 }), fc.dictionary(key, yaml, { noNullPrototype: true }));
    fc.assert(
      fc.property(fc.dictionary(key, value), (fields) => {
        const written = stringify(fields);
        fc.pre(!written.includes("\u00a0"));
        // The library's own round trip has a few gaps.
        fc.pre(JSON.stringify(parse(written)) === JSON.stringify(fields));
        expect(parseTyped(written).value).toEqual(fields);
      }),
      runs(100),
    );
  });
});

describe(".env", PATIENCE, () => {
  const value = soup(among(`a|=|#| |'|"|\\n|\\|KEY=1|$HOME|:`), "", 5).filter((one) => !/[\r\n\u2028]/.test(one));
  const line = fc
    .tuple(
      fc.constantFrom("", "export ", "  ", "# "),
      fc.constantFrom("KEY", "OTHER", "KEY_2"),
      fc.constantFrom("=", " = ", ": "),
      fc.constantFrom("a", "a b", "'a#b'", '"a\nKEY=inside"', "`it's`", "a=b"),
      fc.constantFrom("", " # why", "#why", "  "),
    )
    .map((parts) => parts.join(""));

  it("gets the one value and keeps the others, or says that it cannot", () =>
    fc.assert(
      fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), value, (lines, end, KEY) => {
        fc.pre(KEY !== "");
        const before = lines.join(end);
        try {
          expect(parseEnv(withValues(before, { KEY }))).toEqual({ ...parseEnv(before), KEY });
        } catch (error) {
          if (!(error instanceof SetupError && KEY.includes("\\"))) throw error;
        }
      }),
      runs(300),
    ));
});

const chunksOf = (bytes: Buffer, size: number) =>
  Readable.from(
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size)),
    { objectMode: false },
  );

it("cuts long lines and no others, wherever the chunks end", PATIENCE, () =>
  fc.assert(
    fc.asyncProperty(
      fc.stringMatching(/^(\w{0,15}(\n|\r\n|\r)?)*$/),
      fc.integer({ min: 1, max: 8 }),
      async (text, size) => {
        const cut = await textOf(withLinesCut(chunksOf(Buffer.from(text), size), 8));
        expect(cut).toBe(text.replaceAll(/(.{8}).*/g, "$1"));
      },
    ),
    runs(60),
  ),
);

describe("imports", PATIENCE, () => {
  const fileOf = (name, content, size = 4096) => {
    const bytes = Buffer.from(content);
    return { name, size: bytes.length, open: async () => chunksOf(bytes, size) };
  };
  const FORMATS = {
    "JSON Lines": {
      record: { chat: "c", id: "1", author: "Ira", time: "2024-02-01T09:30:00Z", text: "hi", thread: "", files: ["a"] },
      write: (records) => records.map((record) => JSON.stringify(record)).join("\n"),
      open: (text, size) => jsonLines([fileOf("a.jsonl", text, size)]),
    },
    Slack: {
      record: { ts: "1706779800.000100", user: "U1", text: "hi", thread_ts: "1.5", files: [], attachments: [] },
      write: (records) => JSON.stringify(records),
      open: (text, size) =>
        slackExport([fileOf("channels.json", '[{"id":"C1","name":"c"}]'), fileOf("c/2024-02-01.json", text, size)]),
    },
    Telegram: {
      record: { id: 1, date_unixtime: "1706779800", from: "Ira", from_id: "user1", text: "hi", rich_message: null },
      write: (messages) => JSON.stringify({ type: "private_supergroup", id: 5, messages }, null, 1),
      open: (text, size) => telegramExport([fileOf("result.json", text, size)]),
    },
  };
  async function entriesOf(found) {
    const entries = [];
    for await (const entry of found.read({ timeZone: "UTC", self: [], advance() {}, remark() {} })) entries.push(entry);
    return entries;
  }
  const size = fc.integer({ min: 7, max: 300 });

  describe.each(Object.entries(FORMATS))("%s", (_, { record, write, open }) => {
    it("gives only records that can be stored, whatever a field holds and wherever the file ends", () => {
      const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.maxSafeInteger(), fc.stringMatching(/^\d{1,25}$/));
      const damaged = fc
        .tuple(fc.constantFrom(...Object.keys(record)), odd)
        .map(([key, to]) => ({ ...record, [key]: to }));
      return fc.assert(
        fc.asyncProperty(
          fc.array(fc.oneof(damaged, damaged, odd)),
          fc.option(fc.nat(500), { freq: 2, nil: undefined }),
          async (records, end) => {
            for (const entry of await entriesOf(open(write(records).slice(0, end), 4096))) {
              if ("problem" in entry) continue;
              expect(entry).toMatchObject({ text: expect.any(String), post: expect.any(String) });
              expect(new Date(entry.time).getTime()).toBeGreaterThanOrEqual(0);
              expect(idAt(entry.time, entry.order)).toMatch(/^[\da-f-]{36}$/);
            }
          },
        ),
        runs(60),
      );
    });

    it("keeps every text, wherever the chunks end", () =>
      fc.assert(
        fc.asyncProperty(
          fc.array(soup(among('"|{|]|,|word')).map((text) => `a${text.replaceAll(/[<&]/g, "")}z`)),
          size,
          async (texts, bytes) => {
            const entries = await entriesOf(open(write(texts.map((text) => ({ ...record, text }))), bytes));
            expect(entries.map(({ text }) => text)).toEqual(texts);
          },
        ),
        runs(20),
      ));
  });
});
