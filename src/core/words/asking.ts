import { lines, md, paragraphs, quoted } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Update = { name: string; text?: string };

const posted = (updates: Update[]) => updates.flatMap(({ name, text }) => (text ? lines(md`**${name}**`, text) : []));
const silent = (updates: Update[]): string[] => updates.flatMap(({ name, text }) => (text ? [] : name));

export const standup = english(({ cmd }) => ({
  onlyInGroups: md`Start a stand-up in the group that it is for. To answer one, reply to my question or use ${cmd("answer")}.`,
  begun: (names: string[], until: string) =>
    paragraphs(
      md`**Stand-up.** I have asked ${names.join(", ")} in private, and will post what each agrees to by ${until}.`,
      md`_If nothing arrives, send me ${cmd("answer")} and your update in private._`,
    ),
  question: (group: string, own: string, until: string) =>
    paragraphs(
      md`**Stand-up in ${group}.** ${own || "What have you finished, what is next, and what is in your way?"}`,
      md`_Reply to this by ${until}, or say “skip”. You will see it before it is posted._`,
    ),
  inWords: (longest: number) => md`Please reply with your update as text, in at most ${longest} characters.`,
  preview: (group: string, text: string) => paragraphs(md`Shall I post this in ${group}?`, quoted(text)),
  post: "Post",
  rewrite: "Rewrite",
  skip: "Skip",
  handedIn: (group: string) => md`Thank you. It goes into the stand-up in ${group}.`,
  skipped: md`Skipped. I will post nothing of yours.`,
  over: md`That stand-up is over, so nothing was posted.`,
  result: (updates: Update[]) =>
    paragraphs(
      md`**Stand-up**`,
      ...posted(updates),
      silent(updates).length > 0 && md`_No update from ${silent(updates).join(", ")}._`,
    ),
})).chinese(({ cmd }) => ({
  onlyInGroups: md`请在需要站会的群里发起。要回答站会，请回复我的提问，或使用 ${cmd("answer")}。`,
  begun: (names, until) =>
    paragraphs(
      md`**站会。** 我已私聊询问 ${names.join("、")}，会在 ${until} 前发布各人同意公开的内容。`,
      md`_如果没收到，请私聊我发送 ${cmd("answer")} 加上你的进展。_`,
    ),
  question: (group, own, until) =>
    paragraphs(
      md`**${group} 的站会。** ${own || "你完成了什么？接下来做什么？有什么阻碍？"}`,
      md`_请在 ${until} 前回复这条消息，或说“跳过”。发布前会先请你确认。_`,
    ),
  inWords: (longest) => md`请用文字回复你的进展，不超过 ${longest} 个字符。`,
  preview: (group, text) => paragraphs(md`要把这段内容发到 ${group} 吗？`, quoted(text)),
  post: "发布",
  rewrite: "重写",
  skip: "跳过",
  handedIn: (group) => md`谢谢，这段内容会写进 ${group} 的站会。`,
  skipped: md`已跳过，我不会发布你的任何内容。`,
  over: md`这次站会已经结束，没有发布任何内容。`,
  result: (updates) =>
    paragraphs(
      md`**站会**`,
      ...posted(updates),
      silent(updates).length > 0 && md`_${silent(updates).join("、")} 没有更新。_`,
    ),
}));

export const interview = english(() => ({
  question: (text: string, number: number, most: number) =>
    lines(md`${text}`, md`_Question ${number} of at most ${most}. Answer here, or say “enough”._`),
})).chinese(() => ({
  question: (text, number, most) =>
    lines(md`${text}`, md`_第 ${number} 问，最多 ${most} 问。请直接回答，或说“够了”。_`),
}));
