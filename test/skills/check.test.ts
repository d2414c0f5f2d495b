import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { checkFolder } from "../../src/agents/library-check.ts";
import { fileReader } from "../../src/agents/library-files.ts";
import { READ_SKILL } from "../../src/agents/skills/resources.ts";
import { SKILL_WORKFLOWS } from "../../src/cli/workflows.ts";
import { BUILT_IN_TOOLS } from "../../src/tools/built-in.ts";
import { skillText, writeFiles } from "../support/skills.ts";
import { tempFolder } from "../support/store.ts";
import { startTeam } from "../support/team.ts";

function checked(files) {
  const folder = tempFolder();
  writeFiles(folder, files);
  return checkFolder(folder, SKILL_WORKFLOWS).map((one) => ({
    ...one,
    problems: one.problems.map((problem) => problem.slice(folder.length + 1)),
  }));
}
const skill = (text) => checked({ "skills/tea/SKILL.md": text })[0];

it("finds nothing wrong with what ships", () => {
  const all = checkFolder(".", SKILL_WORKFLOWS);
  expect(all.length).toBeGreaterThan(30);
  expect(all.filter(({ loaded, problems }) => !loaded || problems.length > 0)).toEqual([]);
});

it("knows the name of every built-in tool", async () => {
  const { model, ira, inPrivate } = await startTeam(undefined, {
    kind: null,
    yaml: "web:\n  search:\n    searxng: http://127.0.0.1:1",
  });
  model.on("hello", { toolCalls: [{ name: "more_tools", arguments: {} }] });
  await inPrivate(ira, "hello, what can you do?");
  // Only a skill with files is offered the last.
  expect([...new Set(model.requests.flatMap(({ tools }) => tools)), READ_SKILL].sort()).toEqual(BUILT_IN_TOOLS);
});

it.each([
  [
    "a name that differs",
    skillText("brew-tea", "Brew."),
    /:2: The name differs from its folder's. The command is \/tea/,
  ],
  ["spaces and capitals", skillText("Tea", "Brew."), /:2: A name is at most 64 lower-case/],
  ["no name", "---\ndescription: Tea\n---\nBrew.", /:2: The field name is missing/],
  ["a long description", skillText("tea", "Brew.", { description: "x".repeat(1025) }), /:3: The description has 1025/],
  [
    "nested metadata",
    skillText("tea", "Brew.", { metadata: "author: me\nother:\n  emoji: x" }),
    /:6: metadata.other is not plain/,
  ],
  [
    "an unknown field",
    "---\nname: tea\ndescription: Tea\nversion: 2\n---\nBrew.",
    /:4: The field version is not known/,
  ],
  [
    "another program's tier",
    skillText("tea", "Brew.", { metadata: "tier: POWERFUL" }),
    /:5: metadata.tier: .* It is ignored/,
  ],
  [
    "an unknown workflow",
    skillText("tea", "Brew.", { metadata: "workflow: ci" }),
    /:5: metadata.workflow: .*roundtable/,
  ],
  [
    "a misspelt setting",
    skillText("tea", "Brew.", { metadata: "tool: search" }),
    /:5: metadata.tool is ignored. Did you mean tools/,
  ],
  [
    "a workflow that needs the context it is denied",
    skillText("tea", "Brew.", { metadata: "workflow: interview\ncontext: none" }),
    /:6: metadata.context is ignored/,
  ],
  [
    "a description that YAML cuts short",
    skillText("tea", "Brew.", { description: "Post to #launch daily" }),
    /:3: From # on, this line is a remark/,
  ],
  [
    "an unknown tool",
    skillText("tea", "Brew.", { metadata: "tools: search, wiki__find, websearch" }),
    /:5: There is no tool websearch/,
  ],
  ["inline shell", skillText("tea", "Brew.\nStatus: !`git status`"), /:6: Inline shell is never run/],
  [
    "a dead link",
    skillText("tea", "Brew.\n\nSee [kinds](references/kinds.md)."),
    /:7: There is no file references\/kinds.md/,
  ],
])("loads a skill with %s, and warns at its line", (_, text, problem) => {
  const { loaded, problems } = skill(text);
  expect(loaded).toBe(true);
  expect(problems[0]).toMatch(/^skills\/tea\/SKILL.md:/);
  expect(problems[0]).toMatch(problem);
});

it.each([
  ["no front matter", "# Tea\nBrew.", /:1: It has no front matter/],
  ["front matter that never ends", "---\nname: tea\nBrew.", /:1: The front matter never ends/],
  ["no description", "---\nname: tea\n---\nBrew.", /The field description is missing/],
  ["an open bracket", "---\nname: tea\ndescription: [Tea\n---\nBrew.", /:3: This is not valid YAML/],
  ["a field given twice", "---\nname: tea\ndescription: a\ndescription: b\n---\nBrew.", /:4: This is not valid YAML/],
  ["UTF-16", Buffer.from(`\ufeff${skillText("tea", "Brew.")}`, "utf16le"), /Save it as UTF-8/],
  ["too much text", skillText("tea", "x".repeat(300_000)), /larger than 256 KiB/],
])("skips a skill with %s, by name", (_, text, problem) => {
  expect(skill(text)).toEqual({
    kind: "skill",
    name: "tea",
    loaded: false,
    problems: [expect.stringMatching(problem)],
  });
});

it("warns of a skill whose name is another name of a built-in command", () => {
  const [{ problems }] = checked({ "skills/notes/SKILL.md": skillText("notes", "Write.") });
  expect(problems).toEqual([expect.stringContaining(":2: /notes is a built-in command")]);
});

it("checks personas and rules too", () => {
  const found = checked({
    "personas/legal.md": "---\nname: Legal\ntier: huge\n---\nThink of contracts.",
    "personas/README.md": "What is in here.",
    "rules/a.md": "---\non: message\nkeyword: x\ndo: run\nskill: nope\n---\n",
    "rules/b.md": "---\non: message\npattern: (a\ndo: notify\n---\n",
    "rules/c.md": "---\non: message\nkeyword: x\ndo: notify\nchta: Launch\n---\n",
  });
  expect(found.map(({ kind, loaded, problems }) => [kind, loaded, ...problems])).toEqual([
    ["persona", false, expect.stringMatching(/^personas\/legal.md:3: tier/)],
    ["rule", true, "rules/a.md:5: There is no skill nope."],
    ["rule", false, expect.stringMatching(/^rules\/b.md:3: pattern/)],
    ["rule", false, "rules/c.md:5: There is no field chta."],
  ]);
});

describe("a file as people save or type it", () => {
  const read = (kind, text) => fileReader([])({ kind, name: "tea", path: "tea/SKILL.md", stamp: "" }, text);
  const CLEAN =
    '---\nname: tea\ndescription: "Use when: tea is wanted"\nmetadata:\n  tier: fast\n  triggers: [brew, steep]\n---\nBrew.\n\nPour.\n';

  it.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["a blank first line and trailing spaces", `\n${CLEAN.replaceAll("---\n", "--- \n")}`],
    ["an unquoted colon", CLEAN.replaceAll('"', "")],
    ["an unquoted colon over two lines", CLEAN.replaceAll('"', "").replace(" is wanted", "\n  is wanted")],
    ["a folded block", CLEAN.replace(/"(.*)"/, ">-\n  $1")],
    ["tabs", CLEAN.replaceAll("  ", "\t")],
    ["no-break spaces", CLEAN.replaceAll(" ", "\u00a0")],
    ["capitals", CLEAN.replace("description", "Description").replace("tier: fast", "Tier: Fast")],
    ["no space after a colon", CLEAN.replace("tier: ", "tier:")],
    ["a full-width colon", CLEAN.replace("name: ", "name：")],
    ["commas for a list", CLEAN.replace("[brew, steep]", "Brew，steep")],
  ])("reads the same with %s", (_, text) => {
    const { item, problems } = read("skill", text);
    expect(problems).toEqual([]);
    expect(item).toMatchObject({
      description: { en: "Use when: tea is wanted" },
      tier: "fast",
      triggers: ["brew", "steep"],
      body: "Brew.\n\nPour.",
    });
  });

  it("takes a byte-order mark", () => expect(skill(`\ufeff${CLEAN}`)).toMatchObject({ loaded: true, problems: [] }));

  it("takes an unquoted colon in an item of a list", () => {
    const text = skillText("tea", "Brew.", { metadata: "rubric:\n  - Sources: each is named\n  - It is short" });
    expect(read("skill", text).item.rubric).toEqual(["Sources: each is named", "It is short"]);
  });

  it("leaves a block's own lines alone while mending another field", () => {
    const text = "---\nname: tea\ndescription: |\n  Note: use when: thirsty\nlicense: See: LICENSE\n---\nBrew.";
    expect(read("skill", text).item.description.en).toBe("Note: use when: thirsty");
  });

  it("does not take a channel's name for a remark, or a glob for an alias", () => {
    const text = "---\non: file\nchat: #launch\npath: *.md\ndo: notify # tell them\n---\n";
    expect(read("rule", text).item).toMatchObject({ chat: ["#launch"], path: "*.md", do: "notify" });
  });
});

it("reports from the command line, for a data folder, a folder of skills or one skill", () => {
  const folder = tempFolder();
  writeFiles(folder, {
    "skills/tea/SKILL.md": skillText("tea", "Brew."),
    "skills/Bad One/skill.md": "No front matter.",
  });
  const check = (...args) =>
    spawnSync(process.execPath, [resolve("dist/cli/main.js"), "check", ...args], {
      cwd: folder,
      env: { SAMOVAR_HOME: folder },
      encoding: "utf8",
    });

  const json = check("skills", "--json");
  expect(JSON.parse(json.stdout)).toEqual([
    {
      kind: "skill",
      name: "bad-one",
      loaded: false,
      problems: [expect.stringContaining("skills/Bad One/skill.md:1: ")],
    },
    { kind: "skill", name: "tea", loaded: true, problems: [] },
  ]);
  expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining("Checked 2 files: 1 skipped") });
  expect(check(join("skills", "tea"))).toMatchObject({ status: 0, stdout: "Checked 1 file: no problems.\n" });
  expect(check("nowhere")).toMatchObject({ status: 1, stderr: expect.stringContaining("nowhere is not a folder") });
});
