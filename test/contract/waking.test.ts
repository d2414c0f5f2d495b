import { describe, expect, it } from "vitest";
import { HOUR, MINUTE } from "../../src/core/clock.ts";
import { gate, PLATFORMS, startTeam } from "../support/team.ts";

describe.each(Object.entries(PLATFORMS))("waking on %s", (_, platform) => {
  it("keeps talk as context at no model call, and answers a mention from it", async () => {
    const team = await startTeam(platform);
    expect(await team.say(team.ira, team.group, "Let's launch on 3 March")).toEqual([]);
    expect(await team.say(team.lin, team.group, "Fine by me, @Ira")).toEqual([]);
    expect(team.model.requests).toEqual([]);
    await team.inGroup(team.max, "@bot what did we settle on for the launch date?");
    expect(team.model.lastPrompt).toMatch(
      /Ira: Let's launch on 3 March.*Lin: Fine by me, @Ira.*\(UTC\), in the group "#?Launch".*Max: what did we settle/s,
    );
  });

  it("wakes for its handle after an emoji, or in mid-sentence (report 13)", async () => {
    const team = await startTeam(platform);
    expect(await team.inGroup(team.max, "👩‍👩‍👧 @bot hello")).toBe("OK.");
    expect(await team.inGroup(team.max, "我想问 @bot 一个问题")).toBe("OK.");
  });

  it("wakes for a reply to itself, and never for another bot (report 15)", async () => {
    const team = await startTeam(platform);
    const parrot = team.platform.person("Parrot", { bot: true });
    await team.platform.join(parrot, team.group);
    const [answer] = await team.say(team.max, team.group, "@bot hello");
    expect(await team.inGroup(team.max, "and then?", { replyTo: answer })).toBe("OK.");
    expect(await team.say(parrot, team.group, "@bot OK to you too", { replyTo: answer })).toEqual([]);
  });

  it("wakes for keywords as whole words in any case, and as substrings in Chinese", async () => {
    const team = await startTeam(platform);
    expect(await team.inGroup(team.max, "/wake add Deploy，上线")).toBe("I wake here for: deploy, 上线.");
    const wakes = async (text) => (await team.say(team.lin, team.group, text)).length > 0;
    expect([await wakes("can we DEPLOY?"), await wakes("明天上线吗"), await wakes("redeployed it")]).toEqual([
      true,
      true,
      false,
    ]);
    await team.inGroup(team.max, "@bot wake remove deploy");
    expect(await wakes("deploy now")).toBe(false);
  });

  it("follows up in a thread only while the asker is alone with it", async () => {
    const team = await startTeam(platform);
    const thread = await team.platform.openThread(team.max, team.group, "Budget");
    await team.inGroup(team.max, "@bot how much is left?", { thread });
    expect(await team.inGroup(team.max, "and in euros?", { thread })).toBe("OK.");
    expect(await team.say(team.lin, team.group, "I can check", { thread })).toEqual([]);
    expect(await team.say(team.max, team.group, "thanks, please do", { thread })).toEqual([]);
  });

  it("answers in the thread that asked, from that thread (reports 11 and 14)", async () => {
    const team = await startTeam(platform);
    const a = await team.platform.openThread(team.ira, team.group, "About pricing");
    await team.say(team.ira, team.group, "rhubarb costs nine", { thread: a });
    const b = await team.platform.openThread(team.lin, team.group, "The office closes on Friday");
    const [answer] = await team.say(team.max, team.group, "@bot when does it close?", { thread: b });
    expect(answer.thread).toBe(b);
    expect(team.model.lastPrompt).toContain("Lin: The office closes on Friday");
    expect(team.model.lastPrompt).not.toContain("rhubarb");
  });

  it("answers only commands while muted", async () => {
    const team = await startTeam(platform);
    await team.inGroup(team.max, "/mute");
    expect(await team.say(team.max, team.group, "@bot the sky is green")).toEqual([]);
    expect(await team.inGroup(team.max, "/why")).toContain("I was muted");
    await team.inGroup(team.max, "@bot unmute");
    await team.inGroup(team.max, "@bot what colour is it?");
    expect(team.model.lastPrompt).toContain("the sky is green");
  });

  it.each(["new pricing ideas?", "why Postgres?", "help me name this", "stop the press, is it true?"])(
    "takes %j for a question and not a command",
    async (text) => {
      const team = await startTeam(platform);
      expect(await team.inGroup(team.max, `@bot ${text}`)).toBe("OK.");
    },
  );

  it("gives old mentions one notice, and not an answer each", async () => {
    const team = await startTeam(platform);
    const long = { time: team.clock.now() };
    team.clock.jump(5 * HOUR);
    const posts = await team.postsAfter(team.group, async () => {
      for (const who of [team.max, team.lin, team.max]) await team.send(who, team.group, "@bot are you there?", long);
    });
    expect(posts.map((post) => post.text)).toEqual([expect.stringContaining("I was away")]);
    expect(team.model.requests).toEqual([]);
  });

  it("slows a flood with one notice, drops none of it, and lets others through", async () => {
    const team = await startTeam(platform);
    const busy = gate();
    team.model.on("spam", { chunks: [busy.passed, "Yes."] });
    for (let count = 0; count < 12; count++) await team.send(team.ira, team.ira, `spam ${count}`);
    await team.seen(team.ira, (post) => post.text.includes("a lot at once"));
    await team.send(team.max, team.group, "@bot hello");
    await team.seen(team.group, (post) => post.text === "OK.");
    busy.open();
    const hurry = setInterval(() => team.clock.jump(1000), 50);
    await team.settle().finally(() => clearInterval(hurry));
    const texts = team.platform.posts(team.ira).map((post) => post.text);
    expect(texts.slice(1)).toEqual(Array(12).fill("Yes."));
  });

  it("asks the fast model about other talk only when attentive, and stays quiet when unsure", async () => {
    const team = await startTeam(platform, { env: { SAMOVAR_MODEL_FAST: "quick" } });
    const [card] = await team.say(team.ira, team.group, "/settings");
    await team.click(team.ira, card, "Attentive");
    const judges = ({ schema }) => schema === "attention";
    team.model.on(judges, ({ last }) => ({ json: { verdict: last.endsWith("date?") ? "wake" : "unsure" } }));

    expect(await team.say(team.max, team.group, "Good morning everyone! 大家好")).toEqual([]);
    expect(team.model.requests).toEqual([]);
    expect(await team.inGroup(team.max, "does anyone know the date?")).toBe("OK.");
    for (let count = 0; count < 12; count++) expect(await team.say(team.lin, team.group, `hmm ${count}`)).toEqual([]);
    expect(team.model.requests.filter(judges).map(({ body }) => body.model)).toEqual(Array(10).fill("quick"));
    team.clock.jump(11 * MINUTE);
    await team.say(team.lin, team.group, "hmm again");
    expect(await team.inGroup(team.lin, "/why")).toContain("was unsure");
  });

  it("explains an answer with its sources and cost, and a silence with its reason", async () => {
    const team = await startTeam(platform);
    await team.say(team.ira, team.group, "We launch on 3 March");
    expect(await team.inGroup(team.max, "/why")).toMatch(/We launch.*not addressed to me.*no model call/s);
    const [answer] = await team.say(team.max, team.group, "@bot when?");
    expect(await team.inGroup(team.lin, "/why", { replyTo: answer })).toMatch(
      /I was mentioned.*Ira, .*We launch on 3 March.*1 model call \(fake-model\)/s,
    );
  });
});
