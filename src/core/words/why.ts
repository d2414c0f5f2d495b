import { bullets, lines, md } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import type { WakeReason } from "../wake.ts";
import { english } from "./catalogue.ts";

type Cost = { calls: number; input: number; cached: number; output: number; models: string[] };

export const why = english(({ cmd }) => {
  const reasons: Record<WakeReason, Text> = {
    private: md`I answered because this is a private chat.`,
    mention: md`I answered because I was mentioned.`,
    reply: md`I answered because it was a reply to me.`,
    command: md`I answered because it was a command.`,
    skill: md`I answered because it named one of my skills.`,
    keyword: md`I answered because it held one of this group’s keywords (${cmd("wake")}).`,
    followUp: md`I answered because it followed up in a thread where only the two of us were talking.`,
    attention: md`I answered because attentive waking judged that it was meant for me.`,
    schedule: md`I said that because a schedule fell due (${cmd("schedules")}).`,
    rule: md`I said that because a rule matched (${cmd("rules")}).`,
    notAddressed: md`I stayed quiet because it was not addressed to me: no mention, reply, command or keyword.`,
    fromBot: md`I stayed quiet because it came from a bot.`,
    muted: md`I stayed quiet because I was muted (${cmd("unmute")}).`,
    sameAlbum: md`It was part of an album, which I answer once.`,
    late: md`I stayed quiet because it reached me long after it was sent.`,
    greeting: md`I stayed quiet because it was a greeting or a thank-you that was not addressed to me.`,
    attentionSpent: md`I stayed quiet because it was not addressed to me, and attentive waking had reached its limit here.`,
    considering: md`It was not addressed to me, and attentive waking has not reached a verdict on it.`,
    judgedQuiet: md`I stayed quiet because attentive waking judged that it was not meant for me.`,
    judgedUnsure: md`I stayed quiet because attentive waking was unsure whether it was meant for me.`,
  };
  return {
    reasons,
    click: md`I said that because a button was pressed.`,
    change: md`I said that because something changed in this chat.`,
    unknown: md`I have no record of that message. Reply to one with ${cmd("why")}.`,
    about: (author: string, text: string) => md`About ${author}’s “${text}”:`,
    sources: (listed: Text[], more: number) =>
      lines(md`**It drew on**`, bullets(more > 0 ? [...listed, md`${more} more`] : listed)),
    noSources: md`It drew on nothing but the message itself.`,
    note: (topic: string) => md`the note “${topic}”`,
    cost: ({ calls, input, cached, output, models }: Cost) =>
      calls === 0
        ? md`It cost no model call.`
        : md`It cost ${calls} model ${calls === 1 ? "call" : "calls"} (${models.join(", ")}): ${input} tokens in, ${cached} of them cached, and ${output} out.`,
  };
}).chinese(({ cmd }) => ({
  reasons: {
    private: md`我回答了，因为这是私聊。`,
    mention: md`我回答了，因为有人提及了我。`,
    reply: md`我回答了，因为这是对我的回复。`,
    command: md`我回答了，因为这是一条命令。`,
    skill: md`我回答了，因为它调用了我的一项技能。`,
    keyword: md`我回答了，因为其中有本群的唤醒关键词（${cmd("wake")}）。`,
    followUp: md`我回答了，因为这是只有我们两个在聊的话题里的追问。`,
    attention: md`我回答了，因为留心模式判断这是对我说的。`,
    schedule: md`那是因为有定时任务到期（${cmd("schedules")}）。`,
    rule: md`那是因为匹配了一条规则（${cmd("rules")}）。`,
    notAddressed: md`我没有回答，因为它不是对我说的：没有提及、回复、命令或关键词。`,
    fromBot: md`我没有回答，因为它来自机器人。`,
    muted: md`我没有回答，因为我被静音了（${cmd("unmute")}）。`,
    sameAlbum: md`它是一组图片中的一张，整组我只回答一次。`,
    late: md`我没有回答，因为它发出很久之后才到达我这里。`,
    greeting: md`我没有回答，因为那是一句不是对我说的问候或感谢。`,
    attentionSpent: md`我没有回答，因为它不是对我说的，而且留心模式在这里已达到次数上限。`,
    considering: md`它不是对我说的，留心模式还没有得出结论。`,
    judgedQuiet: md`我没有回答，因为留心模式判断它不是对我说的。`,
    judgedUnsure: md`我没有回答，因为留心模式不确定它是不是对我说的。`,
  },
  click: md`那是因为有人按了按钮。`,
  change: md`那是因为这个聊天发生了变化。`,
  unknown: md`我没有那条消息的记录。请用 ${cmd("why")} 回复一条消息。`,
  about: (author, text) => md`关于 ${author} 的“${text}”：`,
  sources: (listed, more) => lines(md`**依据**`, bullets(more > 0 ? [...listed, md`另外 ${more} 条`] : listed)),
  noSources: md`除消息本身外没有其他依据。`,
  note: (topic) => md`笔记“${topic}”`,
  cost: ({ calls, input, cached, output, models }) =>
    calls === 0
      ? md`没有调用模型。`
      : md`调用模型 ${calls} 次（${models.join("、")}）：输入 ${input} 个 token（其中 ${cached} 个命中缓存），输出 ${output} 个。`,
}));
