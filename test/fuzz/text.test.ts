import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, it } from "vitest";
import { render as forSlack } from "../../src/channels/slack/render.ts";
import { decoded, escaped } from "../../src/channels/slack/text.ts";
import { render as forTelegram } from "../../src/channels/telegram/render.ts";
import { addressed, spelled, wordsIn } from "../../src/channels/telegram/words.ts";
import { payloadOf } from "../../src/channels/webhook/payload.ts";
import { parseMarkdown } from "../../src/core/markdown/parse.ts";
import { splitPages } from "../../src/core/markdown/split.ts";
import { textOf } from "../../src/core/markdown/tree.ts";
import { code, codeBlock, md } from "../../src/core/markdown/write.ts";
import { outside } from "../../src/core/outside.ts";
import { redactor } from "../../src/core/redact.ts";
import { clip } from "../../src/core/text.ts";
import { linkedTopics } from "../../src/memory/edges.ts";
import { literal } from "../../src/memory/export/markdown.ts";
import { tokensOf as indexTokens } from "../../src/memory/search/tokens.ts";
import { amountOf } from "../../src/model/budget/amounts.ts";
import { flawOf } from "../fakes/slack/content.ts";
import { display } from "../fakes/telegram/text.ts";
import { among, PATIENCE, runs, soup } from "./support.ts";

const markdown = soup(
  [
    ...["|", "\n\n", "\n> ", "\n- ", "\n1. ", "\n# ", "\n    ", "\n|a|b|\n|-|-:|\n", "\n---", "\n===", "\n```js\n"],
    ...among(
      "*|**|_|~~|`|```|[|]|[[|]]|(|)|!|<|>|&|&amp;|&#0;|<b>|<br>|@Ira|<!here>|https://a.example/b_c|](tg://x)|word|#tag",
    ),
  ],
  "",
  25,
);
const solid = (text) => text.replaceAll(/[\s\u2060]/g, "");
const shown = (blocks) => blocks.map(textOf).join("");

describe("Markdown", PATIENCE, () => {
  it("is split into pages that fit, with nothing lost and no character halved", () =>
    fc.assert(
      fc.property(markdown, fc.integer({ min: 2, max: 40 }), (typed, room) => {
        const blocks = parseMarkdown(typed);
        const pages = splitPages(blocks, (page) => shown(page).length <= room).map(shown);
        for (const page of pages) expect(page.length <= room && page.isWellFormed(), page).toBe(true);
        expect(solid(pages.join(""))).toBe(solid(shown(blocks)));
      }),
      runs(100),
    ));

  it("is rendered as what each platform takes", () =>
    fc.assert(
      fc.property(markdown, (typed) => {
        const blocks = parseMarkdown(typed);
        for (const { html } of forTelegram(blocks, [])) expect(() => display(html, "HTML")).not.toThrow();
        for (const page of forSlack(blocks, [])) expect(flawOf(JSON.parse(JSON.stringify(page)))).toBeUndefined();
      }),
      runs(100),
    ));

  it.each([
    ["*a ", "a* "],
    ["**", "**"],
    ["![a", "](b)"],
    [">  ", ""],
    ["-  ", ""],
    ["10. ", ""],
  ])("stays text where %j is nested thousands deep, and keeps its code", (opening, closing) => {
    const knot = `${opening.repeat(2000)}a${closing.repeat(2000)}`;
    expect(parseMarkdown(`${knot}\n\n\`\`\`\nls\n\`\`\``).map((block) => [block.type, solid(textOf(block))])).toEqual([
      ["prose", solid(knot)],
      ["code", "ls"],
    ]);
  });

  it("shows somebody's words as they were typed", () =>
    fc.assert(
      fc.property(markdown, (typed) => {
        fc.pre(solid(typed) !== "");
        for (const written of [md`${typed}`, code(typed), codeBlock(typed)])
          expect(solid(shown(parseMarkdown(written.markdown))), written.markdown).toBe(solid(typed));
      }),
      runs(60),
    ));

  it("is exported with no markup or wiki link of its own", () =>
    fc.assert(
      fc.property(markdown, (typed) => {
        const written = literal(typed);
        const nodes = fromMarkdown(written).children.flatMap((block) =>
          block.type === "paragraph" ? block.children : block,
        );
        expect(nodes.filter(({ type }) => type !== "text" && type !== "link")).toEqual([]);
        expect(solid(nodes.map((node) => (node.children?.[0] ?? node).value).join(""))).toBe(solid(typed));
        expect(written).not.toContain("[[");
      }),
      runs(100),
    ));
});

describe("what arrives", PATIENCE, () => {
  it("from Slack reads as it was typed", () => {
    const reader = { self: { user: "U0", name: "bot" }, directory: { person: async () => ({ name: "<Ira> &amp;" }) } };
    const typed = soup(["|", ...among("<|>|&|&lt;|&amp;|<@U1>|<!here>|word")]);
    return fc.assert(
      fc.asyncProperty(typed, typed, async (before, after) => {
        expect(await decoded(`${escaped(before)}<@U1>${escaped(after)}`, reader)).toBe(`${before}@<Ira> &amp;${after}`);
      }),
      runs(100),
    );
  });

  it("from Telegram loses nothing to entities that overlap or overrun", () => {
    const entity = fc.record({
      type: fc.constantFrom("mention", "bot_command", "bold"),
      offset: fc.nat(30),
      length: fc.nat(12),
    });
    fc.assert(
      fc.property(soup(among("@bot|@Ira|/help|word")), fc.array(entity), (text, entities) => {
        const words = wordsIn(text, entities);
        expect(spelled(words)).toBe(text);
        if (!/bot/i.test(text)) expect(addressed(words, { id: 1, username: "bot" }).names).not.toBe("us");
      }),
      runs(200),
    );
  });

  it("by webhook stays the same JSON, and no field can pass for another", () =>
    fc.assert(
      fc.property(fc.jsonValue(), soup(among('\\u00e9|"|\\|12345678901234567890|b: ')), (any, text) => {
        const sent = JSON.stringify({ a: text, any }).replaceAll(
          /[^\0-~]/g,
          (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
        );
        expect(JSON.parse(payloadOf(Buffer.from(sent), "application/json"))).toEqual(JSON.parse(sent));
        expect(payloadOf(Buffer.from(sent), "application/json", ["a"])).toBe(
          `a: ${text.replaceAll(/\r\n?|\n/g, "\n  ")}`,
        );
      }),
      runs(100),
    ));

  it("from outside cannot close its frame", () =>
    fc.assert(
      fc.property(soup(among("<|/|outside|OUTSIDE|>|</outside>")), (text) => {
        expect(outside(text, text).match(/<\s*\/?\s*outside/gi)).toEqual(["<outside", "</outside"]);
      }),
      runs(200),
    ));

  it("holds no secret once it is redacted", () => {
    const secrets = ["pass word/1", "pass word/1 and more", "xoxb-1234567890-abc"];
    const redact = redactor(secrets.slice(0, 2));
    fc.assert(
      fc.property(soup([...secrets, encodeURIComponent(secrets[0]), "word", "[", "pass"], " "), (text) => {
        const safe = redact(text);
        expect(safe).not.toMatch(/word(\/|%2F)1|and more|xoxb-123/);
        expect(redact(safe)).toBe(safe);
      }),
      runs(200),
    );
  });
});

describe("small readers", PATIENCE, () => {
  it("cut a text to its limit, between characters", () =>
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), fc.integer({ min: 1, max: 12 }), (text, limit) => {
        const cut = clip(text, limit);
        expect(cut.length <= limit && cut.isWellFormed() && text.startsWith(cut.replace(/…$/, ""))).toBe(true);
      }),
      runs(200),
    ));

  it("read an amount as whole numbers, or not at all", () =>
    fc.assert(
      fc.property(soup(among("1|50|000|,|.|k|m|万|$|usd|tokens| and |-|e9| "), "", 6), (typed) => {
        for (const count of Object.values(amountOf(typed) ?? {}))
          expect(Number.isSafeInteger(count ?? 0) && !(count < 0)).toBe(true);
      }),
      runs(300),
    ));

  it("read tokens and dollars in either order", () =>
    fc.assert(
      fc.property(fc.nat(), fc.nat(1e7), fc.constantFrom(" ", ", ", " and "), (tokens, cents, between) => {
        const parts = [`${tokens.toLocaleString("en")} tokens`, `$${(cents / 100).toLocaleString("en")}`];
        for (const both of [parts, parts.toReversed()])
          expect(amountOf(both.join(between))).toEqual({ tokens, micros: cents * 1e4 });
      }),
      runs(50),
    ));

  it("find each wiki link of a note", () =>
    fc.assert(
      fc.property(
        fc.array(fc.tuple(soup(["word", "]", "|"]), fc.stringMatching(/^[\w 中]{1,60}$/), fc.boolean())),
        (parts) => {
          const text = parts.map(
            ([words, topic, isLabelled]) => `${words.replaceAll("[", "")}[[${topic}${isLabelled ? "|see" : ""}]]`,
          );
          expect(linkedTopics(text.join(""))).toEqual(parts.map(([, topic]) => topic));
        },
      ),
      runs(50),
    ));

  it("give each term one token of the index, with no syntax in it", () =>
    fc.assert(
      fc.property(fc.nat(), fc.array(fc.stringMatching(/^[^ ]+$/), { minLength: 1 }), (shelf, terms) => {
        const tokens = indexTokens(shelf, ` ${terms.join(" ")} `);
        expect(tokens).toMatch(/^[\da-v ]+$/);
        expect(tokens.split(" ")).toEqual(terms.map((term) => indexTokens(shelf, ` ${term} `)));
      }),
      runs(100),
    ));
});
