import { describe, expect, it, onTestFinished } from "vitest";
import { Refusal } from "../../../src/core/channel.ts";
import { localPart } from "../../../src/core/ids.ts";
import { parseMarkdown } from "../../../src/core/markdown/parse.ts";
import { fakeTelegram } from "../../fakes/telegram.ts";
import { channelFor, failure, setUp } from "./support.ts";

describe("what the bot sends", () => {
  it("renders Markdown as HTML, with no preview", async () => {
    const { telegram, send, payloads, team } = await setUp();
    await send({ chat: team.id }, "**a** * <b> & https://example.com/a_b?x&y\n\n> ~~no~~ **`x`**\n\n```ts\n1 < 2\n```");
    expect(payloads("sendMessage")[0].text.split("\n\n")).toEqual([
      '<b>a</b> * &lt;b&gt; &amp; <a href="https://example.com/a_b?x&amp;y">https://example.com/a_b?x&amp;y</a>',
      "<blockquote><s>no</s> <code>x</code></blockquote>",
      '<pre><code class="language-ts">1 &lt; 2</code></pre>',
    ]);
    expect(telegram.posts(team)).toMatchObject([{ previews: false, links: ["https://example.com/a_b?x&y"] }]);
  });

  it("pings nobody, and leaves addresses whole", async () => {
    const { telegram, send, team } = await setUp();
    await send({ chat: team.id }, "@Ira @**Max** [@Max](https://a.example/) ira@a.example https://a.example/@ira");
    expect(telegram.posts(team)).toMatchObject([
      {
        pings: [],
        text: "@Ira @Max @\u2060Max ira@a.example https://a.example/@ira",
        links: ["https://a.example/", "https://a.example/@ira", "mailto:ira@a.example"],
      },
    ]);
  });

  it.each([
    ["length", `intro\n\n\`\`\`\n${"a < b && c\n".repeat(500)}\`\`\``],
    ["surrogate pairs", `x${"🎉".repeat(3000)}`],
    ["entities", "**bold** plain ".repeat(150)],
    ["raw size", `[x](https://a.example/${"y".repeat(900)}) `.repeat(50)],
  ])("splits at the limit on %s, with the buttons last", async (_, markdown) => {
    const { telegram, send, team } = await setUp();
    await send({ chat: team.id }, markdown, [[{ id: "b1", label: "More" }]]);
    const posts = telegram.posts(team);
    const bare = (text) => text.replaceAll(/[\s*`[\]]|\(.*?\)/g, "");
    expect(posts.map((post) => post.buttons)).toEqual([[], ["More"]]);
    expect(bare(posts.map((post) => post.text).join(""))).toBe(bare(markdown));
  });

  it.each([
    ["", "…"],
    ["\u200b", "…"],
    ["half \ud83c", "half \ufffd"],
  ])("makes a valid page of %j", async (markdown, text) => {
    const { telegram, send, team } = await setUp();
    await send({ chat: team.id }, markdown, [[]]);
    expect(telegram.posts(team)).toMatchObject([{ text }]);
  });

  it("falls back to plain text, still without pings", async () => {
    const { telegram, send, team } = await setUp();
    telegram.refuse("sendMessage", 400, "Bad Request: can't parse entities: unexpected end tag");
    await send({ chat: team.id }, "**@Ira**: 1 < 2, [see](https://a.example/?a&b)", [[{ id: "b1", label: "OK" }]]);
    expect(telegram.posts(team)).toMatchObject([
      { text: "＠Ira: 1 < 2, see (https://a.example/?a&b)", pings: [], previews: false, buttons: ["OK"] },
    ]);
  });

  it("stays in the topic, and quotes only in groups", async () => {
    const { telegram, channel, send, payloads, ira } = await setUp();
    const forum = telegram.group("Forum", [ira], { threads: true });
    const place = { chat: forum.id, thread: await telegram.openThread(ira, forum, "Launch") };
    await channel.typing(place);
    await send(place, "answer to a deleted question", [], "1");
    await channel.upload(place, { name: 'the "plan";\n.md', text: "# 计划" });
    await send({ chat: ira.id }, "in private", [], "1");
    expect(telegram.typings(forum)).toBe(1);
    expect(telegram.posts(forum)).toMatchObject([
      { thread: place.thread },
      { thread: place.thread, file: { name: "the _plan___.md", text: "# 计划" } },
    ]);
    expect(payloads("sendMessage").map((payload) => payload.reply_parameters?.message_id)).toEqual([1, undefined]);
    expect(channel.draftPace(forum.id).everyMs).toBeGreaterThan(channel.draftPace(ira.id).everyMs);
  });

  it("edits and removes posts", async () => {
    const { telegram, channel, send, team } = await setUp();
    const [post] = await send({ chat: team.id }, "draft", [[{ id: "b1", label: "Stop" }]]);
    const [final] = channel.render(parseMarkdown("final"), []);
    await channel.edit(team.id, post, final);
    await channel.edit(team.id, post, final);
    expect(telegram.posts(team)).toMatchObject([{ versions: ["draft", "final"], buttons: [] }]);
    await channel.remove(team.id, post);
    expect(telegram.posts(team)).toEqual([]);
    expect((await failure(channel.edit(team.id, post, final))).reason).toEqual({ because: "postGone" });
    expect((await failure(channel.remove(team.id, post))).reason).toEqual({ because: "postGone" });
  });

  it("hears clicks, also on a post that is gone, and clips the toast", async () => {
    const { telegram, channel, heard, send, ira } = await setUp();
    const thread = await telegram.openThread(ira, ira, "Deploy");
    const keys = Array.from({ length: 10 }, (_, index) => ({ id: `b${index}`, label: `Option ${index}` }));
    await send({ chat: ira.id, thread }, "Which?", [keys]);
    const [post] = telegram.posts(ira);
    await telegram.click(ira, post, "Option 9");
    await channel.remove(ira.id, post.id);
    await telegram.click(ira, post, "Option 0");
    const [, click, late] = await heard();
    expect(click).toMatchObject({ type: "click", button: "b9", thread, author: { id: ira.id } });
    expect(late).toMatchObject({ type: "click", button: "b0", chat: { id: ira.id } });
    await channel.acknowledge(click, "n".repeat(300));
    await channel.acknowledge(late);
    expect(telegram.notices(ira)).toEqual([`${"n".repeat(199)}…`]);
  });

  it("tells refusals from passing trouble, and keeps the token out of both", async () => {
    const { telegram, send, token, ira, team } = await setUp();
    const attempt = () => failure(send({ chat: team.id }, "hi"));
    telegram.fail("send", team, { retryAfter: 30 });
    expect((await attempt()).reason).toEqual({ because: "rateLimited", waitMs: 30_000 });
    telegram.refuse("sendMessage", 502, `No upstream for /bot${token}/sendMessage`);
    const passing = await attempt();
    expect(passing).not.toBeInstanceOf(Refusal);
    expect(passing.message).toContain("/bot<token>/sendMessage");
    telegram.refuse("sendMessage", 400, "Bad Request: TOPIC_CLOSED");
    expect((await attempt()).reason).toEqual({ because: "final" });
    await telegram.removeBot(ira, team);
    expect((await attempt()).reason).toEqual({ because: "final" });
  });
});

describe("links", () => {
  it.each([
    [{ chat: "telegram:-1001234567890" }, "7", "https://t.me/c/1234567890/7"],
    [{ chat: "telegram:-1001234567890", thread: "3" }, "7", "https://t.me/c/1234567890/3/7"],
    [{ chat: "telegram:-1001234567890" }, "moved:7", undefined],
    [{ chat: "telegram:-1004567" }, "7", undefined],
    [{ chat: "telegram:42" }, "7", undefined],
    [{ chat: "telegram:42+43" }, "7", undefined],
  ])("in %j to post %s: %s", async (place, post, link) => {
    const telegram = await fakeTelegram();
    onTestFinished(telegram.close);
    const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_API_ROOT: apiRoot } = telegram.env;
    const { channel } = await channelFor({ token, apiRoot });
    expect(channel.linkTo(place, post)).toBe(link);
  });
});

describe("the fake itself", () => {
  it.each([
    [{ text: "<b>open", parse_mode: "HTML" }, "can't parse"],
    [{ text: "a & b", parse_mode: "HTML" }, "can't parse"],
    [{ text: "<b> </b>", parse_mode: "HTML" }, "empty"],
    [{ text: "x".repeat(4097) }, "too long"],
    [{ message_thread_id: 1 }, "thread not found"],
    [{ reply_markup: { inline_keyboard: [[{ text: "OK", callback_data: "я".repeat(33) }]] } }, "BUTTON_DATA_INVALID"],
  ])("refuses bad message %#", async (fields, problem) => {
    const { telegram, callApi, team } = await setUp({ listening: false });
    expect((await callApi("sendMessage", { chat_id: localPart(team.id), text: "hi", ...fields })).status).toBe(400);
    expect(telegram.violations.splice(0)).toEqual([expect.stringContaining(problem)]);
  });
});
