import { dollarsText, tokensText } from "../budget.ts";
import type { Piece } from "../markdown/write.ts";
import { code, lines, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Backlog = { messages: number; tokens: number; micros: number | null };
type Done = { read: number; kept: number; skipped: number };
const dollars = (micros: number | null): Piece => (micros === null ? "" : md` (${dollarsText(micros)})`);
const CONFIDENCE_ZH = { low: "低", medium: "中", high: "高" };
const STATUS_ZH = { open: "未解决", mitigated: "已缓解", fixed: "已修复" };

export const distil = english(({ cmd }) => ({
  offer: ({ messages, tokens, micros }: Backlog) =>
    md`I can read ${tokensText(messages)} ${messages === 1 ? "message" : "messages"} for decisions and other facts. That takes about ${tokensText(tokens)} tokens${dollars(micros)}.`,
  start: "Distil facts",
  nothing: md`There is no new talk here for me to learn from.`,
  progress: (read: number, all: number) => md`Reading for facts: ${read} of ${all} messages…`,
  done: ({ read, kept, skipped }: Done) =>
    md`Messages read: ${read}. Facts kept: ${kept}.${skipped > 0 ? md` The model gave no usable answer for ${skipped} more, which stay unread.` : ""} See ${cmd("decisions")} or ${cmd("about TOPIC")}.`,
  fetch: "Fetch the last 90 days",
  fetching: md`Fetching this channel’s past…`,
  fetched: (count: number) => md`Earlier messages fetched: ${count}. They can be searched now.`,
})).chinese(({ cmd }) => ({
  offer: ({ messages, tokens, micros }) =>
    md`我可以从 ${tokensText(messages)} 条消息中提炼决定和其他事实，大约需要 ${tokensText(tokens)} token${dollars(micros)}。`,
  start: "提炼事实",
  nothing: md`这里没有可供学习的新发言。`,
  progress: (read, all) => md`正在提炼事实：${read}/${all} 条消息…`,
  done: ({ read, kept, skipped }) =>
    md`已读 ${read} 条消息，记下 ${kept} 条事实。${skipped > 0 ? md`另有 ${skipped} 条因模型回答无法使用而未读。` : ""}可用 ${cmd("decisions")} 或 ${cmd("about 主题")} 查看。`,
  fetch: "获取最近 90 天",
  fetching: md`正在获取本频道的历史消息…`,
  fetched: (count) => md`已获取 ${count} 条较早的消息，现在可以搜索了。`,
}));

type Verdict = "holds" | "changed" | "unclear" | "unchecked" | "reopened";

export const audit = english(() => ({
  title: md`**Is this still true?**`,
  found: (verdict: Verdict, why: string) =>
    md`_${{ holds: "It seems to hold.", changed: "It seems to have changed.", unclear: "I cannot tell.", reopened: "Reopened: something that would change this decision has happened.", unchecked: "I could not check it against anything." }[verdict]}_ ${why}`,
  whoAnswers: md`Whoever said it, or an admin, has the last word.`,
  nothingDue: md`No fact here is due for a check.`,
  checking: "Checking…",
})).chinese(() => ({
  title: md`**这仍然成立吗？**`,
  found: (verdict, why) =>
    md`_${{ holds: "看起来仍然成立。", changed: "看起来已有变化。", unclear: "我无法判断。", reopened: "已重开：出现了会改变这个决定的情况。", unchecked: "我没有可供核对的材料。" }[verdict]}_ ${why}`,
  whoAnswers: md`以发言人本人或管理员的回答为准。`,
  nothingDue: md`这里没有到期需要复核的事实。`,
  checking: "正在核实…",
}));

type Report = {
  problem: string;
  rootCause: string;
  confidence: "low" | "medium" | "high";
  status: "open" | "mitigated" | "fixed";
  fix: string;
};

export const postmortem = english(({ cmd }) => ({
  usage: md`Tell me what happened, like this: ${cmd("postmortem problem: checkout was down; root cause: a full disk; confidence: high; status: fixed; fix: logs now rotate")}`,
  recorded: ({ problem, rootCause, confidence, status, fix }: Report, ref: string) =>
    lines(
      md`**Postmortem recorded** (${code(ref)})`,
      md`Problem: ${problem}`,
      md`Root cause: ${rootCause || "not known"}`,
      md`Source confidence: ${confidence}`,
      md`Status: ${status}`,
      md`Fix: ${fix || "none yet"}`,
    ),
})).chinese(({ cmd }) => ({
  usage: md`请说明发生了什么，例如：${cmd("postmortem 问题：无法结账；根因：磁盘写满；置信度：高；状态：已修复；修复：日志已自动轮转")}`,
  recorded: ({ problem, rootCause, confidence, status, fix }, ref) =>
    lines(
      md`**复盘已记录**（${code(ref)}）`,
      md`问题：${problem}`,
      md`根因：${rootCause || "未知"}`,
      md`来源置信度：${CONFIDENCE_ZH[confidence]}`,
      md`状态：${STATUS_ZH[status]}`,
      md`修复：${fix || "暂无"}`,
    ),
}));

type Outline = {
  kind: "postmortem" | "decision" | "sprint" | "task";
  trigger: string;
  details: Record<string, string>;
};

/** A case is stored under English headings, whatever the language of its chat. */
export const cases = english(() => ({
  outline: ({ kind, trigger, details }: Outline) =>
    [[kind, trigger], ...Object.entries(details)].map(([heading, text]) => `${heading}: ${text}`).join("; "),
})).chinese(() => {
  const kinds = { postmortem: "复盘", decision: "决定", sprint: "冲刺", task: "任务" };
  const headings: Record<string, string> = {
    "root cause": "根因",
    "source confidence": "来源置信度",
    status: "状态",
    fix: "修复",
    adopted: "采纳",
    dissent: "异议",
    "would change it": "改变结论的条件",
    outcome: "结果",
    lesson: "教训",
  };
  const choices: Record<string, Record<string, string>> = { "source confidence": CONFIDENCE_ZH, status: STATUS_ZH };
  return {
    outline: ({ kind, trigger, details }) =>
      [
        `${kinds[kind]}：${trigger}`,
        ...Object.entries(details).map(
          ([heading, text]) => `${headings[heading] ?? heading}：${choices[heading]?.[text] ?? text}`,
        ),
      ].join("；"),
  };
});
