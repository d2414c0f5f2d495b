import { dollarsText, tokensText } from "../budget.ts";
import { lines, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Contract = { nonGoals: string[]; stopWhen: string; tools: string[]; budget: number };
type Estimate = { tokens: number; micros: number | null };
type Review = { reviewers: string[]; absent: string[]; passed: string[]; partly: boolean; fixes: number };

export const sprint = english(({ cmd }) => ({
  usage: md`Tell me what to make, like this: ${cmd("sprint a one-page launch announcement for our customers")}`,
  title: (goal: string) => md`**Sprint: ${goal}**`,
  phases: {
    check: "Check",
    plan: "Plan",
    build: "Build",
    review: "Review",
    fix: "Fix",
    deliver: "Deliver",
    record: "Record",
  },
  notTakenIn: (name: string, why: string) => md`I could not take in ${name}: ${why}`,
  contract: ({ nonGoals, stopWhen, tools, budget }: Contract) =>
    lines(
      nonGoals.length > 0 && md`Not: ${nonGoals.join("; ")}`,
      stopWhen && md`Finished when: ${stopWhen}`,
      md`Tools: ${tools.join(", ")}`,
      md`Stops at: ${tokensText(budget)} tokens, or after two rounds of fixes`,
    ),
  who: (name: string, after: number[]) => md`_(${name}${after.length > 0 ? `, after ${after.join(", ")}` : ""})_`,
  estimate: ({ tokens, micros }: Estimate) =>
    md`Estimated cost: about ${tokensText(tokens)} tokens${micros === null ? "" : `, ${dollarsText(micros)}`}. Shall I start?`,
  rejected: md`The plan was rejected, and nothing was built.`,

  madeNothing: "It made or changed no file.",
  atLimit: "It reached its limit of steps, tokens or time.",
  blocked: "not begun, since a task before it failed",
  missing: "It was planned, but is missing or empty.",
  untested: (why: string) => `The tests could not be run. ${why}`,
  testsFail: (command: string) => `${command} fails.`,
  noTests: (command: string) => `${command} found no tests.`,
  placeholder: (line: string) => `A placeholder is left: ${line}`,
  notFetched: (url: string) => `It cites ${url}, which was never read.`,
  noSources: "It cites no source.",

  outcome: (done: boolean, goal: string) => md`**${done ? "✓ Done" : "✗ Failed"}: ${goal}**`,
  files: (paths: string) => md`Files: ${paths}`,
  noFiles: md`There are no files to hand over.`,
  unfinished: md`**Not built**`,
  openFindings: (count: number) => md`**Open findings (${count})**`,
  major: "major",
  minor: "minor",
  gates: { tests: "tests", placeholders: "no placeholders", sources: "sources read" },
  reviewed: ({ reviewers, absent, passed, partly, fixes }: Review) =>
    lines(
      passed.length > 0 && md`Checks passed: ${passed.join(", ")}`,
      reviewers.length > 0 &&
        md`Reviewed${partly ? md` in part, being too long to show whole,` : ""} by: ${reviewers.join(", ")}`,
      absent.length > 0 && md`Gave no review: ${absent.join(", ")}`,
      fixes > 0 && md`Rounds of fixes: ${fixes}`,
    ),
  revise: "Revise",
  publish: "Publish",
  useTheFiles: "Work in the files that were just sent",
  gone: md`That sprint’s files are no longer here. Start a new one, and attach them.`,
})).chinese(({ cmd }) => ({
  usage: md`请告诉我要做什么，例如：${cmd("sprint 写一页面向客户的发布公告")}`,
  title: (goal) => md`**冲刺：${goal}**`,
  phases: { check: "确认", plan: "计划", build: "制作", review: "评审", fix: "修正", deliver: "交付", record: "记录" },
  notTakenIn: (name, why) => md`我没能收下 ${name}：${why}`,
  contract: ({ nonGoals, stopWhen, tools, budget }) =>
    lines(
      nonGoals.length > 0 && md`不做：${nonGoals.join("；")}`,
      stopWhen && md`完成标准：${stopWhen}`,
      md`工具：${tools.join("、")}`,
      md`停止条件：用满 ${tokensText(budget)} token，或修正两轮之后`,
    ),
  who: (name, after) => md`_（${name}${after.length > 0 ? `，在 ${after.join("、")} 之后` : ""}）_`,
  estimate: ({ tokens, micros }) =>
    md`预计用量：约 ${tokensText(tokens)} token${micros === null ? "" : `，${dollarsText(micros)}`}。要开始吗？`,
  rejected: md`计划被拒绝，没有开始制作。`,

  madeNothing: "没有新建或修改任何文件。",
  atLimit: "达到了步数、用量或时间上限。",
  blocked: "因前置任务失败而未开始",
  missing: "计划中有这个文件，但它不存在或是空的。",
  untested: (why) => `无法运行测试。${why}`,
  testsFail: (command) => `${command} 未通过。`,
  noTests: (command) => `${command} 没有找到测试。`,
  placeholder: (line) => `还留有占位内容：${line}`,
  notFetched: (url) => `引用了 ${url}，但从未读取过。`,
  noSources: "没有引用任何来源。",

  outcome: (done, goal) => md`**${done ? "✓ 已完成" : "✗ 未完成"}：${goal}**`,
  files: (paths) => md`文件：${paths}`,
  noFiles: md`没有可交付的文件。`,
  unfinished: md`**未完成的任务**`,
  openFindings: (count) => md`**未解决的问题（${count}）**`,
  major: "严重",
  minor: "轻微",
  gates: { tests: "测试", placeholders: "无占位内容", sources: "来源已读取" },
  reviewed: ({ reviewers, absent, passed, partly, fixes }) =>
    lines(
      passed.length > 0 && md`已通过的检查：${passed.join("、")}`,
      reviewers.length > 0 && md`评审${partly ? "（内容过长，只看了一部分）" : ""}：${reviewers.join("、")}`,
      absent.length > 0 && md`未给出评审：${absent.join("、")}`,
      fixes > 0 && md`修正轮数：${fixes}`,
    ),
  revise: "修改",
  publish: "发布",
  useTheFiles: "用上刚发来的文件",
  gone: md`那次冲刺的文件已经不在了。请重新开始一次，并附上文件。`,
}));
