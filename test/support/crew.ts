import { call } from "./scripts.ts";
import { asking } from "./table.ts";

export const CONTRACT = {
  team: "code",
  goal: "A function that adds two numbers",
  nonGoals: ["a command line"],
  stopWhen: "its tests pass",
  known: [],
  inputs: "enough",
  ask: "",
};
export const task = (title, files, more = {}) => ({
  title,
  specialist: "developer",
  after: [],
  files,
  criteria: [`${title} works`],
  ...more,
});
export const write = (path, text) => call("write_file", { path, text });

export const SUM = { right: "export const sum = (a, b) => a + b;\n", wrong: "export const sum = (a, b) => a - b;\n" };
export const SUM_TEST = `import assert from "node:assert";\nimport test from "node:test";\nimport { sum } from "./sum.mjs";\ntest("adds", () => assert.equal(sum(2, 3), 5));\n`;

export const specialistOf = ({ prompt }) => /^You are ([\w ]+), a specialist/.exec(prompt)?.[1];
const briefOf = ({ body }) => body.messages[1].content;

/**
 * What a scripted crew answers. `work` maps words of a brief to the calls that its specialist makes before it reports,
 * and the last match wins. Reviewers find nothing unless `review` says otherwise.
 */
export function crew({ contract = {}, tasks, work, review = (_request) => [] }) {
  return (request) => {
    if (asking("contract")(request)) return { json: { ...CONTRACT, ...contract } };
    if (asking("plan")(request)) return { json: { tasks } };
    if (asking("review")(request)) return { json: { findings: review(request) } };
    if (asking("intent")(request))
      return { json: { wants: /^why|^perfect/i.test(request.last) ? "nothing" : "change" } };
    if (!specialistOf(request)) return "OK.";
    const rounds = request.body.messages.filter((message) => message.tool_calls).length;
    const [, steps = []] = Object.entries(work).findLast(([cue]) => briefOf(request).includes(cue)) ?? [];
    return steps[rounds] ? { toolCalls: [steps[rounds]].flat() } : "My private reasoning: it is finished.";
  };
}

/** Its first draft fails its own test. `fixed` is what it writes when the review sends it back. */
export const coders = (fixed) =>
  crew({
    tasks: [task("Write sum", ["sum.mjs", "sum.test.mjs"])],
    work: {
      "Your task: Write sum": [[write("sum.mjs", SUM.wrong), write("sum.test.mjs", SUM_TEST)]],
      "Its review found": [write("sum.mjs", fixed)],
    },
  });

export const NOTE = {
  contract: { team: "writing", goal: "A launch note for customers" },
  tasks: [task("Draft the note", ["note.md"], { specialist: "writer" })],
  work: { "Your task: Draft": [write("note.md", "We launch on 3 March.")] },
};
