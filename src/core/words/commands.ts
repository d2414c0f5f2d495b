import { bullets, md, paragraphs } from "../markdown/write.ts";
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
  reject: "Turn a request down, with a reason",
  edit: "Say what to change in a request",
  usage: "What has been spent, and on what",
  budget: "Show or set spending limits",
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
  reject: "拒绝一个请求并说明理由",
  edit: "说明一个请求要怎么改",
  usage: "用量及其去向",
  budget: "查看或设置用量上限",
  admin: "查看、任命和屏蔽人员与群",
}));

type Entry = { name: string; description: string };

export const help = english(({ cmd, mention }) => ({
  page: (entries: Entry[], all: boolean) =>
    paragraphs(
      md`Ask me anything. In a group, mention me or reply to me: ${mention("what did we settle on?")}`,
      bullets(entries.map(({ name, description }) => md`${cmd(name)} ${description}`)),
      all ? md`Every command also works as ${mention("NAME")}.` : md`${cmd("help all")} lists every command.`,
    ),
  didYouMean: (typed: string, near: string) => md`There is no ${cmd(typed)}. Did you mean ${cmd(near)}?`,
  unknown: (typed: string) => md`There is no ${cmd(typed)}. ${cmd("help")} lists what there is.`,
})).chinese(({ cmd, mention }) => ({
  page: (entries, all) =>
    paragraphs(
      md`有问题尽管问。在群里提及我或回复我即可：${mention("我们最后是怎么定的？")}`,
      bullets(entries.map(({ name, description }) => md`${cmd(name)} ${description}`)),
      all ? md`每个命令也可以写成 ${mention("命令名")}。` : md`${cmd("help all")} 列出全部命令。`,
    ),
  didYouMean: (typed, near) => md`没有 ${cmd(typed)} 这个命令。你是想用 ${cmd(near)} 吗？`,
  unknown: (typed) => md`没有 ${cmd(typed)} 这个命令。${cmd("help")} 会列出可用的命令。`,
}));
