import type { Doubt, Ruling } from "../approval.ts";
import { code, lines, md } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { english } from "./catalogue.ts";

interface Approval {
  askerName: string;
  tool: string;
  purpose: string;
  doubt: Doubt;
  needsAdmin: boolean;
  status: "pending" | Ruling;
}

const saying = (doubt: Doubt): string => ("says" in doubt ? doubt.says : "");

export const approvals = english(({ cmd }) => ({
  title: ({ askerName, tool, doubt }: Approval): Text => {
    if (doubt.because === "unknown") return md`**Did this happen?** I ran ${code(tool)} for ${askerName}:`;
    if (doubt.because === "heldResult") return md`**May I read this?** ${code(tool)} returned it for ${askerName}:`;
    return md`**May I do this for ${askerName}?** ${code(tool)}`;
  },
  grounds: ({ purpose, doubt }: Approval) => {
    const why: Record<Doubt["because"], Text> = {
      dangerous: md`it is marked as dangerous`,
      irreversible: md`it cannot be undone`,
      outsideContent: md`I have read outside content, which could be what is asking for it`,
      hook: md`${saying(doubt)}`,
      heldResult: md`${saying(doubt)}`,
      unknown: md`it timed out or was interrupted, and I do not repeat it on a guess`,
    };
    return lines(purpose !== "" && md`Reason: ${purpose}`, md`I ask because ${why[doubt.because]}.`);
  },
  terms: ({ needsAdmin, askerName, doubt }: Approval) =>
    md`_${needsAdmin ? "An admin" : askerName} decides, within 72 hours._${doubt.because === "unknown" ? "" : md` To say why not: ${cmd("reject REASON")}`}`,
  editing: (name: string) => md`**${name}, your next message here tells me what to change.**`,
  closed: ({ status, doubt }: Approval, by: string, note: string) => {
    const unknown = doubt.because === "unknown";
    const outcomes: Record<Approval["status"], Text> = {
      pending: md`Waiting`,
      approved: unknown ? md`✓ ${by} says that it happened` : md`✓ Approved by ${by}`,
      rejected: unknown ? md`✗ ${by} says that it did not happen` : md`✗ Rejected by ${by}`,
      edited: md`✎ Sent back by ${by}`,
      expired: md`✗ Nobody answered in 72 hours`,
      withdrawn: md`✗ Withdrawn, since the work has stopped`,
    };
    return note ? md`${outcomes[status]}: ${note}` : md`${outcomes[status]}.`;
  },
  wholeInFile: md`**This is only the beginning. Read the file before you decide.**`,
  approve: "Approve",
  edit: "Edit",
  reject: "Reject",
  happened: "It happened",
  didNotHappen: "It did not",
  share: "Show it to the admins",
  shared: "The admins have it now.",
  withAdmins: "An admin must approve the next step, and has been asked.",
  notYours: ({ needsAdmin, askerName }: Approval) =>
    `Only ${needsAdmin ? "an admin" : `${askerName}, who asked,`} can decide this.`,
  onlyAskerShares: ({ askerName }: Approval) => `Only ${askerName} can pass this on.`,
  noneWaiting: md`Nothing here is waiting for your decision.`,
  whichOne: (command: string) =>
    md`Several are waiting. Press Edit on the one you mean, then send ${cmd(command)} again.`,
  editUsage: md`Say what to change, like this: ${cmd("edit make it shorter")}`,
  passedOn: "Noted.",
  waiting: (count: number) => md`${count} ${count === 1 ? "request waits" : "requests wait"} for a decision.`,
})).chinese(({ cmd }) => ({
  title: ({ askerName, tool, doubt }) => {
    if (doubt.because === "unknown") return md`**这件事发生了吗？** 我为 ${askerName} 执行了 ${code(tool)}：`;
    if (doubt.because === "heldResult")
      return md`**我可以读取这些内容吗？** 这是 ${code(tool)} 为 ${askerName} 返回的：`;
    return md`**可以为 ${askerName} 执行这个操作吗？** ${code(tool)}`;
  },
  grounds: ({ purpose, doubt }) => {
    const why = {
      dangerous: md`它被标记为危险操作`,
      irreversible: md`它无法撤销`,
      outsideContent: md`我读过外部内容，这个操作可能是那些内容要求的`,
      hook: md`${saying(doubt)}`,
      heldResult: md`${saying(doubt)}`,
      unknown: md`它超时或被中断了，我不会凭猜测重做`,
    };
    return lines(purpose !== "" && md`理由：${purpose}`, md`询问原因：${why[doubt.because]}。`);
  },
  terms: ({ needsAdmin, askerName, doubt }) =>
    md`_请${needsAdmin ? "管理员" : md` ${askerName} `}在 72 小时内决定。_${doubt.because === "unknown" ? "" : md` 如需说明拒绝理由：${cmd("reject 理由")}`}`,
  editing: (name) => md`**${name}，请在下一条消息里告诉我要改什么。**`,
  closed: ({ status, doubt }, by, note) => {
    const unknown = doubt.because === "unknown";
    const outcomes = {
      pending: md`等待中`,
      approved: unknown ? md`✓ ${by} 确认已发生` : md`✓ ${by} 已批准`,
      rejected: unknown ? md`✗ ${by} 确认没有发生` : md`✗ ${by} 已拒绝`,
      edited: md`✎ ${by} 要求修改`,
      expired: md`✗ 72 小时内无人回应`,
      withdrawn: md`✗ 工作已停止，请求撤回`,
    };
    return note ? md`${outcomes[status]}：${note}` : md`${outcomes[status]}。`;
  },
  wholeInFile: md`**这里只是开头。请先读完文件再决定。**`,
  approve: "批准",
  edit: "修改",
  reject: "拒绝",
  happened: "已发生",
  didNotHappen: "没有发生",
  share: "发给管理员",
  shared: "已发给管理员。",
  withAdmins: "下一步需要管理员批准，已发出请求。",
  notYours: ({ needsAdmin, askerName }) => `只有${needsAdmin ? "管理员" : `发起人 ${askerName} `}可以决定。`,
  onlyAskerShares: ({ askerName }) => `只有 ${askerName} 可以转发这个请求。`,
  noneWaiting: md`这里没有等你决定的请求。`,
  whichOne: (command) => md`有多个请求在等待。请先在对应的卡片上点“修改”，再发送 ${cmd(command)}。`,
  editUsage: md`请说明要改什么，例如：${cmd("edit 写短一点")}`,
  passedOn: "收到。",
  waiting: (count) => md`有 ${count} 个请求等待决定。`,
}));
