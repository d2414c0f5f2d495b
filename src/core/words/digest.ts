import { md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

export const digest = english(({ cmd }) => ({
  title: (since: string, chats?: string) => md`**Digest${chats ? md` of ${chats}` : ""}, since ${since}**`,
  yours: "For you",
  kinds: { decision: "Decisions", question: "Open questions", step: "Next steps", waiting: "Waiting" },
  quiet: (since: string) => md`Nothing has been said since ${since}.`,
  nothingOfNote: (count: number) => md`I found no decisions, open questions or next steps. Messages read: ${count}.`,
  unread: (count: number, all: number) =>
    md`_${count} of the ${all} messages went unread, for lack of budget or of a usable answer._`,
  inPrivate: md`Ask me for ${cmd("catchup")} in private, where I can cover all your groups. Here, use ${cmd("digest")}.`,
  noSuchChat: (name: string) =>
    md`I know no group called “${name}” that this chat may hear. Try ${cmd("digest last 3 days of Sales")}.`,
  preview: (chat: string) => md`**Shall I post this in ${chat}?**`,
  previewInInbox: (name: string) =>
    md`${name}, a digest waits for your approval. Start a private chat with me, and send ${cmd("inbox")} there.`,
  previewed: (posted: boolean) => (posted ? md`✓ Approved.` : md`✗ Not posted.`),
})).chinese(({ cmd }) => ({
  title: (since, chats) => md`**${chats ? md`${chats} 的` : ""}摘要（${since} 以来）**`,
  yours: "与你有关",
  kinds: { decision: "决定", question: "待解决的问题", step: "下一步", waiting: "等待中" },
  quiet: (since) => md`${since} 以来没有新发言。`,
  nothingOfNote: (count) => md`我在 ${count} 条消息里没有找到决定、待解决的问题或下一步。`,
  unread: (count, all) => md`_${all} 条消息中有 ${count} 条因预算不足或模型回答无法使用而未读。_`,
  inPrivate: md`请私聊我发送 ${cmd("catchup")}，这样我才能汇总你所有的群。在这里请用 ${cmd("digest")}。`,
  noSuchChat: (name) => md`这个聊天能了解的群里没有叫“${name}”的。试试 ${cmd("digest 3天 销售")}。`,
  preview: (chat) => md`**要把这份摘要发到 ${chat} 吗？**`,
  previewInInbox: (name) => md`${name}，有一份摘要等你批准。请和我开始私聊，并在那里发送 ${cmd("inbox")}。`,
  previewed: (posted) => (posted ? md`✓ 已批准。` : md`✗ 未发布。`),
}));
