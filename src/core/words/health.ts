import { tokensText } from "../budget.ts";
import { code, link, md } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { english } from "./catalogue.ts";

type Area = "delivery" | "memory" | "quality" | "cost" | "schedules" | "routing";
type Rate = { part: number; whole: number };

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const brief = (area: Area, { part, whole }: Rate): string =>
  area === "cost" ? tokensText(Math.round(part / whole)) : percent(part / whole);
const counts = (held: Record<string, number>, names: Record<string, string>): string[] =>
  Object.entries(held).map(([kind, count]) => `${names[kind]} ${tokensText(count)}`);

export const health = english(({ cmd }) => {
  const kinds = {
    messages: "Messages",
    facts: "Facts",
    notes: "Notes",
    profiles: "Profile entries",
    instructions: "Instructions",
    logs: "Session logs",
    cases: "Cases",
    lessons: "Lessons",
  };
  const what = {
    delivery: "replies were failures or did not arrive",
    memory: "facts are in doubt",
    quality: "requests drew a finding or a complaint",
    schedules: "firings were late or failed",
    routing: "requests met an unknown command or an unwanted skill",
  };
  return {
    title: "Health in the last 7 days",
    areas: {
      delivery: "Delivery",
      memory: "Memory",
      quality: "Quality",
      cost: "Cost",
      schedules: "Schedules",
      routing: "Routing",
    },
    kinds,
    figures: (area: Area, now: Rate, before: Rate): string =>
      now.whole === 0
        ? "Nothing to grade yet."
        : `${area === "cost" ? `${brief(area, now)} tokens a request` : `${now.part} of ${now.whole} ${what[area]} (${brief(area, now)})`}.${before.whole > 0 ? ` Last week: ${brief(area, before)}.` : ""}`,
    advice: {
      delivery: md`Look at the failed runs in ${cmd("dashboard")}, and run ${code("samovar doctor")} to check the tokens and the model.`,
      memory: md`Run ${cmd("audit")}, and answer what it leaves in ${cmd("inbox")}.`,
      quality: md`Decide on the proposals in ${cmd("lessons")}. If those do not help, try a stronger model.`,
      cost: md`${cmd("usage week")} shows which skill or person it is, and ${cmd("budget")} sets a limit.`,
      schedules: md`Look for paused jobs in ${cmd("schedules")} and ${cmd("schedules upkeep")}. Late firings mean that I was not running.`,
      routing: md`Point people to ${cmd("help")}, and narrow the description of any skill that I offer in vain.`,
    },
    held: (held: Record<string, number>) => md`${counts(held, kinds).join(" · ")}`,
    criticsFalling: (rates: number[]) =>
      md`⚠️ The critics’ pass rate has fallen for ${rates.length - 1} weeks: ${rates.map(percent).join(" → ")}. See whether a model or a skill has changed, and look at ${cmd("lessons")}.`,
    neverRefused: (tools: Text) =>
      md`Approved every time: ${tools}. Either nobody reads the card, or it needs no asking.`,
    alwaysAgreeing: (personas: Text) =>
      md`Always on the winning side: ${personas}. Sharpen the persona, or give it another model.`,
    unusedSkills: (skills: Text) => md`Skills never used: ${skills}. Tell the team of them, or remove your own.`,
    unusedTools: (tools: Text) => md`Tools never used: ${tools}.`,
    signIn: (url: string, minutes: number) =>
      md`${link("Open the dashboard", url)}. The link signs you in once, within ${minutes} minutes. Do not pass it on.`,
    onlyLocal: md`It opens only on the machine that I run on, until ${code("SAMOVAR_PUBLIC_URL")} is set.`,
    noDashboard: md`The dashboard is off, because its port was taken when I started. Whoever runs me can set ${code("SAMOVAR_PORT")}.`,
  };
}).chinese(({ cmd }) => {
  const kinds = {
    messages: "消息",
    facts: "事实",
    notes: "笔记",
    profiles: "档案条目",
    instructions: "指令",
    logs: "会话日志",
    cases: "案例",
    lessons: "经验",
  };
  const what = {
    delivery: "条回复是失败通知或未送达",
    memory: "条事实存疑",
    quality: "次请求被挑出问题或收到差评",
    schedules: "次触发延误或失败",
    routing: "次请求遇到未知命令或不想要的技能",
  };
  return {
    title: "最近 7 天的健康状况",
    areas: { delivery: "送达", memory: "记忆", quality: "质量", cost: "成本", schedules: "定时任务", routing: "路由" },
    kinds,
    figures: (area, now, before) =>
      now.whole === 0
        ? "暂无可评的数据。"
        : `${area === "cost" ? `每次请求 ${brief(area, now)} token` : `${now.part}/${now.whole} ${what[area]}（${brief(area, now)}）`}。${before.whole > 0 ? `上周：${brief(area, before)}。` : ""}`,
    advice: {
      delivery: md`在 ${cmd("dashboard")} 里查看失败的任务，并运行 ${code("samovar doctor")} 检查令牌和模型。`,
      memory: md`运行 ${cmd("audit")}，再处理它留在 ${cmd("inbox")} 里的问题。`,
      quality: md`处理 ${cmd("lessons")} 里的提议。仍无改善的话，换一个更强的模型。`,
      cost: md`${cmd("usage week")} 会显示是哪项技能或哪个人，${cmd("budget")} 可以设置上限。`,
      schedules: md`在 ${cmd("schedules")} 和 ${cmd("schedules upkeep")} 里查看被暂停的任务。延误说明我当时没有运行。`,
      routing: md`请大家看看 ${cmd("help")}，并把常被误推荐的技能的描述写得更具体。`,
    },
    held: (held) => md`${counts(held, kinds).join(" · ")}`,
    criticsFalling: (rates) =>
      md`⚠️ 评审通过率已连续 ${rates.length - 1} 周下降：${rates.map(percent).join(" → ")}。请查看模型或技能是否有变动，并看看 ${cmd("lessons")}。`,
    neverRefused: (tools) => md`每次都获批准：${tools}。要么没人细看，要么无需审批。`,
    alwaysAgreeing: (personas) => md`总是站在胜出一方：${personas}。请让角色更鲜明，或给它换一个模型。`,
    unusedSkills: (skills) => md`从未用过的技能：${skills}。可以介绍给团队，或删掉自己添加的。`,
    unusedTools: (tools) => md`从未用过的工具：${tools}。`,
    signIn: (url, minutes) => md`${link("打开仪表盘", url)}。此链接只能登录一次，${minutes} 分钟内有效，请勿转发。`,
    onlyLocal: md`在设置 ${code("SAMOVAR_PUBLIC_URL")} 之前，它只能在我运行的机器上打开。`,
    noDashboard: md`仪表盘未开启，因为我启动时端口已被占用。运行我的人可以设置 ${code("SAMOVAR_PORT")}。`,
  };
});
