import { dollarsText, tokensText } from "../budget.ts";
import { lines, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Cost = { calls: number; input: number; output: number; micros: number | null };
type Work = {
  kind: "roundtable" | "sprint" | "goal" | "loop";
  title: string;
  status: "pending" | "working" | "blocked" | "done" | "failed";
};
const dollars = (micros: number | null, comma = ", "): string => (micros === null ? "" : comma + dollarsText(micros));

/** What roundtables and sprints have in common. */
export const work = english(({ cmd }) => ({
  cost: ({ calls, input, output, micros }: Cost) =>
    md`_${calls} model calls, ${tokensText(input + output)} tokens${dollars(micros)}_`,
  question: (text: string) => lines(md`${text}`, md`_Answer here, or reply to this._`),
  noQuestion: md`I am not waiting for an answer from you here.`,
  unanswered: md`Nobody answered in 72 hours, so I have let this go.`,
  lapsed: md`_No answer came in time, so I have let this go._`,
  notYours: "Only whoever asked for it, or an admin, can decide that.",
  reviseUsage: md`After a sprint or a roundtable of yours, say what to change or what is new: ${cmd("revise make it shorter")}`,
  stillAtIt: md`I am still at that. Tell me once it is delivered, or ${cmd("stop")} it.`,
  inHand: md`**Work in hand**`,
  line: ({ kind, title, status }: Work) => md`${title} _(${kind}, ${status})_`,
})).chinese(({ cmd }) => ({
  cost: ({ calls, input, output, micros }) =>
    md`_${calls} 次模型调用，${tokensText(input + output)} token${dollars(micros, "，")}_`,
  question: (text) => lines(md`${text}`, md`_请直接在这里回答，或回复这条消息。_`),
  noQuestion: md`我在这里没有等你回答的问题。`,
  unanswered: md`72 小时内没有人回答，我先放下这件事了。`,
  lapsed: md`_没有及时收到回答，这个问题已作废。_`,
  notYours: "只有发起人或管理员可以决定。",
  reviseUsage: md`在你的冲刺或圆桌结束后，说明要改什么或有什么新情况：${cmd("revise 写短一点")}`,
  stillAtIt: md`我还在做这件事。请等交付后再告诉我，或用 ${cmd("stop")} 停止。`,
  inHand: md`**手头的工作**`,
  line: ({ kind, title, status }) =>
    md`${title} _（${{ roundtable: "圆桌", sprint: "冲刺", goal: "目标", loop: "循环" }[kind]}，${{ pending: "待处理", working: "进行中", blocked: "等待回应", done: "已完成", failed: "失败" }[status]}）_`,
}));
