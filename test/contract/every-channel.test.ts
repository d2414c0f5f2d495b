import { describe, expect, it } from "vitest";
import { fakeTerminal } from "../fakes/terminal.ts";
import { gate, MODES, startTeam } from "../support/team.ts";

describe.each(Object.entries({ ...MODES, "the terminal": fakeTerminal }))("a private chat on %s", (_, platform) => {
  const start = () => startTeam(platform, { kind: null });

  it("answers from what was said before, and by whom", async () => {
    const team = await start();
    await team.inPrivate(team.ira, "We launch on 3 March");
    team.model.on("when", "On **3 March**.");
    expect(await team.inPrivate(team.ira, "when do we launch?")).toBe("On 3 March.");
    expect(team.model.lastPrompt).toContain("Ira: We launch on 3 March");
    expect(team.model.requests).toHaveLength(2);
  });

  it("takes commands in any case and width, and suggests one that nearly matches", async () => {
    const team = await start();
    for (const typed of ["/help", "/HELP", "／ｈｅｌｐ", "help", "帮助", "/帮助"]) {
      expect(await team.inPrivate(team.ira, typed)).toContain("Ask me anything");
    }
    expect(await team.inPrivate(team.ira, "/hlep")).toMatch(/Did you mean \/(samovar )?help\?/);
    expect(team.model.requests).toEqual([]);
  });

  it("stores and acknowledges a message that comes during a turn, and answers it next (report 4)", async () => {
    const team = await start();
    const slow = gate();
    team.model.on("first", { chunks: [slow.passed, "One."] });
    team.model.on("second", "Two.");
    await team.send(team.ira, team.ira, "first");
    await expect.poll(() => team.model.requests.length).toBe(1);
    await team.send(team.ira, team.ira, "second");
    await team.platform.acknowledged();
    expect(team.query("select text from messages order by id")).toEqual([{ text: "first" }, { text: "second" }]);

    const posts = await team.postsAfter(team.ira, slow.open);
    expect(posts.map((post) => post.text)).toEqual(["One.", "Two."]);
    expect(team.model.lastPrompt).toContain("One.");
  });

  it("says when the model stays down, with a Retry button that works", async () => {
    const team = await start();
    team.model.on("hello", { status: 400, message: "Out to lunch" }, { times: 1 });
    const [post] = await team.say(team.ira, team.ira, "hello");
    expect(post).toMatchObject({ text: expect.stringContaining("Out to lunch"), buttons: ["Retry"] });
    await team.click(team.ira, post, "Retry");
    expect(team.platform.posts(team.ira).at(-1)).toMatchObject({ text: "OK.", buttons: [] });
  });

  it("keeps a link whole beside a lone * or < (report 7)", async () => {
    const team = await start();
    const text = "See https://example.com/a_b and https://example.com/c_d since 2 * 3 < 7 & <b> is a tag";
    team.model.on("link", text);
    expect(await team.inPrivate(team.ira, "the link?")).toBe(text);
  });

  it("lines a table up (report 9)", async () => {
    const team = await start();
    team.model.on("table", "| Store | ms |\n|---|--:|\n| SQLite | 1 |\n| 数据库 | 120 |");
    const lines = (await team.inPrivate(team.ira, "a table")).split("\n").map((line) => line.trim());
    expect(lines).toEqual(["Store  |  ms", "-------+----", "SQLite |   1", "数据库 | 120"]);
  });

  it("withholds a tool call written as text, and asks again (report 17)", async () => {
    const team = await start();
    team.model.on("weather", '{"name": "weather", "arguments": {"city": "Oslo"}}', { times: 1 });
    expect(await team.inPrivate(team.ira, "weather?")).toBe("OK.");
    expect(team.model.requests).toHaveLength(2);
  });
});

describe.each(Object.entries(MODES))("delivery on %s", (_, platform) => {
  it("answers a private message that was sent while it was down (report 1)", async () => {
    const team = await startTeam(platform, { kind: null });
    await team.stop();
    await team.send(team.ira, team.ira, "anyone home?");
    expect((await team.postsAfter(team.ira, team.start)).map((post) => post.text)).toEqual(["OK."]);
  });

  it("answers once however often a message is delivered, also across a restart", async () => {
    const team = await startTeam(platform);
    const said = await team.send(team.max, team.group, "@bot hello");
    await team.platform.redeliver(said);
    await team.settle();
    await team.stop();
    await team.start();
    expect(await team.postsAfter(team.group, () => team.platform.redeliver(said))).toEqual([]);
    expect(team.model.requests).toHaveLength(1);
  });
});
