import { english } from "./catalogue.ts";

const IN_CHINESE = new Map(
  Object.entries({
    Architect: "架构师",
    Finance: "财务",
    Operator: "运维",
    Product: "产品",
    Sceptic: "质疑者",
    "User advocate": "用户代言人",

    "Structure, coupling, and what a choice will cost to undo.": "结构、耦合，以及反悔的代价。",
    "What it costs in all, when it pays back, and the worst case.": "总成本、何时回本，以及最坏的情况。",
    "Who runs it on a bad day, and how it is put right.": "出事时由谁处理，如何恢复。",
    "Whose problem it solves, how soon, and what it displaces.": "解决谁的问题，多快见效，会挤掉什么。",
    "The assumption that nobody has checked.": "那个没人验证过的假设。",
    "How it lands on the people who never asked for it.": "对被动接受它的人意味着什么。",

    Acceptance: "验收",
    Analyst: "分析师",
    Developer: "开发",
    Editor: "编辑",
    "Line editor": "文字编辑",
    Maintainer: "维护者",
    Methodologist: "方法审查",
    Publisher: "发布者",
    Reader: "读者",
    Researcher: "研究员",
    Security: "安全",
    Tester: "测试",
    Verifier: "事实核查",
    Watcher: "观察者",
    Worker: "执行者",
    Writer: "撰稿人",

    "The question to answer": "要回答的问题",
  }),
);

export const inChinese = (text: string): string => IN_CHINESE.get(text) ?? text;

/** What people are shown of the personas and skills that ship, whose files are in English. A team's own words stay. */
export const shipped = english(() => (text: string) => text).chinese(() => inChinese);
