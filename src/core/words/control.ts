import { bullets, code, md, paragraphs } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { english } from "./catalogue.ts";

export const control = english(({ cmd }) => {
  const copies = md`Backups, exports and the chat platform keep their own copies.`;
  return {
    team: "the team",
    inPrivate: "private",
    kinds: {
      message: "message",
      fact: "fact",
      note: "note",
      profile: "profile",
      instruction: "instruction",
      case: "case",
    },
    held: "What I hold of yours",
    noItems: "No facts, notes, profile entries or instructions.",
    restInFile: (count: number) => md`All ${count} are in the file.`,
    messages: "Your messages",
    memoryHelp: md`${cmd("share #k3f9z")} shares an item, ${cmd("forget #k3f9z")} removes it, and ${cmd("forget everything")} removes all that is yours.`,
    noneLikeThat: md`I found nothing of yours like that.`,
    shareUsage: md`Reply to a message with ${cmd("share")}, or name an item from ${cmd("memory")}: ${cmd("share #k3f9z to team")}`,
    noSuchTarget: (name: string) => md`I know no group of yours called “${name}”. Name one, or ${code("team")}.`,
    shareWhich: md`Which one shall I share?`,
    shareWhere: (item: Text) => paragraphs(md`Who may hear this?`, item),
    nowhereToShare: md`There is nowhere else that you can share that.`,
    shared: (text: string, place: string) => md`Shared with ${place}: “${text}”`,
    forgetUsage: md`Reply to a message with ${cmd("forget")}, name an item with ${cmd("forget WORDS")}, or send ${cmd("forget everything")}.`,
    forgetWhich: paragraphs(md`Which one shall I forget? Whatever I made from it goes too.`, copies),
    alsoGoes: (texts: string[]) => paragraphs(md`These were made with it in view, and would go too:`, bullets(texts)),
    forget: "Forget",
    sure: (name: string) =>
      paragraphs(
        md`${name}, shall I forget **everything** of yours? That is your messages in every chat, our private chat, your facts, notes and profile, and all that I made from them. It cannot be undone.`,
        copies,
      ),
    forgetAll: "Forget everything",
    keep: "Keep it",
    kept: md`Nothing was changed.`,
    onlyThemselves: "Only that person can decide this.",
    forgetting: md`Forgetting…`,
    forgotten: (all: boolean) =>
      md`${all ? "Everything of yours" : "That"} is forgotten, along with what I made from it. ${copies}`,
    retention: (days: number | null) =>
      days
        ? md`I keep this chat’s talk for ${days} ${days === 1 ? "day" : "days"}. Facts, notes and session logs stay.`
        : md`I keep this chat’s talk for good.`,
    retentionUsage: md`Set how long with ${cmd("retention 90 days")}, or keep it for good with ${cmd("retention off")}.`,
    wouldDelete: (count: number) =>
      md`That deletes ${count} older ${count === 1 ? "message" : "messages"} now, and cannot be undone.`,
    delete: "Delete them",
  };
}).chinese(({ cmd }) => {
  const copies = md`备份、导出的文件和聊天平台仍保留各自的副本。`;
  return {
    team: "团队",
    inPrivate: "私聊",
    kinds: { message: "消息", fact: "事实", note: "笔记", profile: "档案", instruction: "指令", case: "案例" },
    held: "我保存的你的内容",
    noItems: "没有事实、笔记、档案或指令。",
    restInFile: (count) => md`全部 ${count} 条见文件。`,
    messages: "你的消息",
    memoryHelp: md`${cmd("share #k3f9z")} 分享一条，${cmd("forget #k3f9z")} 删除一条，${cmd("forget 全部")} 删除你的全部内容。`,
    noneLikeThat: md`我没有找到你的这类内容。`,
    shareUsage: md`请用 ${cmd("share")} 回复一条消息，或写明 ${cmd("memory")} 里的编号：${cmd("share #k3f9z 团队")}`,
    noSuchTarget: (name) => md`你所在的群里没有叫“${name}”的。请写群名或 ${code("团队")}。`,
    shareWhich: md`要分享哪一条？`,
    shareWhere: (item) => paragraphs(md`可以让谁知道这条内容？`, item),
    nowhereToShare: md`没有其他可以分享的地方。`,
    shared: (text, place) => md`已分享给${place}：“${text}”`,
    forgetUsage: md`请用 ${cmd("forget")} 回复一条消息，或发送 ${cmd("forget 关键词")}、${cmd("forget 全部")}。`,
    forgetWhich: paragraphs(md`要忘掉哪一条？由它得出的内容也会一并删除。`, copies),
    alsoGoes: (texts) => paragraphs(md`以下内容是参考它得出的，也会一并删除：`, bullets(texts)),
    forget: "忘掉",
    sure: (name) =>
      paragraphs(
        md`${name}，要忘掉你的**全部**内容吗？包括你在各个聊天里的消息、我们的私聊、你的事实、笔记和档案，以及由此得出的一切。此操作无法撤销。`,
        copies,
      ),
    forgetAll: "全部忘掉",
    keep: "保留",
    kept: md`没有做任何改动。`,
    onlyThemselves: "只有本人可以决定。",
    forgetting: md`正在忘记…`,
    forgotten: (all) => md`已忘掉${all ? "你的全部内容" : "那条内容"}，以及由此得出的内容。${copies}`,
    retention: (days) =>
      days ? md`这个聊天的发言保留 ${days} 天。事实、笔记和会话日志不受影响。` : md`这个聊天的发言会一直保留。`,
    retentionUsage: md`用 ${cmd("retention 90天")} 设置保留时间，或用 ${cmd("retention off")} 一直保留。`,
    wouldDelete: (count) => md`这会立即删除 ${count} 条较早的消息，且无法撤销。`,
    delete: "删除",
  };
});

type Account = { id: string; name: string };

export const linking = english(({ cmd }) => ({
  inPrivate: md`Accounts are linked in private, where nobody else sees the code.`,
  already: (id: string) => md`This account is linked to ${code(id)}. ${cmd("link remove")} parts them.`,
  code: (once: string) =>
    md`Within ten minutes, send me this in private from your account on the other platform: ${code(`link ${once}`)}`,
  wrongCode: md`That code is wrong, used or too old. Get a new one with ${cmd("link")} on your other account.`,
  samePlatform: md`That code is from this platform. Send it from your account on the other one.`,
  confirm: ({ id, name }: Account) =>
    md`Is **${name}** (${code(id)}) you? In private, each account will then hear all that the other may.`,
  yes: "That is me",
  linked: ({ id, name }: Account) =>
    md`This account is now linked to **${name}** (${code(id)}). ${cmd("link remove")} parts them.`,
  unlinked: md`This account is linked to no other.`,
})).chinese(({ cmd }) => ({
  inPrivate: md`请在私聊里关联账号，以免别人看到验证码。`,
  already: (id) => md`此账号已关联 ${code(id)}。${cmd("link remove")} 可解除。`,
  code: (once) => md`请在十分钟内，用你在另一个平台的账号私聊我发送：${code(`link ${once}`)}`,
  wrongCode: md`验证码错误、已用过或已过期。请在另一个账号上用 ${cmd("link")} 重新获取。`,
  samePlatform: md`这个验证码来自本平台。请用你在另一个平台的账号发送。`,
  confirm: ({ id, name }) => md`**${name}**（${code(id)}）是你本人吗？关联后，两个账号在私聊中能了解到的内容将互通。`,
  yes: "是我本人",
  linked: ({ id, name }) => md`此账号已关联 **${name}**（${code(id)}）。${cmd("link remove")} 可解除。`,
  unlinked: md`此账号没有关联其他账号。`,
}));
