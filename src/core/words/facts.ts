import { code, lines, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

interface Fact {
  text: string;
  kind: "decision" | "finding" | "pattern" | "constraint" | "preference";
  speakerName: string;
}
type Refusal = "trivia" | "question" | "secret" | "tooLong";

export const facts = english(({ cmd }) => ({
  rememberUsage: md`Tell me what, like this: ${cmd("remember we ship on 3 March")}, or reply to a message with ${cmd("remember")}.`,
  refused: (why: Refusal, longest: number) =>
    ({
      trivia: md`That says too little to keep. Give me a sentence that will be clear on its own.`,
      question: md`That is a question, and I keep only statements.`,
      secret: md`That looks like a secret, so I have not kept it. Keep it in a password manager, and tell me where.`,
      tooLong: md`A fact is one sentence of up to ${longest} characters. For more, use ${cmd("note TOPIC: TEXT")}.`,
    })[why],
  notTheirWords: md`I keep only what someone here has said themselves. To keep this, send ${cmd("remember")} and the sentence.`,
  known: ({ text, speakerName }: Fact) => md`I know that already, from ${speakerName}: “${text}”`,
  remembered: ({ text, kind }: Fact, ref: string) => md`Remembered as a ${kind} (${code(ref)}): ${text}`,
  replaces: ({ text }: Fact) => md`It replaces: “${text}”`,
  replaceIn: (old: string, anew: string, place: string) =>
    md`Replace “${old}” with “${anew}”? It will be heard in: ${place}`,
  until: (day: string) => md`It holds until the end of ${day}.`,
  statuses: { verified: "verified", unverified: "unverified", expired: "expired", superseded: "superseded" },
  restsOn: (expired: boolean, text: string) =>
    md`⚠️ This rests on an ${expired ? "expired" : "unverified"} fact: “${text}”`,
  recheck: "Re-check",
  stillTrue: "Still true",
  changed: "Changed",
  correct: "Correct",
  drop: "Drop",
  decisions: "Decisions",
  noDecisions: md`I hold no such decisions. Add one with ${cmd("remember decision: we ship on 3 March")}.`,
  older: (count: number) => md`${count} more. Narrow them with ${cmd("decisions TOPIC")}.`,
  sayWhatHolds: (name: string) => md`${name}, your next message here tells me what holds now.`,
  settled: (choice: "confirm" | "drop", by: string, text: string) =>
    md`${choice === "confirm" ? "✓" : "✗"} ${by} ${choice === "confirm" ? "confirmed" : "dropped"} “${text}”`,
  correctUsage: lines(
    md`Name the fact and say what holds now: ${cmd("correct #k3f9z we ship on 10 March")}`,
    md`${cmd("memory")} shows the names of yours.`,
  ),
  dropUsage: md`Name the fact, like this: ${cmd("drop #k3f9z")}. ${cmd("memory")} shows the names of yours.`,
})).chinese(({ cmd }) => {
  const kinds = { decision: "决定", finding: "发现", pattern: "规律", constraint: "约束", preference: "偏好" };
  return {
    rememberUsage: md`请告诉我要记什么，例如：${cmd("remember 我们 3 月 3 日发布")}，或用 ${cmd("remember")} 回复一条消息。`,
    refused: (why, longest) =>
      ({
        trivia: md`这句话信息太少。请给我一句单独看也能明白的话。`,
        question: md`这是一个问题，我只记陈述。`,
        secret: md`这看起来是机密，所以我没有记下。请把它放进密码管理器，再告诉我放在哪里。`,
        tooLong: md`一条事实是一句话，不超过 ${longest} 个字符。更长的内容请用 ${cmd("note 主题：内容")}。`,
      })[why],
    notTheirWords: md`我只记这里的人亲口说过的话。如果要记下，请发送 ${cmd("remember")} 加上那句话。`,
    known: ({ text, speakerName }) => md`我已经知道了，${speakerName} 说过：“${text}”`,
    remembered: ({ text, kind }, ref) => md`已记为${kinds[kind]}（${code(ref)}）：${text}`,
    replaces: ({ text }) => md`它取代了：“${text}”`,
    replaceIn: (old, anew, place) => md`要把“${old}”更正为“${anew}”吗？可见范围：${place}`,
    until: (day) => md`有效期至 ${day} 当天结束。`,
    statuses: { verified: "已核实", unverified: "未核实", expired: "已过期", superseded: "已被取代" },
    restsOn: (expired, text) => md`⚠️ 这依据了一条${expired ? "已过期" : "未核实"}的事实：“${text}”`,
    recheck: "重新核实",
    stillTrue: "仍然成立",
    changed: "有变化",
    correct: "更正",
    drop: "删除",
    decisions: "决定",
    noDecisions: md`我没有这样的决定。可用 ${cmd("remember 我们决定 3 月 3 日发布")} 添加。`,
    older: (count) => md`另有 ${count} 条。可用 ${cmd("decisions 主题")} 缩小范围。`,
    sayWhatHolds: (name) => md`${name}，请在下一条消息里告诉我现在的情况。`,
    settled: (choice, by, text) =>
      md`${choice === "confirm" ? "✓" : "✗"} ${by} 已${choice === "confirm" ? "确认" : "删除"}“${text}”`,
    correctUsage: lines(
      md`请写明是哪条事实以及现在的情况：${cmd("correct #k3f9z 我们 3 月 10 日发布")}`,
      md`${cmd("memory")} 会列出你的事实及其编号。`,
    ),
    dropUsage: md`请写明是哪条事实，例如：${cmd("drop #k3f9z")}。${cmd("memory")} 会列出你的事实及其编号。`,
  };
});

export const recall = english(({ cmd }) => ({
  searchUsage: md`Tell me what to look for, like this: ${cmd("search launch date")}`,
  aboutUsage: md`Name a topic or a person, like this: ${cmd("about pricing")}`,
  nothing: md`I know nothing about that here.`,
  holdsNow: "What holds now",
  heldBefore: "What held before",
  fromTalk: "From talk",
  related: (topics: string[]) => md`Related: ${topics.join(", ")}`,
  disputed: (names: string[]) => md`⚠️ ${names.join(" and ")} disagree about this.`,
})).chinese(({ cmd }) => ({
  searchUsage: md`请告诉我要找什么，例如：${cmd("search 发布日期")}`,
  aboutUsage: md`请写一个主题或人名，例如：${cmd("about 定价")}`,
  nothing: md`关于这个，我在这里一无所知。`,
  holdsNow: "目前的情况",
  heldBefore: "以前的情况",
  fromTalk: "相关发言",
  related: (topics) => md`相关：${topics.join("、")}`,
  disputed: (names) => md`⚠️ ${names.join(" 和 ")} 对此说法不一。`,
}));

export const instructions = english(({ cmd }) => ({
  added: (text: string, onlyFor?: string) =>
    md`From now on, ${onlyFor ? md`whenever ${onlyFor} asks here` : "in this chat"}: ${text}`,
  removed: (text: string) => md`No longer: ${text}`,
  full: (room: number) =>
    md`Standing instructions go into every prompt, so they may take ${room} characters in all. Remove one first.`,
  onlyYours: "only for you",
  none: md`There are no standing instructions here.`,
  usage: md`Add one with ${cmd("always answer in bullet points")}, and remove one with ${cmd("always remove 1")}. In a group, an admin’s holds for everyone, unless it begins with ${code("for me")}.`,
})).chinese(({ cmd }) => ({
  added: (text, onlyFor) => md`从现在起，${onlyFor ? md`${onlyFor} 在这里提问时` : "在这个聊天里"}：${text}`,
  removed: (text) => md`不再执行：${text}`,
  full: (room) => md`长期指令会放进每次提示词，所以合计不能超过 ${room} 个字符。请先删除一条。`,
  onlyYours: "仅对你",
  none: md`这里没有长期指令。`,
  usage: md`用 ${cmd("always 用要点回答")} 添加，用 ${cmd("always remove 1")} 删除。在群里，管理员的指令对所有人生效，除非以 ${code("for me")} 开头。`,
}));
