import { lines, md, numbered, paragraphs, quoted } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Lesson = { skill: string; text: string };
type Listed = Lesson & { status: string; relapsed: boolean; cleanRuns: string[]; toVerify: number };

export const lessons = english(({ cmd }) => ({
  noted: md`Noted. When a mistake repeats, I propose a lesson: see ${cmd("lessons")}.`,
  noAnswer: md`I cannot tell which answer you mean. Reply to it with ${cmd("wrong too long")}.`,
  none: md`I have no lessons here. A 👎, a correction or ${cmd("wrong")} tells me of a mistake, and the third of a kind becomes one.`,
  list: (shown: Listed[], more: number) =>
    paragraphs(
      md`**Lessons**`,
      numbered(
        shown.map(({ skill, text, status, relapsed, cleanRuns, toVerify }) => {
          const state = relapsed
            ? "the mistake has come back"
            : status === "trial"
              ? `on trial, ${cleanRuns.length} of ${toVerify} clean runs`
              : status;
          return md`**${skill}**: ${text} _(${state})_`;
        }),
      ),
      more > 0 && md`And ${more} more. ${cmd("lessons SKILL")} lists one skill's.`,
    ),
  proposal: ({ skill, text }: Lesson, runs: number, replaced: string[]) =>
    paragraphs(
      md`**${skill}** ${runs === 1 ? "made one severe mistake" : `went wrong in the same way ${runs} times`}. I propose this lesson:`,
      quoted(text),
      replaced.length > 0 && lines(md`It takes the place of:`, ...replaced.map(quoted)),
    ),
  relapse: ({ skill, text }: Lesson) =>
    paragraphs(md`**${skill}** has made the same mistake again, in spite of this lesson:`, quoted(text)),
  noStronger: md`I found no better way to put that lesson, so it stays as it is.`,
  full: (most: number) => `That skill has its ${most} lessons. Roll one back first.`,
  choices: { approve: "Approve", reject: "Reject", strengthen: "Strengthen", rollBack: "Roll back", keep: "Keep" },
  decided: {
    approve: (by: string) => md`_${by} approved it. It applies on trial from now on._`,
    reject: (by: string) => md`_${by} rejected it._`,
    strengthen: (by: string) => md`_${by} asked for a stronger one._`,
    rollBack: (by: string) => md`_${by} rolled it back._`,
    keep: (by: string) => md`_${by} kept it, on trial._`,
  },
})).chinese(({ cmd }) => ({
  noted: md`记下了。同类错误反复出现时，我会提出一条经验，见 ${cmd("lessons")}。`,
  noAnswer: md`我不确定你指的是哪个回答。请回复它并发送 ${cmd("wrong 太长了")}。`,
  none: md`这里还没有经验。点 👎、纠正我或发送 ${cmd("wrong")} 都会记下一次错误，同类错误满三次就会形成一条经验。`,
  list: (shown, more) =>
    paragraphs(
      md`**经验**`,
      numbered(
        shown.map(({ skill, text, status, relapsed, cleanRuns, toVerify }) => {
          const states: Record<string, string> = {
            proposed: "待批准",
            trial: `试用中，已顺利 ${cleanRuns.length}/${toVerify} 次`,
            verified: "已验证",
          };
          return md`**${skill}**：${text} _（${relapsed ? "错误再次出现" : (states[status] ?? status)}）_`;
        }),
      ),
      more > 0 && md`另有 ${more} 条。${cmd("lessons 技能名")} 只列出一项技能的经验。`,
    ),
  proposal: ({ skill, text }, runs, replaced) =>
    paragraphs(
      md`**${skill}** ${runs === 1 ? "出了一次严重错误" : `犯了 ${runs} 次同类错误`}。我提议加入这条经验：`,
      quoted(text),
      replaced.length > 0 && lines(md`它将取代：`, ...replaced.map(quoted)),
    ),
  relapse: ({ skill, text }) => paragraphs(md`尽管有这条经验，**${skill}** 又犯了同样的错误：`, quoted(text)),
  noStronger: md`我没有找到更好的写法，这条经验保持不变。`,
  full: (most) => `这项技能已有 ${most} 条经验，请先撤回一条。`,
  choices: { approve: "批准", reject: "拒绝", strengthen: "加强", rollBack: "撤回", keep: "保留" },
  decided: {
    approve: (by) => md`_${by} 已批准，即刻开始试用。_`,
    reject: (by) => md`_${by} 已拒绝。_`,
    strengthen: (by) => md`_${by} 要求加强这条经验。_`,
    rollBack: (by) => md`_${by} 已撤回。_`,
    keep: (by) => md`_${by} 选择保留，继续试用。_`,
  },
}));
