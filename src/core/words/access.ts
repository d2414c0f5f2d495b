import { code, md } from "../markdown/write.ts";
import { english } from "./catalogue.ts";

interface Someone {
  id: string;
  name: string;
}

export const access = english(({ cmd }) => ({
  paired: md`You are now my owner. Add me to a group or just talk to me here. ${cmd("help")} shows what I can do.`,
  unpaired: md`I have no owner yet. If you run me, send ${cmd("pair CODE")} with the code that I printed at start.`,
  wrongCode: md`That is not the pairing code. It is printed where I was started.`,
  stranger: md`I only work for my team. I have asked my owners whether to let you in, and will write if they do.`,
  knock: (who: Someone) =>
    md`**${who.name}** (${code(who.id)}) wrote to me and has no access. If you approve, they can use me in private and hear what is said in open groups.`,
  approve: "Approve",
  reject: "Reject",
  knockSettled: (who: Someone, by: Someone, letIn: boolean) =>
    md`**${who.name}** (${code(who.id)}) was ${letIn ? "approved" : "rejected"} by ${by.name}.`,
  letIn: md`You have been let in. Ask me anything, or see ${cmd("help")}.`,
  notEnabled: md`You called me in a group where I am not enabled, so I neither answer nor store anything there. An admin of mine enables it by mentioning me in it.`,
  noAccess: "You have no access to me here.",
})).chinese(({ cmd }) => ({
  paired: md`你现在是我的所有者了。可以把我加进群，也可以直接在这里聊。发送 ${cmd("help")} 查看我能做什么。`,
  unpaired: md`我还没有所有者。如果是你在运行我，请发送 ${cmd("pair 配对码")}，配对码在我启动时已经打印出来。`,
  wrongCode: md`配对码不对。它打印在启动我的终端里。`,
  stranger: md`我只为自己的团队工作。我已询问所有者是否允许你使用，通过后会通知你。`,
  knock: (who) =>
    md`**${who.name}**（${code(who.id)}）给我发了消息，但没有权限。批准后，对方可以私聊使用我，并能了解开放群里的内容。`,
  approve: "批准",
  reject: "拒绝",
  knockSettled: (who, by, letIn) => md`${by.name} 已${letIn ? "批准" : "拒绝"} **${who.name}**（${code(who.id)}）。`,
  letIn: md`你已获准使用。有问题尽管问，或发送 ${cmd("help")}。`,
  notEnabled: md`你在一个尚未启用我的群里叫了我，所以我不会在那里回答或保存任何内容。请我的管理员在那个群里提及我，即可启用。`,
  noAccess: "你在这里没有使用我的权限。",
}));
