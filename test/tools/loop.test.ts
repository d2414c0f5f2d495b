import { expect, it } from "vitest";
import { MINUTE } from "../../src/core/clock.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { call, probe, resultsIn, script } from "../support/scripts.ts";
import { gate, PLATFORMS, startTeam } from "../support/team.ts";

const withTools = (...tools) => startTeam(PLATFORMS.Telegram, { extras: { tools } });
const refuses = async () => Promise.reject(new ToolError("No such city."));

it("writes a file, runs it in the sandbox, and sends it", async () => {
  const team = await startTeam();
  script(
    team.model,
    "add up",
    [call("write_file", { path: "sum.js", text: "console.log(19 + 23)" }), call("run", { command: "node sum.js" })],
    call("send_file", { path: "sum.js" }),
    "It is 42.",
  );
  const posts = await team.say(team.max, team.group, "@bot add up 19 and 23");
  expect(resultsIn(team.model)[1]).toContain("42");
  expect(posts.map((post) => post.file?.text ?? post.text).sort()).toEqual([
    "It is 42.",
    "console.log(19 + 23)",
    "📎 sum.js",
  ]);
});

it("tells the model what is wrong with a call, and runs nothing", async () => {
  const look = probe("look");
  const team = await withTools(look);
  script(team.model, "go", [call("look", { what: 7 }), call("format_disk")]);
  await team.inPrivate(team.ira, "go");
  expect(resultsIn(team.model)).toEqual([
    expect.stringContaining("expected string"),
    expect.stringContaining("no tool called"),
  ]);
  expect(look.runs).toEqual([]);
});

it("tries the same failing call twice at most, and does not repeat what succeeded beside it", async () => {
  const [good, bad] = [probe("good"), probe("bad", { trusted: true }, refuses)];
  const team = await withTools(good, bad);
  const batch = [call("good"), call("bad")];
  script(team.model, "go", batch, batch, batch, batch);
  await team.inPrivate(team.ira, "go");
  expect([good.runs.length, bad.runs.length]).toEqual([1, 2]);
  expect(resultsIn(team.model).slice(-2).join()).toMatch(/Done already.*Fine.*not tried again/s);
});

it("runs a failed command again once a file has changed", async () => {
  const team = await startTeam();
  const check = call("run", { command: "grep good a.txt" });
  const write = (text) => call("write_file", { path: "a.txt", text });
  script(team.model, "go", [write("bad"), check], [write("worse"), check], [write("good"), check]);
  await team.say(team.ira, team.ira, "go");
  expect(resultsIn(team.model).at(-1)).toMatch(/^<outside.*good/s);
});

it("hands over a large result as an excerpt that can be paged", async () => {
  const text = `${"filler ".repeat(1200)}the needle`;
  const team = await withTools(probe("dump", {}, async () => ({ text })));
  script(team.model, "go", call("dump"));
  team.model.on("Page through", ({ last }) => ({
    toolCalls: [call("read_file", { path: /path (\S+)]/.exec(last)[1], page: 3 })],
  }));
  await team.inPrivate(team.ira, "go");
  const [excerpt, page] = resultsIn(team.model);
  expect([excerpt.length < 3300, excerpt.includes("needle"), page.includes("needle")]).toEqual([true, false, true]);
});

it("shows its plan with a Stop button, marks the step that failed, and leaves one answer", async () => {
  const team = await withTools(probe("bad", {}, refuses));
  const steps = [
    { text: "Look it up", status: "doing" },
    { text: "Report", status: "todo" },
  ];
  const thinking = gate();
  script(team.model, "go", call("plan", { steps }), call("bad"));
  team.model.on("Update the plan", { chunks: [thinking.passed, "No luck."] });
  await team.send(team.ira, team.ira, "go");
  const card = await team.seen(team.ira, (post) => post.text === "✗ Look it up\n☐ Report");
  expect(card.buttons).toEqual(["Stop"]);
  expect(await team.postsAfter(team.ira, thinking.open)).toEqual([]);
  expect(team.now(card)).toMatchObject({ text: "No luck.", buttons: [] });
});

it("leaves the thread free during long work", async () => {
  const slow = gate();
  const team = await withTools(
    probe("look"),
    probe("wait", {}, () => slow.passed),
  );
  script(team.model, "go", ...["a", "b", "c"].map((what) => call("look", { what })), call("wait"), "At last.");
  await team.send(team.ira, team.ira, "go");
  await team.send(team.ira, team.ira, "hello");
  await team.seen(team.ira, (post) => post.text === "OK.");
  await team.postsAfter(team.ira, () => slow.open({ text: "Fine." }));
  expect(
    team.platform
      .posts(team.ira)
      .map((post) => post.text)
      .sort(),
  ).toEqual(["At last.", "OK."]);
});

it("hands back what it has at the limit on steps, and goes on at the asker's Continue", async () => {
  const look = probe("look");
  const team = await withTools(look);
  script(
    team.model,
    "go",
    ...Array.from({ length: 14 }, (_, index) => call("look", { what: `${index}` })),
    "All done.",
  );
  team.model.on("You must stop here", "Twelve seen, two left.");
  const [post] = await team.say(team.max, team.group, "@bot go");
  expect([post.text, look.runs.length]).toEqual([expect.stringMatching(/limit on steps.*two left/s), 12]);

  expect((await team.click(team.lin, post, "Continue")).buttons).toEqual(["Continue"]);
  const [answer] = await team.postsAfter(team.group, () => team.click(team.max, post, "Continue"));
  expect([answer.text, look.runs.length, team.now(post).buttons]).toEqual(["All done.", 14, []]);
});

it.each([
  ["time", (team) => team.clock.jump(4 * MINUTE) ?? "Fine."],
  ["tokens", () => "合同".repeat(2900)],
])("stops at the limit on %s", async (limit, result) => {
  const look = probe("look", {}, async () => ({ text: result(team) }), 5 * MINUTE);
  const team = await withTools(look);
  script(team.model, "go", ...Array.from({ length: 14 }, (_, index) => call("look", { what: `${index}` })));
  expect(await team.inPrivate(team.ira, "go")).toContain(`limit on ${limit}`);
  expect(look.runs.length).toBeLessThan(12);
});

it("runs a command that was said in plain words, with Undo in place of a question", async () => {
  const team = await startTeam();
  await team.inGroup(team.max, "/note pricing: nine euros");
  script(team.model, "jot down", call("command", { line: "/note pricing: ten euros" }));
  const [saved] = await team.say(team.max, team.group, "@bot jot down that it is ten now");
  expect([saved.text, saved.buttons]).toEqual([expect.stringContaining("Saved pricing"), ["Undo"]]);
  expect((await team.click(team.lin, saved, "Undo")).buttons).toEqual(["Undo"]);
  expect((await team.click(team.max, saved, "Undo")).text).toContain("Undone by Max");
  expect(await team.inGroup(team.max, "/note pricing")).toContain("nine euros");
});

it.each(Object.entries(PLATFORMS))(
  "keeps a personal command's answer from the group and the model on %s (report 16)",
  async (name, platform) => {
    const team = await startTeam(platform);
    const room =
      name === "Slack" ? await team.enable(team.platform.groupDm([team.ira, team.max]), "guest") : team.group;
    await team.inPrivate(team.ira, "/me I am job hunting");
    script(team.model, "profile", call("command", { line: "me" }));
    const posts = await team.say(team.ira, room, "@bot show my profile");
    expect(JSON.stringify([posts, team.model.lastPrompt])).not.toMatch(/job hunting|"line"/);
    expect(team.platform.posts(team.ira).at(-1).text).toContain("job hunting");
  },
);

it("loads an MCP server's tools on demand, for the chats that were granted it", async () => {
  const server = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";
  const yaml = JSON.stringify({
    mcpServers: {
      everything: { command: process.execPath, args: [`${process.cwd()}/${server}`], tools: { echo: "read" } },
      dead: { command: process.execPath, args: ["-e", "0"] },
    },
  });
  const team = await startTeam(PLATFORMS.Telegram, { yaml });
  const echo = call("everything__echo", { message: "rhubarb" });
  script(team.model, "echo", call("more_tools", { query: "echo" }), echo, call("everything__get-sum", { a: 1, b: 2 }));
  const card = (await team.say(team.max, team.group, "@bot echo it")).at(-1);
  const [first, second] = team.model.requests;
  expect([first.bytes < 6000, first.tools.includes(echo.name), second.tools.includes(echo.name)]).toEqual([
    true,
    false,
    true,
  ]);
  expect(resultsIn(team.model)).toEqual([
    expect.stringContaining("down: dead"),
    expect.stringContaining("Echo: rhubarb"),
  ]);
  expect(card.text).toMatch(/get-sum.*An admin decides/s);

  const guests = await team.newGroup("Vendors", [team.ira], "guest");
  script(team.model, "echo", echo);
  await team.ask(team.ira, guests, "@bot echo it");
  expect(resultsIn(team.model)).toEqual([expect.stringContaining("no tool called")]);
});
