import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { platformChannels } from "../../src/cli/channels.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { systemClock } from "../../src/core/clock.ts";
import { parseMarkdown } from "../../src/core/markdown/parse.ts";
import { textOf } from "../../src/core/markdown/tree.ts";
import { md } from "../../src/core/markdown/write.ts";
import { testLog } from "../support/log.ts";
import { tempFolder } from "../support/store.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

const TROUBLE = [
  ...["*", "**", "_", "~~", "`", "```", "\n```js\n", "\n", "\n\n", "\n> ", "\n- ", "\n1. ", "\n# ", " ", "\\", "|"],
  ...["<", ">", "&", "&lt;", "&#64;", "<b>", "</b>", "</pre>", '<a href="tg://user?id=1">', "[", "]", "(", ")"],
  ...["<!channel>", "<!here|here>", "<@U1>", "<!subteam^S1>", "@channel", "@everyone", "@Ira", "@", "channel", "!"],
  ...[
    "https://example.com/a_b",
    "[x](https://example.com/?q=|>)",
    "[y](tg://user?id=1)",
    "![z](https://a.example/p.png)",
  ],
  ...["\n\n| a | b |\n|---|---|\n| @Ira | 2 |\n", "😀", "中文", "word", "lorem ipsum ".repeat(150), "&".repeat(900)],
];
const anyMarkdown = fc
  .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...TROUBLE) }, fc.string({ unit: "grapheme" })), {
    maxLength: 30,
    size: "max",
  })
  .map((pieces) => pieces.join(""));
const letters = (text) => text.replaceAll(/[^\p{L}\p{N}]/gu, "");

describe.each(Object.entries(PLATFORMS))("rendering on %s", (_, makePlatform) => {
  it("delivers any Markdown whole, with no ping and no preview", async ({ onTestFinished }) => {
    const platform = await makePlatform();
    onTestFinished(platform.close);
    const settings = readSettings({ ...platform.env, SAMOVAR_HOME: tempFolder() });
    const [channel] = await platformChannels(settings, { clock: systemClock, log: testLog().log });
    await channel.connect();
    const ira = platform.person("Ira");

    const arrivesWhole = async (markdown) => {
      const room = platform.group("Room", [ira]);
      const blocks = parseMarkdown(markdown);
      for (const page of channel.render(blocks, [])) await channel.send({ chat: room.id }, page);
      const posts = platform.posts(room);
      expect(platform.violations).toEqual([]);
      expect(posts.flatMap((post) => post.pings)).toEqual([]);
      expect(posts.filter((post) => post.previews)).toEqual([]);
      expect(letters(posts.map((post) => post.text).join(""))).toBe(letters(blocks.map(textOf).join("")));
    };
    await fc.assert(fc.asyncProperty(anyMarkdown, arrivesWhole), { seed: 7, numRuns: 150 });
  });

  it("shows lists, quotes, links and code as such", async () => {
    const team = await startTeam(makePlatform, { kind: null });
    team.model.on(
      "plan",
      "# Plan\n- one\n  1. two\n\n> said Max\n\n[spec](https://a.example/s)\n\n```sh\nls <dir>\n```",
    );
    const [post] = await team.say(team.ira, team.ira, "the plan");
    expect(post.text).toMatch(/^Plan\s+• one\n {4}1\. two\s+said Max\s+spec\s+ls <dir>$/);
    expect([post.links, post.codeBlocks]).toEqual([["https://a.example/s"], ["ls <dir>"]]);
  });

  it("splits a long code block in order, with every part well formed (report 8)", async () => {
    const team = await startTeam(makePlatform, { kind: null });
    const lines = Array.from({ length: 250 }, (_, index) => `print(${index} < limit & 1)`);
    team.model.on("script", `Here:\n\n\`\`\`python\n${lines.join("\n")}\n\`\`\`\n\nDone.`);
    const posts = await team.say(team.ira, team.ira, "the script");
    expect(posts.flatMap((post) => post.codeBlocks).length).toBeGreaterThan(1);
    expect(posts.flatMap((post) => post.codeBlocks).join("\n")).toBe(lines.join("\n"));
    expect(posts.at(-1).text).toMatch(/Done\.$/);
  });

  it("turns a very long answer into a summary and a file", async () => {
    const team = await startTeam(makePlatform, { kind: null });
    const essay = "A sentence of the essay. ".repeat(600).trim();
    team.model.on("write it", essay);
    team.model.on("A sentence", "In short: yes.");
    const [summary, { file }] = await team.say(team.ira, team.ira, "write it all");
    expect(summary.text).toMatch(/^In short: yes\.\s+The whole answer is in the file/);
    expect(file).toEqual({ name: "answer.md", text: essay });
  });
});

it("keeps anything that is put into a message of ours as plain text", () => {
  const staysText = (text) => {
    const spans = parseMarkdown(md`Before ${text} after`.markdown).flatMap((block) => block.spans);
    expect(spans.filter(({ bold, italic, strike, code }) => bold || italic || strike || code)).toEqual([]);
    const shown = spans.map((span) => span.text).join("");
    expect(shown.replaceAll(/[\s\u2060]/g, "")).toBe(`Before${text}after`.replaceAll(/[\s\u2060]/g, ""));
  };
  fc.assert(fc.property(anyMarkdown, staysText), { seed: 7, numRuns: 200 });
});
