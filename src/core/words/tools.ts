import { code, joined, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Limit = "steps" | "tokens" | "time";

export const tools = english(() => ({
  working: (names: string[]) => md`Working: ${joined(names.map(code), ", ")}…`,
  postedFor: (name: string) => md`_From ${name}:_`,
  undo: "Undo",
  undone: (name: string) => md`_Undone by ${name}._`,
  notYoursToUndo: "Only whoever asked for it, or an admin, can undo that.",
  atLimit: (limit: Limit) => md`**I reached my limit on ${limit} before I was done.**`,
  used: (names: string[]) => md`So far I have used ${joined(names.map(code), ", ")}.`,
  continue: "Continue",
  notYoursToContinue: "Only whoever asked for it, or an admin, can continue that.",
})).chinese(() => ({
  working: (names) => md`正在处理：${joined(names.map(code), "、")}…`,
  postedFor: (name) => md`_来自 ${name}：_`,
  undo: "撤销",
  undone: (name) => md`_${name} 已撤销。_`,
  notYoursToUndo: "只有发起人或管理员可以撤销。",
  atLimit: (limit) => md`**还没做完就达到了${{ steps: "步数", tokens: "用量", time: "时间" }[limit]}上限。**`,
  used: (names) => md`目前用过：${joined(names.map(code), "、")}。`,
  continue: "继续",
  notYoursToContinue: "只有发起人或管理员可以继续。",
}));
