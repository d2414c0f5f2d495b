import { bullets, lines, md, numbered, paragraphs, quoted } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { clip } from "../text.ts";
import { english } from "./catalogue.ts";

type Locale = { language: string; timeZone: string };
type Entry = { text: string; from: string };
type Note = { topic: string; text: string; author: string; when: string; elsewhere?: string };
type Log = { when: string; summary: string; decisions: string[]; openQuestions: string[]; nextSteps: string[] };

const listed = (entries: Entry[]): Text => numbered(entries.map(({ text, from }) => md`${text} _(${from})_`));

const logPage = (log: Log, title: Text, headings: [string, string, string]): Text =>
  paragraphs(
    lines(title, log.summary),
    ...[log.decisions, log.openQuestions, log.nextSteps].map(
      (items, index) => items.length > 0 && lines(md`**${headings[index] ?? ""}**`, bullets(items)),
    ),
  );

const was = (text: string): Text => quoted(clip(text, 1000));

export const memory = english(({ cmd }) => {
  const meUsage = md`Add with ${cmd("me role: designer")} or ${cmd("me I like short answers")}, and remove with ${cmd("me remove 1")}. What you add in private stays out of groups; add it in a group to use it there.`;
  const noteUsage = bullets([
    md`${cmd("note launch")} shows a note`,
    md`${cmd("note launch: 3 March, EU first")} writes it`,
    md`${cmd("note add launch: press on the 4th")} adds a line`,
    md`${cmd("note history launch")} shows its versions`,
    md`${cmd("note delete launch")} deletes it`,
  ]);
  return {
    profile: (name: string, locale: Locale, entries: Entry[]) =>
      paragraphs(
        md`**${name}** · ${locale.language} · ${locale.timeZone}`,
        entries.length > 0 ? listed(entries) : "Your profile is empty.",
        meUsage,
      ),
    meUsage,
    noSuchEntry: md`Your profile has no such entry. ${cmd("me")} lists them with their numbers.`,
    profileLimit: (most: number, longest: number) =>
      md`A profile holds ${most} entries of up to ${longest} characters each. Nothing was added.`,
    notes: (topics: string[]) =>
      topics.length > 0
        ? paragraphs(md`**Notes**`, bullets(topics), md`Read one with ${cmd("note TOPIC")}.`)
        : paragraphs("There are no notes yet.", noteUsage),
    noteUsage,
    note: (note: Note) =>
      lines(
        md`**${note.topic}**`,
        note.text,
        md`_${note.author}, ${note.when}${note.elsewhere ? md`, in ${note.elsewhere}` : ""}_`,
      ),
    noSuchNote: (topic: string) =>
      md`There is no note called “${clip(topic, 60)}”. Write one with ${cmd("note TOPIC: TEXT")}.`,
    noteSaved: (topic: string, before?: string) =>
      before ? paragraphs(md`Saved **${topic}**. Before, it said:`, was(before)) : md`Saved **${topic}**.`,
    noteDeleted: (topic: string, text: string) => paragraphs(md`Deleted **${topic}**. It said:`, was(text)),
    noteElsewhere: md`That note belongs to another chat, and can only be deleted there.`,
    tooManyNotes: (most: number) =>
      md`A chat can have ${most} notes. Add to one, or delete one with ${cmd("note delete TOPIC")}.`,
    noteLimit: (topic: number, text: number) =>
      md`A topic can have ${topic} characters and a note ${text}. Nothing was changed.`,
    log: (log: Log) => logPage(log, md`**Session of ${log.when}**`, ["Decisions", "Open questions", "Next steps"]),
    noLog: md`There is no session log here yet. I write one after 30 quiet minutes, or on ${cmd("new")}, if the model gives a usable one.`,
    newSession: md`New session. Earlier talk is out of the way; ${cmd("log")} shows what came of it.`,
    notYours: "Only its author or an admin can do that.",
    notYourStep: "Only its owner or an admin can do that.",
    noteFromFacts: md`I keep that note from facts. It changes when they are corrected or dropped.`,
    groupInbox: "This group’s next steps",
    groupInboxEmpty: md`This group has no open next steps. Your own inbox opens in private.`,
    due: (day: string, late: boolean) => `${late ? "overdue since" : "due"} ${day}`,
    notices: (shown: number, left: number) =>
      md`Notices above: ${shown}.${left > 0 ? md` ${cmd("inbox")} shows the other ${left}.` : ""}`,
    inbox: "Your inbox",
    inboxEmpty: md`Nothing is waiting for you.`,
    done: (number: number) => `Done ${number}`,
  };
}).chinese(({ cmd }) => {
  const meUsage = md`用 ${cmd("me 角色：设计师")} 或 ${cmd("me 我喜欢简短的回答")} 添加，用 ${cmd("me remove 1")} 删除。私聊里添加的内容不会进入群聊；想在群里生效，请在群里添加。`;
  const noteUsage = bullets([
    md`${cmd("note 发布")} 查看笔记`,
    md`${cmd("note 发布：3 月 3 日，先上欧洲")} 写入`,
    md`${cmd("note add 发布：4 日发新闻稿")} 追加一行`,
    md`${cmd("note history 发布")} 查看历史版本`,
    md`${cmd("note delete 发布")} 删除`,
  ]);
  return {
    profile: (name, locale, entries) =>
      paragraphs(
        md`**${name}** · ${locale.language} · ${locale.timeZone}`,
        entries.length > 0 ? listed(entries) : "你的档案是空的。",
        meUsage,
      ),
    meUsage,
    noSuchEntry: md`你的档案里没有这一条。${cmd("me")} 会列出各条及其编号。`,
    profileLimit: (most, longest) => md`档案最多 ${most} 条，每条不超过 ${longest} 个字符。未添加任何内容。`,
    notes: (topics) =>
      topics.length > 0
        ? paragraphs(md`**笔记**`, bullets(topics), md`用 ${cmd("note 主题")} 查看。`)
        : paragraphs("还没有笔记。", noteUsage),
    noteUsage,
    note: (note) =>
      lines(
        md`**${note.topic}**`,
        note.text,
        md`_${note.author}，${note.when}${note.elsewhere ? md`，来自 ${note.elsewhere}` : ""}_`,
      ),
    noSuchNote: (topic) => md`没有名为“${clip(topic, 60)}”的笔记。可用 ${cmd("note 主题：内容")} 写一条。`,
    noteSaved: (topic, before) =>
      before ? paragraphs(md`已保存 **${topic}**。原来的内容是：`, was(before)) : md`已保存 **${topic}**。`,
    noteDeleted: (topic, text) => paragraphs(md`已删除 **${topic}**。它的内容是：`, was(text)),
    noteElsewhere: md`这条笔记属于另一个聊天，只能在那里删除。`,
    tooManyNotes: (most) =>
      md`每个聊天最多 ${most} 条笔记。请追加到已有笔记，或用 ${cmd("note delete 主题")} 删除一条。`,
    noteLimit: (topic, text) => md`主题不超过 ${topic} 个字符，笔记不超过 ${text} 个字符。未做任何修改。`,
    log: (log) => logPage(log, md`**${log.when} 的会话**`, ["决定", "待解决的问题", "下一步"]),
    noLog: md`这里还没有会话日志。安静 30 分钟后，或收到 ${cmd("new")} 时，只要模型的回答可用，我就会写一份。`,
    newSession: md`已开始新会话，不再带上之前的对话。${cmd("log")} 可查看上一段的结果。`,
    notYours: "只有作者本人或管理员可以这样做。",
    notYourStep: "只有负责人或管理员可以这样做。",
    noteFromFacts: md`这条笔记是我根据事实整理的，更正或删除事实后它会随之更新。`,
    groupInbox: "本群的下一步",
    groupInboxEmpty: md`本群没有未完成的事项。你自己的收件箱请在私聊里查看。`,
    due: (day, late) => `${day} ${late ? "已逾期" : "到期"}`,
    notices: (shown, left) =>
      md`上面有 ${shown} 条通知。${left > 0 ? md`再发送 ${cmd("inbox")} 可查看其余 ${left} 条。` : ""}`,
    inbox: "你的收件箱",
    inboxEmpty: md`没有等你处理的事项。`,
    done: (number) => `完成 ${number}`,
  };
});
