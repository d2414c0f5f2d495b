import { describe, expect, it } from "vitest";
import { SECOND } from "../../src/core/clock.ts";
import { gate, PLATFORMS, startTeam } from "../support/team.ts";

describe.each(Object.entries(PLATFORMS))("an answer being written on %s", (_, platform) => {
  it("shows a signal, then a draft, then the whole answer in the same message", async () => {
    const team = await startTeam(platform);
    const [thinking, writing] = [gate(), gate()];
    team.model.on("poem", { chunks: [thinking.passed, "Roses are red", writing.passed, ", violets blue."] });
    await team.send(team.max, team.group, "@bot a poem");
    await expect.poll(() => team.platform.typings(team.group)).toBeGreaterThan(0);
    thinking.open();
    const draft = await team.seen(team.group, (post) => post.text === "Roses are red …");
    expect(await team.postsAfter(team.group, writing.open)).toEqual([]);
    expect(team.now(draft).text).toBe("Roses are red, violets blue.");
  });

  it("makes only that chat wait after a 429, and ends in one whole answer (report 3)", async () => {
    const team = await startTeam(platform);
    const writing = gate();
    team.model.on("poem", { chunks: ["Roses", writing.passed, " are red."] });
    await team.send(team.max, team.group, "@bot a poem");
    const draft = await team.seen(team.group, (post) => post.text === "Roses …");
    team.platform.fail("edit", team.group, { retryAfter: 30 });
    writing.open();
    await expect.poll(() => team.logLines.join()).toContain("asks this chat to wait");

    await team.send(team.ira, team.ira, "hello");
    await team.seen(team.ira, (post) => post.text === "OK.");
    expect(team.now(draft).text).toBe("Roses …");
    expect(await team.postsAfter(team.group, () => team.clock.jump(30 * SECOND))).toEqual([]);
    expect(team.now(draft).text).toBe("Roses are red.");
  });

  it("shows no reasoning from a tag that never closes (report 18)", async () => {
    const team = await startTeam(platform);
    const writing = gate();
    team.model.on("riddle", { chunks: ["An egg. <thi", "nk>rhubarb", writing.passed, " rhubarb"] });
    await team.send(team.ira, team.ira, "a riddle");
    const draft = await team.seen(team.ira, (post) => post.text.startsWith("An egg"));
    await team.postsAfter(team.ira, writing.open);
    expect(team.now(draft).versions).toEqual(["An egg. …", "An egg."]);
  });

  it("never leaves a stream that was cut as the answer", async () => {
    const team = await startTeam(platform);
    team.model.on("plan", { text: "First delete", cut: true });
    const [post, ...others] = await team.say(team.ira, team.ira, "the plan?");
    expect([post.text, post.buttons, others]).toEqual([
      "The model is not answering (the answer was cut off).",
      ["Retry"],
      [],
    ]);
  });

  it("says that an answer stops at its length limit", async () => {
    const team = await startTeam(platform);
    team.model.on("code", { text: "```js\nconst a =", finish: "length" });
    const [post] = await team.say(team.ira, team.ira, "code please");
    expect(post.codeBlocks).toEqual(["const a ="]);
    expect(post.text).toContain("stops short");
  });

  it("shows and remembers only the first round of an answer that repeats itself up to that limit", async () => {
    const team = await startTeam(platform);
    team.model.on("plans", { text: `Here it is.\n\n${"Today's agenda: none\n\n".repeat(120)}Tod`, finish: "length" });
    expect(await team.inPrivate(team.ira, "any plans?")).toMatch(
      /^Here it is\.\s+Today's agenda: none\s+The model began to repeat itself/,
    );
    await team.inPrivate(team.ira, "and now?");
    expect(team.model.lastPrompt.match(/agenda/g)).toHaveLength(1);

    const rows = Array.from({ length: 20 }, (_, index) => `Row ${index}: ${"the same long words ".repeat(6)}`);
    team.model.on("rows", { text: rows.join("\n"), finish: "length" });
    expect(await team.inPrivate(team.ira, "the rows")).toMatch(/Row 19.*stops short/s);
  });

  it("stops on /stop, hangs up on the model, and answers what was queued", async () => {
    const team = await startTeam(platform);
    team.model.on("essay", { chunks: ["To begin", gate().passed] });
    await team.send(team.ira, team.ira, "an essay");
    const draft = await team.seen(team.ira, (post) => post.text === "To begin …");
    await team.send(team.ira, team.ira, "something short");
    const posts = await team.say(team.ira, team.ira, "/stop");
    expect(team.now(draft).text).toBe("Stopped before it was finished.");
    expect(posts.map((post) => post.text)).toEqual(["Stopped.", "OK."]);
    expect(team.model.requests[0].aborted).toBe(true);
    expect(await team.inPrivate(team.ira, "/stop")).toContain("not working on anything");
  });

  it("sends again after the platform has failed", async () => {
    const team = await startTeam(platform);
    team.platform.fail("send", team.group, {});
    expect(await team.inGroup(team.max, "@bot hello")).toBe("OK.");
  });
});
