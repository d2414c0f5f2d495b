import { createEmulator } from "emulate";
import { describe, expect, it, onTestFinished } from "vitest";
import { slackChannel } from "../../../src/channels/slack/index.ts";
import { Refusal } from "../../../src/core/channel.ts";
import { parseMarkdown } from "../../../src/core/markdown/parse.ts";
import { testClock } from "../../support/clock.ts";
import { testLog } from "../../support/log.ts";
import { workspace } from "./support.ts";

describe("writing", () => {
  it("shows styles, links, quotes and code, and repeats them as plain text", async () => {
    const { slack, send, callsOf, room } = await workspace();
    await send({ chat: room.id }, "**Go** [there](https://example.com/a_b?x&y) * <\n\n> said\n\n```\na < b\n```");
    expect(slack.posts(room)).toMatchObject([
      { codeBlocks: ["a < b"], links: ["https://example.com/a_b?x&y"], previews: false },
    ]);
    const [{ args }] = callsOf("chat.postMessage");
    expect(args.text).toBe("Go there (https://example.com/a_b?x&amp;y) * &lt;\n\nsaid\n\na &lt; b");
    const [prose, quote] = JSON.parse(args.blocks).map((block) => block.elements[0]);
    expect(prose.elements[0]).toEqual({ type: "text", text: "Go", style: { bold: true } });
    expect(quote.type).toBe("rich_text_quote");
  });

  it("pings nobody, and leaves other brackets alone", async () => {
    const { slack, send, callsOf, room } = await workspace();
    await send(
      { chat: room.id },
      "`<!channel> <!everyone> <!subteam^S1> <@U1>` `<`!here>\n\n```\n<!DOCTYPE html>\n```",
    );
    expect(slack.posts(room)[0].pings).toEqual([]);
    expect(callsOf("chat.postMessage")[0].args.blocks).toContain("<!DOCTYPE html>");
  });

  it.each([
    ["wide characters", "汉&".repeat(3000)],
    ["many paragraphs", "p\n\n".repeat(120)],
    ["many spans", "**a** b ".repeat(500)],
    ["a link of ampersands", `[x](https://example.com/?${"&".repeat(950)})`],
  ])("splits %s into pages that can all be edited, buttons last", async (_, markdown) => {
    const { slack, channel, room } = await workspace();
    const row = ["A", "B", "C"].map((id) => ({ id, label: id }));
    for (const page of channel.render(parseMarkdown(markdown), [row, []])) {
      await channel.edit(room.id, await channel.send({ chat: room.id }, page), page);
    }
    const posts = slack.posts(room);
    const letters = (text) => text.replaceAll(/\]\(.*|[\s*[]/g, "");
    expect(letters(posts.map(({ text }) => text).join(""))).toBe(letters(markdown));
    expect(posts.map(({ buttons }) => buttons.length).reverse()).toEqual(posts.map((_, index) => (index ? 0 : 3)));
  });

  it("makes one valid page of nothing but oversized buttons", async () => {
    const { slack, send, room } = await workspace();
    const row = Array.from({ length: 30 }, (_, index) => ({ id: `k${index}`, label: "L".repeat(index * 4) }));
    await send({ chat: room.id }, "", [row]);
    expect(slack.posts(room).map(({ buttons }) => buttons.length)).toEqual([30]);
  });

  it("puts files and the status in the thread, and reaches a person who has not written yet", async () => {
    const { slack, channel, send, callsOf, ira, room } = await workspace();
    const thread = await slack.openThread(ira, room, "report?");
    await channel.typing({ chat: room.id, thread });
    await channel.upload({ chat: room.id, thread }, { name: "report.md", text: "# 报告" });
    expect(slack.posts(room)).toMatchObject([{ thread, file: { name: "report.md", text: "# 报告" } }]);
    await channel.typing({ chat: ira.id });
    await send({ chat: ira.id }, "one");
    await send({ chat: ira.id }, "two");
    expect([slack.typings(room), slack.typings(ira)]).toEqual([1, 0]);
    expect(slack.posts(ira)).toHaveLength(2);
    expect(callsOf("conversations.open")).toHaveLength(1);
  });

  it("tries once, and says why Slack refused", async () => {
    const { slack, channel, send, callsOf, ira, room } = await workspace();
    const attempt = () => send({ chat: room.id }, "hi").catch((error) => error);
    slack.fail("send", room, { retryAfter: 30 });
    expect((await attempt()).reason).toEqual({ because: "rateLimited", waitMs: 30_000 });
    slack.fail("send", room, {});
    expect(await attempt()).toSatisfy((error) => error instanceof Error && !(error instanceof Refusal));
    expect(callsOf("chat.postMessage")).toHaveLength(2);
    await expect(channel.remove(room.id, "1.000000")).rejects.toMatchObject({ reason: { because: "postGone" } });
    await slack.removeBot(ira, room);
    expect((await attempt()).reason).toEqual({ because: "final" });
  });
});

it("posts, edits, uploads and reads back on an emulator that other people wrote", async () => {
  const tokens = ["bot", "ira"].map((user) => ({ token: `xoxb-${user}`, type: "bot", user }));
  const seed = { slack: { users: [{ name: "bot" }, { name: "ira" }], tokens } };
  const emulator = await createEmulator({ service: "slack", port: 0, hostname: "127.0.0.1", seed });
  onTestFinished(() => emulator.close());
  const apiUrl = `http://127.0.0.1:${new URL(emulator.url).port}/api/`;
  async function asIra(method, args) {
    const headers = { authorization: "Bearer xoxb-ira" };
    return (await fetch(apiUrl + method, { method: "POST", headers, body: new URLSearchParams(args) })).json();
  }
  const channel = slackChannel(
    { botToken: "xoxb-bot", signingSecret: "unused", apiUrl },
    { clock: testClock(), log: testLog().log },
  );
  const pageOf = (markdown) => channel.render(parseMarkdown(markdown), [])[0];
  await channel.connect();
  const { id } = (await asIra("conversations.list", {})).channels[0];
  const { ts } = await asIra("chat.postMessage", { channel: id, text: "When &amp; where?" });
  const place = { chat: `slack:${id}`, thread: ts };

  await channel.edit(place.chat, await channel.send(place, pageOf("Thinking")), pageOf("**Friday** <here>"));
  await channel.upload(place, { name: "plan.md", text: "# Plan" });

  const { messages } = await asIra("conversations.replies", { channel: id, ts });
  expect(messages).toMatchObject([{ ts }, { text: "Friday &lt;here&gt;" }, { files: [{ name: "plan.md" }] }]);
  expect(await channel.pastOf(place)).toMatchObject([{ text: "When & where?", author: { handle: "ira" } }]);
  await expect(channel.send({ chat: "slack:C0NONE" }, pageOf("hi"))).rejects.toMatchObject({
    reason: { because: "final" },
  });
});
