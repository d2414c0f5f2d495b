import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { DAY } from "../src/core/clock.ts";
import type { Said } from "./fakes/platform.ts";
import { CONTRACT, coders, crew, NOTE, SUM, SUM_TEST, specialistOf, task, write } from "./support/crew.ts";
import { acquaintedTeam, bytesOf } from "./support/memory.ts";
import { hasSandbox } from "./support/sandbox.ts";
import { call, site } from "./support/scripts.ts";
import { tempFolder } from "./support/store.ts";
import { asking, scriptTable } from "./support/table.ts";
import { gate, PLATFORMS } from "./support/team.ts";

async function planned(
  answer,
  { platform = PLATFORMS.Telegram, text = "/sprint make it", extras = {}, ...options } = {},
) {
  const team = await acquaintedTeam(platform, options);
  team.model.on(() => true, answer);
  const card = (await team.say(team.max, team.group, text, extras)).at(-1);
  const deliveredBy = async (act) => {
    const posts = await team.postsAfter(team.group, act);
    return {
      post: posts.findLast(({ text }) => /^[✓✗]/.test(text)),
      files: Object.fromEntries(posts.flatMap(({ file }) => (file ? [[file.name, file.text]] : []))),
    };
  };
  return { team, card, deliveredBy, approve: () => deliveredBy(() => team.click(team.max, card, "Approve")) };
}
const requestsOf = (team, name) => team.model.requests.filter(asking(name));

describe.runIf(hasSandbox)("a code sprint", () => {
  it("fixes a first draft that really fails its test, and delivers it", async () => {
    const { team, approve } = await planned(coders(SUM.right));
    const { post, files } = await approve();
    expect(post.text).toMatch(
      /^✓ Done.*Checks passed: tests, no placeholders.*Acceptance, Maintainer, Security, Verifier.*Rounds of fixes: 1/s,
    );
    expect(files).toEqual({ "sum.mjs": SUM.right, "sum.test.mjs": SUM_TEST });
    expect(team.model.requests.find(({ prompt }) => prompt.includes("Its review found")).prompt).toMatch(
      /node --test fails.*-1 == 5/s,
    );
    expect(
      requestsOf(team, "review").filter(
        ({ prompt }) => prompt.includes("private reasoning") && specialistOf({ prompt }) !== "Verifier",
      ),
    ).toEqual([]);
  });

  it("delivers one that keeps failing as failed, though every reviewer is content", async () => {
    const { team, approve } = await planned(coders(SUM.wrong));
    expect((await approve()).post.text).toMatch(
      /^✗ Failed.*Open findings \(1\).*node --test fails.*Rounds of fixes: 2/s,
    );
    expect(requestsOf(team, "review")).toHaveLength(12);
    expect(await team.inPrivate(team.max, "/inbox")).toContain("(sprint, failed)");
  });

  it.each([[[]], [[write("sum.test.mjs", "// tests go here")]]])(
    "never calls code without tests done",
    async (more) => {
      const { approve } = await planned(
        crew({
          tasks: [task("Write sum", ["sum.mjs"])],
          work: { "Your task": [write("sum.mjs", SUM.right), ...more] },
        }),
      );
      expect((await approve()).post.text).toMatch(/^✗ Failed.*found no tests/s);
    },
  );

  it("unpacks a zip into the workspace, and hands back only what changed", async () => {
    const data = Buffer.from(zipSync({ "app/sum.mjs": strToU8(SUM.wrong), "app/sum.test.mjs": strToU8(SUM_TEST) }));
    const answer = crew({
      tasks: [task("Mend sum", ["sum.mjs"])],
      work: { "Your task": [write("sum.mjs", SUM.right)] },
    });
    const { approve } = await planned(answer, {
      extras: { files: [{ kind: "file", name: "app.zip", mime: "application/zip", data }] },
    });
    const { post, files } = await approve();
    expect([post.text.slice(0, 6), files]).toEqual(["✓ Done", { "sum.mjs": SUM.right }]);
  });
});

describe.each(Object.entries(PLATFORMS))("a sprint on %s", (_, platform) => {
  it("builds nothing until its asker approves the plan, and revises the delivery on a reply", async () => {
    const work = {
      ...NOTE.work,
      "Your task: say April": [call("read_file", { path: "note.md" }), write("note.md", "We launch in April.")],
    };
    const { team, card, approve, deliveredBy } = await planned(crew({ ...NOTE, work }), {
      platform,
      text: "@bot sprint a launch note",
    });
    expect(card.text).toMatch(
      /Not: a command line.*Tools: read_file.*1\. Draft the note \(Writer\).*Draft the note works.*about [\d,]+ tokens/s,
    );
    expect((await team.click(team.lin, card, "Approve")).buttons).toEqual(["Approve", "Edit", "Reject"]);
    expect(await team.inPrivate(team.max, "/inbox")).toContain("(sprint, blocked)");
    expect(team.model.requests).toHaveLength(2);

    const { post, files } = await approve();
    expect(files).toEqual({ "note.md": "We launch on 3 March." });
    expect(team.now(card).text).toMatch(/✓ Check · ✓ Plan.*✓ Record.*☑ Draft the note/s);
    expect(await team.inGroup(team.max, "why that date?", { replyTo: post })).toBe("OK.");
    const again = await deliveredBy(() => team.send(team.max, team.group, "/revise say April"));
    expect(again.files).toEqual({ "note.md": "We launch in April." });
    expect(team.model.requests.some(({ last }) => last.includes("page 1 of 1\nWe launch on 3 March."))).toBe(true);
  });

  it("takes a reply to its delivery as a change", async () => {
    const { team, approve, deliveredBy } = await planned(
      crew({ ...NOTE, work: { ...NOTE.work, "Your task: shorter": [write("note.md", "3 March.")] } }),
      { platform, text: "@bot sprint a launch note" },
    );
    const { post } = await approve();
    expect(await team.inGroup(team.max, "Perfect, I will send it tomorrow", { replyTo: post })).toBe("OK.");
    expect(
      (await deliveredBy(() => team.send(team.max, team.group, "shorter please", { replyTo: post }))).files,
    ).toEqual({ "note.md": "3 March." });
  });
});

it("asks for a missing input, and takes a file for the answer", async () => {
  const answer = (request) =>
    asking("contract")(request) && !request.last.includes("Dear all")
      ? { json: { ...CONTRACT, inputs: "missing", ask: "Which text?" } }
      : crew(NOTE)(request);
  const { team, card } = await planned(answer);
  expect(card.text).toContain("Which text?");
  await team.say(team.max, team.group, "this one", {
    files: [{ kind: "file", name: "draft.txt", mime: "text/plain", data: Buffer.from("Dear all") }],
  });
  expect(team.now(card).buttons).toContain("Approve");
  expect(requestsOf(team, "plan")[0].last).toContain("Files at hand: draft.txt");
});

it.each([
  ["a cycle", [task("A", ["a"], { after: [2] }), task("B", ["b"], { after: [1] })], "can never start"],
  ["a task without criteria", [task("A", ["a"], { criteria: [] })], "needs an acceptance criterion"],
])("sends a plan with %s back, and never offers it", async (_, tasks, why) => {
  const { team, card } = await planned(crew({ tasks, work: {} }));
  expect(team.model.lastPrompt).toContain(why);
  expect(card.buttons).toEqual(["Retry"]);
});

it("plans again after Edit, and stops on Reject, on /stop or after 72 hours", async () => {
  const { team, card } = await planned(crew(NOTE));
  await team.click(team.max, card, "Edit");
  await team.say(team.max, team.group, "add a French version");
  expect(requestsOf(team, "plan")[1].last).toContain("The asker wants: add a French version");
  expect((await team.click(team.max, team.now(card), "Reject")).text).toContain("nothing was built");
  expect(await team.inGroup(team.max, "/revise build it anyway")).toContain("After a sprint");

  const [second] = await team.say(team.max, team.group, "/sprint again");
  await team.say(team.max, team.group, "/stop");
  expect(team.now(second)).toMatchObject({ text: "Stopped before it was finished.", buttons: [] });
  const [third] = await team.say(team.max, team.group, "/sprint once more");
  team.clock.jump(4 * DAY);
  await expect.poll(() => team.now(third).text).toContain("Nobody answered");
  expect(team.model.requests.filter(specialistOf)).toEqual([]);
});

it("runs independent tasks side by side, and lets a failed one block only its dependants", async () => {
  const writer = { specialist: "writer" };
  const tasks = [
    task("Alpha", ["a.md"], writer),
    task("Beta", ["b.md"], writer),
    task("Gamma", ["c.md"], { ...writer, after: [1] }),
    task("Delta", ["d.md"], { ...writer, after: [2] }),
  ];
  const answer = crew({
    ...NOTE,
    tasks,
    work: { "Your task: Beta": [write("b.md", "Beta.")], "Your task: Delta": [write("d.md", "Delta.")] },
  });
  const both = gate();
  const { team, approve } = await planned(async (request) => {
    if (request.last.includes("Your task: Beta")) both.open();
    if (request.last.includes("Your task: Alpha")) await both.passed;
    return answer(request);
  });
  const { post, files } = await approve();
  expect(post.text).toMatch(/^✗ Failed.*Alpha: It made or changed no file.*Gamma: not begun/s);
  expect(Object.keys(files)).toEqual(["b.md", "d.md"]);
  expect(team.model.requests.some(({ prompt }) => prompt.includes("Your task: Gamma"))).toBe(false);
});

it("merges what reviewers find, gives each specialist only its own tools, and recalls the case next time", async () => {
  const review = ({ prompt }) =>
    prompt.includes("noon")
      ? []
      : [
          {
            file: "note.md",
            problem: "The launch hour is missing.",
            severity: prompt.includes("You are Reader") ? "major" : "minor",
          },
        ];
  const work = {
    "Your task": [call("run", { command: "true" }), write("note.md", "We launch on 3 March.")],
    "Its review found": [write("note.md", "We launch on 3 March at noon.")],
  };
  const { team, approve } = await planned(crew({ ...NOTE, work, review }));
  expect((await approve()).post.text).toMatch(/^✓ Done.*Rounds of fixes: 1/s);
  expect(
    team.model.requests.find(({ last }) => last.includes("Its review found")).last.match(/launch hour/g),
  ).toHaveLength(1);
  expect(team.model.requests.some(({ last }) => last.includes('You have no tool called "run"'))).toBe(true);
  await team.say(team.lin, team.group, "/sprint another launch note");
  expect(requestsOf(team, "plan")[1].last).toContain("guard against: note.md: The launch hour is missing.");
});

it("fails research that cites a page nobody read, and a text with a placeholder", async () => {
  const web = await site({ "/read": "Seats cost 9 euros." });
  const report = `Seats cost 9 euros (${web.url}/read). Rivals charge TBD (${web.url}/unread).`;
  const work = { "Your task": [call("read_page", { url: `${web.url}/read` }), write("notes.md", report)] };
  const { approve } = await planned(
    crew({ contract: { team: "research" }, tasks: [task("Look", ["notes.md"], { specialist: "researcher" })], work }),
    { yaml: web.yaml },
  );
  expect((await approve()).post.text).toMatch(
    /^✗ Failed.*Open findings \(2\).*cites \S+\/unread, which was never read.*placeholder/s,
  );
});

it("does not call work done that nobody could review", async () => {
  const { approve } = await planned((request) => (asking("review")(request) ? "I like turtles" : crew(NOTE)(request)));
  expect((await approve()).post.text).toMatch(/^✗ Failed.*Gave no review: Acceptance/s);
});

it("starts from a roundtable's result, and is forgotten with its request", async () => {
  const { team } = await planned(
    crew({
      ...NOTE,
      work: { "Your task": [write("docs/zanzibar.md", "zanzibar")] },
      tasks: [task("Draft", ["docs/zanzibar.md"], { specialist: "writer" })],
    }),
    { text: "/help" },
  );
  scriptTable(team.model);
  const [result] = await team.say(team.max, team.group, "/roundtable Postgres or SQLite?");
  const [card] = await team.postsAfter(team.group, () => team.click(team.max, result, "Start a sprint"));
  expect(requestsOf(team, "contract")[0].last).toContain("→ SQLite\nLoad-test the writes");
  expect((await team.postsAfter(team.group, () => team.click(team.max, card, "Approve"))).at(-1).file.name).toBe(
    "sprint.zip",
  );
  await team.click(team.max, (await team.say(team.max, team.max, "/forget everything"))[0], "Forget everything");
  expect(bytesOf(team.home)).not.toContain("zanzibar");
});

it("publishes only through a configured tool, once an admin has approved the call", async () => {
  const folder = tempFolder();
  const server = fileURLToPath(
    new URL("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", import.meta.url),
  );
  const yaml = JSON.stringify({
    mcpServers: { site: { command: process.execPath, args: [server, folder], chats: [], specialists: ["publisher"] } },
  });
  const work = {
    ...NOTE.work,
    "Publish this": [call("site__write_file", { path: join(folder, "index.md"), content: "We launch on 3 March." })],
  };
  const { team, approve } = await planned(crew({ ...NOTE, work }), { yaml });
  const { post } = await approve();
  const [card] = await team.postsAfter(team.group, () => team.click(team.max, post, "Publish"));
  expect(existsSync(join(folder, "index.md"))).toBe(false);
  await team.click(team.ira, card, "Approve");
  expect(readFileSync(join(folder, "index.md"), "utf8")).toBe("We launch on 3 March.");
});

it("calls a revision that changed nothing failed, and forgets its words from the workspace", async () => {
  const { team, card, deliveredBy } = await planned(crew(NOTE));
  const { post } = await deliveredBy(() => team.send(team.max, team.group, "Looks good, go ahead", { replyTo: card }));
  let asked: Said;
  const again = await deliveredBy(async () => {
    asked = await team.send(team.max, team.group, "mention zanzibar", { replyTo: post });
  });
  expect(again.post.text).toMatch(/^✗ Failed.*changed no file/s);
  await team.say(team.max, team.group, "/forget", { replyTo: asked });
  expect(readdirSync(join(team.home, "workspaces"))).toEqual([]);
});
