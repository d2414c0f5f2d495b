import { tokensText } from "../budget.ts";
import { code, lines, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Goal = {
  task: string;
  check: string;
  constraint?: string;
  guarded: string[];
  tools: string[];
  tries: number;
  budget: number;
};
type Loop = { prompt: string; every: string; length: string; rounds: number; tools: string[]; budget: number };

export const goal = english(({ cmd }) => ({
  usage: md`Say what to do and how code can tell that it is done: ${cmd("goal fix the parser until the tests pass without changing the tests")}`,
  unmeasurable: (condition: string, proposal: string) =>
    md`Code cannot check “${condition}”, so I would never know when to stop. Try: until ${proposal || "a command of yours, in backticks, passes"}`,
  terms: ({ task, check, constraint, guarded, tools, tries, budget }: Goal) =>
    lines(
      md`**Goal: ${task}**`,
      md`Done when this passes: ${code(check)}`,
      constraint &&
        md`Constraint: ${constraint} (${guarded.length > 0 ? `code checks that these stay as they are: ${guarded.join(", ")}` : "code cannot check this"})`,
      md`Tools: ${tools.join(", ")}`,
      md`Stops after ${tries} tries, or at ${tokensText(budget)} tokens.`,
    ),
  notStarted: md`Not started.`,
  trying: (task: string, number: number, most: number) => lines(md`**Goal: ${task}**`, md`Try ${number} of ${most}…`),
  broken: (paths: string[]) => `The constraint was broken: ${paths.join(", ")} changed.`,
  outcome: (reached: boolean, task: string, tries: number) =>
    lines(md`**${reached ? "✓ Reached" : "✗ Not reached"}: ${task}**`, md`Tries: ${tries}`),
})).chinese(({ cmd }) => ({
  usage: md`请说明要做什么，以及代码如何判断已完成：${cmd("goal 修好解析器，直到测试通过，不改测试")}`,
  unmeasurable: (condition, proposal) =>
    md`代码无法检查“${condition}”，所以我不知道何时该停。可以改为：直到 ${proposal || "你用反引号写出的命令通过"}`,
  terms: ({ task, check, constraint, guarded, tools, tries, budget }) =>
    lines(
      md`**目标：${task}**`,
      md`完成条件：${code(check)} 通过`,
      constraint &&
        md`约束：${constraint}（${guarded.length > 0 ? `代码会检查这些文件未被改动：${guarded.join("、")}` : "代码无法检查这一条"}）`,
      md`工具：${tools.join("、")}`,
      md`最多尝试 ${tries} 次，或用满 ${tokensText(budget)} token。`,
    ),
  notStarted: md`没有开始。`,
  trying: (task, number, most) => lines(md`**目标：${task}**`, md`第 ${number}/${most} 次尝试…`),
  broken: (paths) => `违反了约束：${paths.join("、")} 被改动。`,
  outcome: (reached, task, tries) =>
    lines(md`**${reached ? "✓ 已达成" : "✗ 未达成"}：${task}**`, md`尝试次数：${tries}`),
}));

export const loop = english(({ cmd }) => ({
  usage: (most: number) =>
    md`Say how often, for how long and what: ${cmd("loop 30m for 8h is https://example.com/status all green?")} A loop looks at most once a minute and ${most} times, for up to 7 days.`,
  terms: ({ prompt, every, length, rounds, tools, budget }: Loop) =>
    lines(
      md`**Loop: ${prompt}**`,
      md`Every ${every} for ${length}, up to ${rounds} times. I report only changes.`,
      md`Tools: ${tools.join(", ")}`,
      md`Stops early at ${tokensText(budget)} tokens.`,
    ),
  running: (prompt: string, every: string, until: string) =>
    lines(md`**Loop: ${prompt}**`, md`Every ${every} until ${until}.`),
  ended: (prompt: string, reports: number, failed: boolean) =>
    lines(
      md`**Loop: ${prompt}**`,
      md`${failed ? "Stopped after three failures in a row" : "Its time is up"}. Reports: ${reports}.`,
    ),
})).chinese(({ cmd }) => ({
  usage: (most) =>
    md`请说明间隔、时长和内容：${cmd("loop 30m for 8h https://example.com/status 是否一切正常？")} 循环最快每分钟一次，最多 ${most} 次，最长 7 天。`,
  terms: ({ prompt, every, length, rounds, tools, budget }) =>
    lines(
      md`**循环：${prompt}**`,
      md`每 ${every} 一次，持续 ${length}，最多 ${rounds} 次。只在有变化时报告。`,
      md`工具：${tools.join("、")}`,
      md`用满 ${tokensText(budget)} token 时提前停止。`,
    ),
  running: (prompt, every, until) => lines(md`**循环：${prompt}**`, md`每 ${every} 一次，直到 ${until}。`),
  ended: (prompt, reports, failed) =>
    lines(md`**循环：${prompt}**`, md`${failed ? "连续失败三次，已停止" : "时间已到"}。共报告 ${reports} 次。`),
}));
