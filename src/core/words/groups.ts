import { bullets, md, paragraphs } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

type Kind = "open" | "private" | "guest";
type Cause = "exposed" | "guest";

export const groups = english(({ cmd, mention }) => {
  const meaning = {
    open: "what is said here joins the team’s memory, and can come up in other team chats",
    private: "I can draw on the team’s memory, but what is said here stays with its members",
    guest: "I use only what is said here, and it stays with its members",
  };
  const causes = { exposed: "outsiders can now read it", guest: "a guest is in it" };
  return {
    welcome: (deaf: boolean, hidesDeletions: boolean) =>
      paragraphs(
        md`Hello! To call me, mention ${mention()} or reply to me. ${cmd("help")} shows more.`,
        md`I store what is said here, so that I can answer from it. This group’s members, whoever runs me and the model’s provider can read that.`,
        hidesDeletions && md`I am not told when a message is deleted, so reply to it with ${cmd("forget")} first.`,
        deaf &&
          md`⚠️ Privacy mode hides your talk from me, mentions too. Make me an admin here, or turn privacy off in BotFather and add me again.`,
      ),
    whatKind: paragraphs(
      md`**What kind of group is this?** Until an admin chooses, it is a guest group.`,
      bullets([md`**Open**: ${meaning.open}.`, md`**Private**: ${meaning.private}.`, md`**Guest**: ${meaning.guest}.`]),
    ),
    kinds: { open: "Open", private: "Private", guest: "Guest" },
    kindChosen: (kind: Kind, by: string) =>
      md`${by} made this ${kind === "open" ? "an" : "a"} **${kind}** group: ${meaning[kind]}.`,
    ofAnAgent: "That is another agent’s memory. What it may hear is set by team under a2a in samovar.yaml.",
    mustStayGuest: "Outsiders or guests can read that group, so it has to stay a guest group.",
    fellBack: (cause: Cause) => md`This is now a **guest** group, because ${causes[cause]}: ${meaning.guest}.`,
    fellBackNotice: (title: string, cause: Cause) =>
      md`**${title}** is now a guest group, because ${causes[cause]}. I no longer use the team’s memory there. Once that changes, say ${cmd("admin kind open")} or ${cmd("admin kind private")} in it.`,
  };
}).chinese(({ cmd, mention }) => {
  const meaning = {
    open: "这里的内容会进入团队记忆，可能在团队的其他聊天中被提到",
    private: "我可以使用团队记忆，但这里的内容只有本群成员能知道",
    guest: "我只使用这里的内容，也只有本群成员能知道",
  };
  const kinds = { open: "开放", private: "私密", guest: "访客" };
  const causes = { exposed: "外部人员现在可以看到它", guest: "群里有访客" };
  return {
    welcome: (deaf, hidesDeletions) =>
      paragraphs(
        md`大家好！提及 ${mention()} 或回复我就能叫到我。发送 ${cmd("help")} 了解更多。`,
        md`我会保存这里的发言，以便据此回答。本群成员、运行我的人和模型提供方可以看到这些内容。`,
        hidesDeletions && md`消息被删除时我不会收到通知，所以删除前请先用 ${cmd("forget")} 回复那条消息。`,
        deaf &&
          md`⚠️ 隐私模式让我看不到大家的发言，包括提及。请把我设为本群管理员，或在 BotFather 里关闭隐私模式后重新添加我。`,
      ),
    whatKind: paragraphs(
      md`**这是哪一类群？** 管理员选择之前，按访客群处理。`,
      bullets([md`**开放**：${meaning.open}。`, md`**私密**：${meaning.private}。`, md`**访客**：${meaning.guest}。`]),
    ),
    kinds,
    kindChosen: (kind, by) => md`${by} 已将本群设为**${kinds[kind]}群**：${meaning[kind]}。`,
    ofAnAgent: "这是另一个智能体的记忆。它能读到什么，由 samovar.yaml 中 a2a 下的 team 决定。",
    mustStayGuest: "外部人员或访客可以看到该群，所以它只能是访客群。",
    fellBack: (cause) => md`因为${causes[cause]}，本群现在是**访客群**：${meaning.guest}。`,
    fellBackNotice: (title, cause) =>
      md`因为${causes[cause]}，**${title}** 现在是访客群，我不再在那里使用团队记忆。情况改变后，可在群里发送 ${cmd("admin kind open")} 或 ${cmd("admin kind private")}。`,
  };
});
