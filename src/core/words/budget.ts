import { type Amount, type BudgetKind, dollarsText, type Shortfall, tokensText } from "../budget.ts";
import { bullets, code, lines, md, paragraphs } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { english } from "./catalogue.ts";

type Spending = { name: string; tokens: number; micros: number | null };
interface Usage {
  days: number;
  mine: boolean;
  total: Spending & { calls: number; cacheHits: number };
  bySkill: Spending[];
  byPerson: Spending[];
  rejections: { tool: string; decided: number; refused: number }[];
}
type Line = { kind: BudgetKind; whose?: string; limit: Amount; spent?: Amount };

const amount = ({ tokens, micros }: Omit<Spending, "name">, unit: string, comma = ", "): string =>
  `${tokensText(tokens)} ${unit}${micros === null ? "" : comma + dollarsText(micros)}`;
const percent = (share: number): string => `${Math.round(share * 100)}%`;
const section = (title: string, items: Text[]): Text | false =>
  items.length > 0 && lines(md`**${title}**`, bullets(items));
const shareOf = ({ limit, spent }: Line): string =>
  percent(Math.max((spent?.tokens ?? 0) / (limit.tokens || 1), (spent?.micros ?? 0) / (limit.micros || 1)));

export const budget = english(({ cmd }) => {
  const names = {
    run: "one run",
    person: "one person a day",
    chat: "one chat a day",
    background: "background work a day",
    day: "everything a day",
  };
  const limitOf = ({ unit, limit }: Shortfall): string =>
    unit === "tokens" ? `${tokensText(limit)} tokens` : dollarsText(limit);
  const spending = (rows: Spending[]): Text[] => rows.map((row) => md`${row.name}: ${amount(row, "tokens")}`);
  return {
    refusal: (shortfall: Shortfall) =>
      md`That could pass the budget for ${names[shortfall.budget]} (${limitOf(shortfall)}). ${shortfall.budget === "run" ? "A new request starts afresh" : `It resets at ${shortfall.resets}, or an owner can raise it`}. Commands still work.`,
    warning: (shortfall: Shortfall, whose: string, refused: boolean) =>
      md`${whose ? md`${whose}: the` : "The"} budget for ${names[shortfall.budget]} (${limitOf(shortfall)}) ${refused ? "has begun to refuse work" : "is 80% spent"}. It resets at ${shortfall.resets}.`,
    otherSkills: "other skills",
    raise: "Raise for today",
    askOwner: (owners: string[]) => md`If you need more, ask ${owners.join(" or ") || "whoever runs me"}.`,
    raised: "Raised by as much again. Retry or Continue will work now.",
    usage: ({ days, mine, total, bySkill, byPerson, rejections }: Usage) =>
      paragraphs(
        lines(
          md`**${mine ? "Your usage" : "Usage"} ${days === 1 ? "today" : `in the last ${days} days`}**`,
          md`${amount(total, "tokens")}, in ${total.calls} model ${total.calls === 1 ? "call" : "calls"}. Cache hit rate: ${percent(total.cacheHits)}.`,
        ),
        section("By skill", spending(bySkill)),
        section("By person", spending(byPerson)),
        section(
          "Approvals refused, all time",
          rejections.map(
            ({ tool, decided, refused }) =>
              md`${code(tool)}: ${refused} of ${decided}${refused === 0 && decided >= 10 ? ". Nobody refuses it: does it need asking?" : ""}`,
          ),
        ),
      ),
    usageHelp: md`Send ${cmd("usage")} for today, or ${cmd("usage week")}, ${cmd("usage month")} or ${cmd("usage 14")}.`,
    limits: (all: Line[]) =>
      paragraphs(
        section(
          "Budgets",
          all.map(
            (line) =>
              md`${line.whose ?? names[line.kind]}: ${amount(line.limit, "tokens")}${line.spent ? md` (${shareOf(line)} spent)` : ""}`,
          ),
        ),
        md`Owners set them like this: ${cmd("budget day 5m $20")}, ${cmd("budget person 500k")}, ${cmd("budget Max $2")}, ${cmd("budget here default")}.`,
      ),
    unreadable: md`I cannot read that. Name ${code("run")}, ${code("person")}, ${code("chat")}, ${code("day")}, ${code("here")}, a person or a group, and then tokens (${code("500k")}), dollars (${code("$2.50")}) or ${code("default")}.`,
    capped: (variable: string) =>
      md`That is above ${code(variable)}, which only whoever runs me can set. Nothing was changed. When it is reached, Raise for today can pass it for that day.`,
  };
}).chinese(({ cmd }) => {
  const names = {
    run: "单次任务",
    person: "每人每天",
    chat: "每个聊天每天",
    background: "后台工作每天",
    day: "每天总计",
  };
  const limitOf = ({ unit, limit }: Shortfall): string =>
    unit === "tokens" ? `${tokensText(limit)} token` : dollarsText(limit);
  const spending = (rows: Spending[]): Text[] => rows.map((row) => md`${row.name}：${amount(row, "token", "，")}`);
  return {
    refusal: (shortfall) =>
      md`这可能超出“${names[shortfall.budget]}”的预算（${limitOf(shortfall)}）。${shortfall.budget === "run" ? "新的请求会重新计算" : `将于 ${shortfall.resets} 重置，所有者也可以提高上限`}。命令仍可使用。`,
    warning: (shortfall, whose, refused) =>
      md`${whose ? md`${whose}：` : ""}“${names[shortfall.budget]}”的预算（${limitOf(shortfall)}）${refused ? "已开始拒绝请求" : "已用掉 80%"}，将于 ${shortfall.resets} 重置。`,
    otherSkills: "其他技能",
    raise: "今天提高上限",
    askOwner: (owners) => md`如需更多额度，请联系${owners.length > 0 ? ` ${owners.join(" 或 ")}` : "运行我的人"}。`,
    raised: "已追加同样多的额度，现在可以重试或继续。",
    usage: ({ days, mine, total, bySkill, byPerson, rejections }) =>
      paragraphs(
        lines(
          md`**${mine ? "你" : ""}${days === 1 ? "今天" : `最近 ${days} 天`}的用量**`,
          md`${amount(total, "token", "，")}，共 ${total.calls} 次模型调用。缓存命中率：${percent(total.cacheHits)}。`,
        ),
        section("按技能", spending(bySkill)),
        section("按人员", spending(byPerson)),
        section(
          "审批被拒情况（全部时间）",
          rejections.map(
            ({ tool, decided, refused }) =>
              md`${code(tool)}：${decided} 次中 ${refused} 次${refused === 0 && decided >= 10 ? "。从没有人拒绝过，还需要审批吗？" : ""}`,
          ),
        ),
      ),
    usageHelp: md`发送 ${cmd("usage")} 查看今天，或 ${cmd("usage week")}、${cmd("usage month")}、${cmd("usage 14")}。`,
    limits: (all) =>
      paragraphs(
        section(
          "预算",
          all.map(
            (line) =>
              md`${line.whose ?? names[line.kind]}：${amount(line.limit, "token", "，")}${line.spent ? `（已用 ${shareOf(line)}）` : ""}`,
          ),
        ),
        md`所有者可以这样设置：${cmd("budget day 5m $20")}、${cmd("budget person 50万")}、${cmd("budget 小林 $2")}、${cmd("budget here default")}。`,
      ),
    unreadable: md`我没看懂。请先写 ${code("run")}、${code("person")}、${code("chat")}、${code("day")}、${code("here")}、人名或群名，再写 token 数（${code("50万")}）、美元（${code("$2.50")}）或 ${code("default")}。`,
    capped: (variable) =>
      md`这超过了 ${code(variable)}，只有运行我的人能设置它。未做任何修改。达到上限时，可用“今天提高上限”在当天超过它。`,
  };
});
