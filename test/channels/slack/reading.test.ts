import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { slackChannel } from "../../../src/channels/slack/index.ts";
import { MINUTE, SECOND } from "../../../src/core/clock.ts";
import { parseMarkdown } from "../../../src/core/markdown/parse.ts";
import { BOT } from "../../fakes/slack/workspace.ts";
import { testClock } from "../../support/clock.ts";
import { testLog } from "../../support/log.ts";
import { listening, local, never, workspace } from "./support.ts";

describe("reading", () => {
  it("follows edits and deletions, and takes neither for a new message", async () => {
    const { slack, heard, ira, max, room } = await listening();
    const said = await slack.say(ira, room, "@bot Monday?");
    await slack.say(max, room, "yes", { replyTo: said });
    await heard();
    await slack.edit(said, "@bot Tuesday?");
    await slack.edit(said, "@bot Friday?");
    const before = { ts: said.id, user: local(ira), text: "same", edited: { ts: said.id } };
    const unfurled = { ...before, attachments: [{ text: "a preview" }] };
    slack.emit(room, { type: "message", subtype: "message_changed", message: unfurled, previous_message: before });
    await slack.remove(said);
    expect(await heard()).toMatchObject([
      { type: "edit", post: said.id, text: "Tuesday?" },
      { type: "edit", post: said.id, text: "Friday?" },
      { type: "deletion", post: said.id },
    ]);
  });

  it("tells people, guests and bots apart, and does not hear itself", async () => {
    const { slack, channel, heard, send, ira, room } = await listening();
    const authors = [slack.person("Gus", { guest: true }), slack.outsider("Olga"), slack.person("CI", { bot: true })];
    for (const author of authors) await slack.say(author, room, "hi");
    slack.emit(room, { type: "message", subtype: "bot_message", bot_id: "B0HOOK", username: "Hook", text: "hi" });
    for (const subtype of ["me_message", "thread_broadcast", "channel_topic"]) {
      slack.emit(room, { type: "message", subtype, user: local(ira), text: "hi" });
    }
    slack.emit(room, { type: "reaction_added" });
    const [post] = await send({ chat: room.id }, "mine");
    await channel.edit(room.id, post, channel.render(parseMarkdown("still mine"), [])[0]);
    await channel.remove(room.id, post);
    const kinds = (await heard()).map(({ author }) => `${author.name}: ${author.is}`);
    expect(kinds).toEqual(["Gus: guest", "Olga: guest", "CI: bot", "Hook: bot", "Ira: person", "Ira: person"]);
  });

  it("decodes Slack's markup", async () => {
    const { slack, heard, ira, max, room } = await listening();
    const hidden = local(slack.groupDm([ira, max]));
    const cases = {
      [`ask <@${BOT.user}> now`]: ["ask @samovar now", "us"],
      [`any news? <@${BOT.user}>`]: ["any news?", "us"],
      [`<@${local(max)}|old> <@U0GONE>`]: ["@Max @U0GONE", "others"],
      "<!subteam^S1|@ops> <!here>": ["@ops @here", "others"],
      [`<#C9|x> <#${local(room)}|> <#${hidden}>`]: [`#x #launch #${hidden}`, undefined],
      "<https://a.example/?x&amp;y|docs> <mailto:a@b.example|a@b.example>": [
        "docs (https://a.example/?x&y) a@b.example",
        undefined,
      ],
      [`&lt;@${BOT.user}&gt; &amp;lt;`]: [`<@${BOT.user}> &lt;`, undefined],
    };
    for (const text of Object.keys(cases)) slack.emit(room, { type: "message", user: local(ira), text });
    expect((await heard()).map(({ text, names }) => [text, names])).toEqual(Object.values(cases));
  });

  it("reads a shared message as a forward, or as a quote under a comment", async () => {
    const { slack, heard, ira, max, room } = await listening();
    await slack.say(ira, room, "@bot ship it", { forwardedFrom: max });
    const attachments = [{ is_share: true, author_name: "Max", text: "ship it", channel_id: local(room), ts: "1.5" }];
    slack.emit(room, { type: "message", user: local(ira), text: "really?", attachments });
    const [forward, comment] = await heard();
    expect(forward).toMatchObject({ text: "@samovar ship it", forwardedFrom: "Max" });
    expect(forward).not.toHaveProperty("names");
    expect(comment).toMatchObject({ text: "really?", quote: { post: "1.5", author: "Max", text: "ship it" } });
  });

  it("takes only the first reply under its own message as a reply to it", async () => {
    const { slack, heard, send, ira, max, room } = await listening();
    const [thread] = await send({ chat: room.id }, "Q&A at five");
    await slack.say(ira, room, "why five?", { thread });
    await slack.say(max, room, "lunch, Ira", { thread });
    const quotes = (await heard()).map(({ quote }) => quote);
    expect(quotes).toEqual([{ post: thread, author: "samovar", ours: true, text: "Q&A at five" }, undefined]);
  });

  it("reports a group's life", async () => {
    const { slack, heard, ira, max, room } = await listening();
    const gus = slack.person("Gus", { guest: true });
    await slack.removeBot(max, room);
    await slack.addBot(ira, room);
    await slack.join(gus, room);
    await slack.leave(gus, room);
    await slack.expose(room);
    slack.emit(room, { type: "channel_id_changed", old_channel_id: local(room), new_channel_id: "C0NEW" });
    expect(await heard()).toMatchObject([
      { type: "removed", chat: { id: room.id } },
      { type: "added", by: { id: ira.id } },
      { type: "joined", person: { id: gus.id, is: "guest" } },
      { type: "left", person: { id: gus.id } },
      { type: "changed", chat: { exposed: true } },
      { type: "moved", to: "slack:C0NEW" },
    ]);
    await slack.say(ira, slack.groupDm([ira, max]), "just us");
    expect(await heard()).toMatchObject([{ chat: { type: "group", exposed: false } }]);
  });

  it("keeps a conversation in order behind a look-up that hangs, then goes on with the id", async () => {
    const { slack, host, clock, heard, callsOf, texts, ira, max, room } = await listening();
    await slack.say(max, room, "known");
    await heard();
    slack.stall("users.info");
    await slack.say(ira, room, "first");
    await slack.say(max, room, "second");
    await slack.say(max, max, "elsewhere");
    await expect.poll(texts).toContain("elsewhere");
    clock.jump(2 * SECOND);
    await slack.acknowledged();
    expect(host.events.filter(({ chat }) => chat.id === room.id)).toMatchObject([
      { text: "first", author: { name: local(ira) } },
      { text: "second", author: { name: "Max" } },
    ]);
    await expect.poll(() => callsOf("users.info")).toHaveLength(2);
  });

  it("asks again after a while, and keeps what it knew if that fails", async () => {
    const { slack, clock, heard, callsOf, room } = await listening();
    const gus = slack.person("Gus", { guest: true });
    await slack.say(gus, room, "one");
    await heard();
    clock.jump(6 * MINUTE);
    slack.failMethod("users.info");
    await slack.say(gus, room, "two");
    expect(await heard()).toMatchObject([{ author: { name: "Gus", is: "guest" } }]);
    expect(callsOf("users.info")).toHaveLength(2);
  });

  it("pages through a thread's past and a channel's members", async () => {
    const { slack, channel, send, ira, max } = await workspace();
    const crowd = Array.from({ length: 20 }, (_, index) => slack.person(`P${index}`));
    const room = slack.group("all", [...crowd, ira]);
    const root = slack.sayBeforeBot(ira, room, "Launch is on the 9th");
    await send({ chat: room.id, thread: root.id }, "Noted");
    for (const person of crowd) await slack.say(person, room, "ok", { replyTo: root });
    const past = await channel.pastOf({ chat: room.id, thread: root.id });
    expect(past.map(({ author }) => author.name)).toEqual(["Ira", ...crowd.map(({ name }) => name)]);
    expect(past[0]).toMatchObject({ text: "Launch is on the 9th", opens: root.id });
    expect([await channel.isMember(room.id, ira.id), await channel.isMember(room.id, max.id)]).toEqual([true, false]);
    slack.fail("isMember", room, {});
    await expect(channel.isMember(room.id, ira.id)).rejects.toThrow("500");
  });
});

describe("the past", () => {
  const pagesOf = async (history) => {
    const all = [];
    for await (const page of history) all.push(page);
    return all;
  };

  it("comes in pages from a given time on, with new replies to old threads, after waiting out a 429", async () => {
    const { slack, channel, clock, ira, max, room } = await workspace();
    const old = slack.sayBeforeBot(ira, room, "too old");
    const lines = Array.from({ length: 20 }, (_, n) => `line ${n}`);
    for (const line of lines) await slack.say(ira, room, line);
    await slack.say(max, room, "late reply", { thread: old.id });
    await slack.join(slack.person("Zoe"), room);
    slack.failMethod("conversations.replies", { retryAfter: 30 });

    const sleep = vi.spyOn(clock, "sleep");
    const reading = pagesOf(channel.historyOf(room.id, Date.now() - MINUTE, never()));
    await expect.poll(() => sleep.mock.calls.map(([ms]) => ms)).toContain(30 * SECOND);
    clock.jump(30 * SECOND);
    const pages = await reading;
    expect(pages.map((page) => page.map(({ text }) => text))).toEqual([
      lines.slice(6),
      [...lines.slice(0, 6), "late reply"],
    ]);
    expect(pages[1].at(-1)).toMatchObject({ chat: { id: room.id }, thread: old.id, author: { name: "Max" } });
  });

  it("stops when told to, and reports a channel that is closed to the bot", async () => {
    const { slack, channel, ira, room } = await workspace();
    await expect(pagesOf(channel.historyOf(room.id, 0, AbortSignal.abort()))).rejects.toThrow("aborted");
    await slack.removeBot(ira, room);
    await expect(pagesOf(channel.historyOf(room.id, 0, never()))).rejects.toThrow("not_in_channel");
  });

  it("has permalinks, in direct messages once their conversation is known", async () => {
    const { channel, ira, room } = await workspace();
    await channel.connect();
    const archive = `https://team.slack.test/archives/${local(room)}`;
    expect(channel.linkTo({ chat: room.id }, "1700000000.000100")).toBe(`${archive}/p1700000000000100`);
    expect(channel.linkTo({ chat: room.id, thread: "1700000000.000100" }, "1700000009.000200")).toBe(
      `${archive}/p1700000009000200?thread_ts=1700000000.000100&cid=${local(room)}`,
    );
    expect(channel.linkTo({ chat: room.id }, "moved:1700000000.000100")).toBeUndefined();
    expect(channel.linkTo({ chat: ira.id }, "1700000000.000100")).toBeUndefined();
    await channel.send({ chat: ira.id }, channel.render(parseMarkdown("hi"), [])[0]);
    expect(channel.linkTo({ chat: ira.id }, "1700000000.000100")).toMatch(/archives\/D\d+\/p1700000000000100$/);
  });
});

describe("files", () => {
  const notes = { kind: "file", name: "notes.txt", mime: "text/plain", data: Buffer.from("0123456789") } as const;

  it("are told apart, and downloaded up to a cap whatever size they claim", async () => {
    const { slack, channel, heard, ira } = await listening();
    const image = { ...notes, kind: "image", mime: "image/png" } as const;
    const voice = { ...notes, kind: "voice", mime: "audio/mp4" } as const;
    await slack.say(ira, ira, "look", { files: [{ ...notes, bytes: 1 }, image, voice] });
    const [{ attachments }] = await heard();
    expect(attachments.map(({ kind }) => kind)).toEqual(["file", "image", "voice"]);
    expect(await channel.download(attachments[0], 10, never())).toEqual(notes.data);
    await expect(channel.download(attachments[0], 9, never())).rejects.toThrow("larger than 9 bytes");

    const id = attachments[0].ref.split("/").at(-1);
    slack.emit(ira, { type: "message", user: local(ira), files: [{ id, file_access: "check_file_info" }] });
    expect(await heard()).toMatchObject([{ attachments: [{ ...attachments[0], bytes: 10 }] }]);
  });

  it("name the missing scope when the sign-in page comes back", async () => {
    const { slack, heard, ira } = await listening();
    await slack.say(ira, ira, "", { files: [notes] });
    const [{ attachments }] = await heard();
    const settings = { botToken: "xoxb-unscoped", signingSecret: "unused", apiUrl: slack.env.SLACK_API_URL };
    const unscoped = slackChannel(settings, { clock: testClock(), log: testLog().log });
    await expect(unscoped.download(attachments[0], 1000, never())).rejects.toThrow("files:read");
  });

  it("are never asked of another host", async () => {
    const { channel } = await workspace();
    const requests = [];
    const other = createServer((request, response) => response.end(String(requests.push(request.url))));
    await once(other.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void other.close());
    const ref = `http://127.0.0.1:${(other.address() as AddressInfo).port}/notes.txt`;
    await expect(channel.download({ ...notes, ref }, 1000, never())).rejects.toThrow("outside Slack");
    expect(requests).toEqual([]);
  });
});
