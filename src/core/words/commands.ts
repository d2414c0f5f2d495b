import { code, lines, md, paragraphs } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { english } from "./catalogue.ts";

/** What each command does, for menus and `/help`. */
export const commands = english(() => ({
  help: "What I can do",
  note: "List, show or edit topic notes",
  me: "Show or edit your profile",
  inbox: "What is waiting for you",
  new: "Start a new session",
  stop: "Stop what I am doing here",
  settings: "Language, time zone, waking and learning",
  log: "What came of the last session",
  why: "Why I did or did not answer a message",
  wake: "Keywords that wake me in this group",
  mute: "Answer only commands here",
  unmute: "Answer here again",
  search: "Search what was said and is known",
  remember: "Keep a fact",
  about: "What is known of a topic or person",
  decisions: "List, correct or drop decisions",
  correct: "Replace a fact",
  drop: "Drop a fact",
  always: "Standing instructions",
  memory: "What I hold of yours",
  share: "Let a group or the team hear an item",
  link: "Join your Telegram and Slack accounts",
  retention: "How long this chat’s talk is kept",
  forget: "Erase an item, or everything of yours",
  personas: "List or add roundtable personas",
  skills: "List the skills, with how often each was used",
  skill: "Save what worked as a skill, or see its versions",
  lessons: "What I have learned from mistakes",
  wrong: "Tell me that an answer was wrong",
  answer: "Answer a question of mine",
  revise: "Change a delivery, or bring new evidence",
  remind: "Set a reminder",
  schedule: "Run a skill at set times",
  schedules: "List, pause or delete schedules",
  rules: "List, add or switch rules",
  reject: "Turn a request down, with a reason",
  edit: "Say what to change in a request",
  usage: "What has been spent, and on what",
  budget: "Show or set spending limits",
  health: "How well I am doing, and what to fix",
  dashboard: "Get a link to the dashboard",
  admin: "List, promote and block people and groups",
})).chinese(() => ({
  help: "我能做什么",
  note: "列出、查看或编辑主题笔记",
  me: "查看或编辑你的档案",
  inbox: "等你处理的事项",
  new: "开始新会话",
  stop: "停止我在这里正在做的事",
  settings: "语言、时区、唤醒与学习",
  log: "上一段会话的结果",
  why: "我为什么回答或没回答某条消息",
  wake: "在本群唤醒我的关键词",
  mute: "在这里只响应命令",
  unmute: "恢复在这里回答",
  search: "搜索发言和已知事实",
  remember: "记下一条事实",
  about: "关于某个主题或某个人的已知情况",
  decisions: "查看、更正或删除决定",
  correct: "更正一条事实",
  drop: "删除一条事实",
  always: "长期指令",
  memory: "我保存的你的内容",
  share: "把一条内容分享给某个群或团队",
  link: "关联你的 Telegram 和 Slack 账号",
  retention: "这个聊天的发言保留多久",
  forget: "彻底删除一条内容或你的全部内容",
  personas: "查看或添加圆桌角色",
  skills: "查看技能及其使用次数",
  skill: "把刚才的做法存为技能，或查看技能版本",
  lessons: "我从错误中学到的经验",
  wrong: "告诉我某个回答有错",
  answer: "回答我提出的问题",
  revise: "修改交付物，或提供新证据",
  remind: "设置提醒",
  schedule: "定时运行一项技能",
  schedules: "查看、暂停或删除定时任务",
  rules: "查看、添加或开关规则",
  reject: "拒绝一个请求并说明理由",
  edit: "说明一个请求要怎么改",
  usage: "用量及其去向",
  budget: "查看或设置用量上限",
  health: "我的运行状况及改进建议",
  dashboard: "获取仪表盘链接",
  admin: "查看、任命和屏蔽人员与群",
}));

type Entry = { name: string; description: string };
export type Heading = "skills" | "memory" | "time" | "answers" | "chat" | "running";

/** What to do, and under it a line that does it. */
const examples = (...pairs: [Text, Text][]): Text => paragraphs(...pairs.map((pair) => lines(...pair)));

const sections = (all: [Heading, Entry[]][], titles: Record<Heading, string>): Text[] =>
  all.map(([heading, entries]) =>
    lines(md`**${titles[heading]}**`, ...entries.map(({ name, description }) => md`${code(name)} ${description}`)),
  );

export const help = english(({ cmd, mention }) => ({
  page: paragraphs(
    examples(
      [md`**Ask me anything.** I name my sources.`, mention("when do we launch?")],
      [md`**Keep a fact**`, cmd("remember we ship on 3 March")],
      [md`**Catch up** on recent talk`, cmd("digest")],
      [md`**Weigh a decision** from several sides`, cmd("roundtable build or buy?")],
      [md`**Have work made** and reviewed`, cmd("sprint a launch note")],
    ),
    lines(md`In private, just write to me.`, md`Reminders and more: ${cmd("help all")}`),
  ),
  all: (listed: [Heading, Entry[]][]) =>
    paragraphs(
      md`Type ${cmd("NAME")} or ${mention("NAME")}.`,
      ...sections(listed, {
        skills: "Skills",
        memory: "Memory",
        time: "Reminders and jobs",
        answers: "My answers and work",
        chat: "You and this chat",
        running: "Running me",
      }),
    ),
  didYouMean: (typed: string, near: string) => md`There is no ${cmd(typed)}. Did you mean ${cmd(near)}?`,
  unknown: (typed: string) => md`There is no ${cmd(typed)}. ${cmd("help")} lists what there is.`,
})).chinese(({ cmd, mention }) => ({
  page: paragraphs(
    examples(
      [md`**有问题尽管问**，我会注明出处`, mention("我们什么时候发布？")],
      [md`**记下一条事实**`, cmd("remember 我们 3 月 3 日发布")],
      [md`**汇总最近的发言**`, cmd("digest")],
      [md`**从多个角度权衡一个决定**`, cmd("roundtable 自研还是采购？")],
      [md`**做一份经过评审的成果**`, cmd("sprint 写一篇发布公告")],
    ),
    lines(md`私聊时直接说就行。`, md`提醒和其他功能：${cmd("help all")}`),
  ),
  all: (listed) =>
    paragraphs(
      md`发送 ${cmd("命令名")} 或 ${mention("命令名")}。`,
      ...sections(listed, {
        skills: "技能",
        memory: "记忆",
        time: "提醒与定时任务",
        answers: "我的回答与工作",
        chat: "你和这个聊天",
        running: "运行与管理",
      }),
    ),
  didYouMean: (typed, near) => md`没有 ${cmd(typed)} 这个命令。你是想用 ${cmd(near)} 吗？`,
  unknown: (typed) => md`没有 ${cmd(typed)} 这个命令。${cmd("help")} 会列出可用的命令。`,
}));
