import { bullets, code, joined, md, paragraphs } from "../markdown/write.ts";
import { english, type Language } from "./catalogue.ts";

interface Chosen {
  type: "private" | "group";
  language: Language;
  timeZone: string;
  wakeMode: "mentions" | "normal" | "attentive";
  learnsFrom: "everything" | "addressed" | "nothing";
}

const languages = { en: "English", zh: "中文" };

export const settings = english(({ cmd }) => {
  const waking = {
    mentions: "only mentions, replies and commands",
    normal: "mentions, replies, commands, keywords and follow-ups",
    attentive: "also whatever a model thinks is meant for me, which costs tokens",
  };
  const learning = {
    everything: "all talk here",
    addressed: "only talk with me",
    nothing: "nothing; I write no session logs",
  };
  return {
    card: (chosen: Chosen) =>
      paragraphs(
        md`**Settings**`,
        bullets([
          md`Language: ${languages[chosen.language]}`,
          md`Time zone: ${chosen.timeZone}`,
          ...(chosen.type === "group" ? [md`I wake for: ${waking[chosen.wakeMode]}`] : []),
          md`I learn from: ${learning[chosen.learnsFrom]}`,
        ]),
      ),
    languages,
    timeZone: "Time zone…",
    wakeModes: { mentions: "Mentions only", normal: "Normal", attentive: "Attentive" },
    learnsFrom: { everything: "Learn from all", addressed: "Only with me", nothing: "Don’t learn" },
    whichZone: md`Pick a time zone, or name any other: ${cmd("settings timezone Sydney")}`,
    back: "Back",
    usage: md`Send ${cmd("settings")} for the card, or ${cmd("settings language zh")} or ${cmd("settings timezone Berlin")}.`,
    unknown: {
      language: md`I speak English (${code("en")}) and Chinese (${code("zh")}).`,
      timeZone: md`I cannot tell which time zone that is. Name a city or zone, such as ${code("Berlin")}, ${code("America/New_York")} or ${code("UTC+8")}.`,
    },
    groupsOnly: md`Keywords are for groups. In private I answer everything.`,
    keywords: (keywords: string[]) =>
      keywords.length > 0
        ? md`I wake here for: ${joined(keywords.map(code), ", ")}.`
        : md`No keywords wake me here. Add one with ${cmd("wake add deploy")}.`,
    wakeUsage: md`Use ${cmd("wake add deploy, release notes")}, ${cmd("wake remove deploy")} or ${cmd("wake list")}.`,
    keywordLimit: (most: number, longest: number) =>
      md`A chat can have ${most} keywords of up to ${longest} characters each. Nothing was changed.`,
    muted: md`Muted. I still keep what is said, and answer only commands until ${cmd("unmute")}.`,
    unmuted: md`I’m back.`,
  };
}).chinese(({ cmd }) => {
  const waking = {
    mentions: "仅提及、回复和命令",
    normal: "提及、回复、命令、关键词和追问",
    attentive: "另加模型判断是对我说的话（会消耗 token）",
  };
  const learning = { everything: "这里的全部发言", addressed: "仅与我的对话", nothing: "不学习，也不写会话日志" };
  return {
    card: (chosen) =>
      paragraphs(
        md`**设置**`,
        bullets([
          md`语言：${languages[chosen.language]}`,
          md`时区：${chosen.timeZone}`,
          ...(chosen.type === "group" ? [md`唤醒方式：${waking[chosen.wakeMode]}`] : []),
          md`学习范围：${learning[chosen.learnsFrom]}`,
        ]),
      ),
    languages,
    timeZone: "时区…",
    wakeModes: { mentions: "仅提及", normal: "普通", attentive: "留心" },
    learnsFrom: { everything: "全部学习", addressed: "仅与我的对话", nothing: "不学习" },
    whichZone: md`请选择时区，或直接指定：${cmd("settings timezone Sydney")}`,
    back: "返回",
    usage: md`发送 ${cmd("settings")} 打开设置卡片，或使用 ${cmd("settings language en")}、${cmd("settings timezone 北京")}。`,
    unknown: {
      language: md`我支持英文（${code("en")}）和中文（${code("zh")}）。`,
      timeZone: md`我无法确定这是哪个时区。请写城市或时区名，例如 ${code("北京")}、${code("America/New_York")} 或 ${code("UTC+8")}。`,
    },
    groupsOnly: md`关键词只用于群聊。私聊时每条消息我都会回答。`,
    keywords: (keywords) =>
      keywords.length > 0
        ? md`这些关键词会唤醒我：${joined(keywords.map(code), "、")}。`
        : md`这里还没有唤醒关键词。可用 ${cmd("wake add 上线")} 添加。`,
    wakeUsage: md`用法：${cmd("wake add 上线，发布")}、${cmd("wake remove 上线")} 或 ${cmd("wake list")}。`,
    keywordLimit: (most, longest) => md`每个聊天最多 ${most} 个关键词，每个不超过 ${longest} 个字符。未做任何修改。`,
    muted: md`已静音。我仍会保存发言，但只响应命令，直到收到 ${cmd("unmute")}。`,
    unmuted: md`我回来了。`,
  };
});
