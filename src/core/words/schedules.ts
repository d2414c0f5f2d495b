import { bullets, lines, md } from "../markdown/write.ts";
import type { Text } from "../reply.ts";
import { english } from "./catalogue.ts";

export const schedules = english(({ cmd }) => {
  const examples = bullets(
    ["remind in 20 minutes call Olga", "remind @Lin Friday 3pm send the deck", "schedule weekdays at 9 digest"].map(
      cmd,
    ),
  );
  return {
    noTime: lines(md`I cannot tell when you mean. Try:`, examples),
    noTask: lines(md`I can tell when, but not what. Try:`, examples),
    past: md`That time has passed.`,
    badCron: md`That is no schedule that I can keep. A cron line has five fields: minute, hour, day, month and weekday.`,
    partly: md`I understood only part of that time, so I have set nothing. Put it more simply, or as a cron line: ${cmd("schedule 0 9-17 * * 1-5 digest")} is every hour from 9 to 17 on weekdays.`,
    tooLong: (longest: number) => md`That is longer than ${longest} characters.`,
    tooMany: (most: number) => md`You have ${most} schedules already. Delete one in ${cmd("schedules")} first.`,
    noSuchColleague: (name: string) => md`I have not seen ${name} in a group of yours.`,
    typeIt: md`To remind someone else from here, send it yourself: ${cmd("remind @NAME WHEN TEXT")}`,
    mayNotReach: (name: string) =>
      md`${name} has not written to me in private, so this may not reach them. A reminder that is set in a group of theirs will.`,
    whichTime: md`Which time do you mean?`,
    set: (what: Text, times: string[], zone: string) =>
      lines(what, md`${times.length > 1 ? "Next" : "When"}: ${times.join(", ")} (${zone})`),
    otherZone: (theirs: string) =>
      md`Your own time zone is ${theirs}. If this group’s should be too, delete this, send ${cmd(`settings timezone ${theirs}`)} and set it again.`,
    remind: (text: string, whom?: string) => md`Reminder${whom ? md` for ${whom}` : ""}: ${text}`,
    every: (length: string) => `Every ${length}`,
    title: md`**Schedules**`,
    none: lines(md`Nothing is scheduled here. Try:`, examples),
    more: (page: number) => md`${cmd(`schedules ${page}`)} shows more.`,
    noSuchSchedule: md`There is no such schedule. ${cmd("schedules")} numbers them.`,
    paused: "paused",
    pause: "Pause",
    resume: "Resume",
    run: "Run now",
    delete: "Delete",
    started: "Started.",
    deleted: md`_Deleted._`,
    pausedByFailures: (skill: string) =>
      md`I have paused a scheduled **${skill}**, since it failed three times in a row. ${cmd("schedules")} resumes it. The last time:`,
    failedOnce: md`Something that was scheduled for now has failed, and will not run again by itself.`,
    late: (due: string) => md`_Late: this was due at ${due}._`,
    reminder: (text: string, whom?: string, from?: string) =>
      md`⏰ ${whom ? md`**${whom}**: ` : ""}${text}${from ? md` _(from ${from})_` : ""}`,
    done: "Done",
    snooze: "Snooze",
    tomorrow: "Tomorrow",
    snoozed: (until: string) => md`_Snoozed until ${until}._`,
    nudge: (text: string, day: string) => md`Due ${day}: ${text}`,
    inInbox: (count: number) => md`_Answer ${count === 1 ? "this" : `these ${count}`} in_ ${cmd("inbox")}`,
  };
}).chinese(({ cmd }) => {
  const examples = bullets(
    ["remind 20分钟后 给小林打电话", "remind @小林 周五下午三点 发方案", "schedule 每周五下午五点 digest"].map(cmd),
  );
  return {
    noTime: lines(md`我没看出是什么时间。试试：`, examples),
    noTask: lines(md`我看懂了时间，但不知道要做什么。试试：`, examples),
    past: md`这个时间已经过去了。`,
    badCron: md`这个时间表无法执行。cron 表达式有五个字段：分、时、日、月、星期。`,
    partly: md`这个时间我只看懂了一部分，所以没有设置。请说得简单些，或用 cron 表达式：${cmd("schedule 0 9-17 * * 1-5 digest")} 表示工作日 9 点到 17 点每小时一次。`,
    tooLong: (longest) => md`内容超过了 ${longest} 个字符。`,
    tooMany: (most) => md`你已经有 ${most} 个定时任务了。请先在 ${cmd("schedules")} 里删除一个。`,
    noSuchColleague: (name) => md`我没有在你的群里见过 ${name}。`,
    typeIt: md`要从这里提醒别人，请你自己发送：${cmd("remind @名字 时间 内容")}`,
    mayNotReach: (name) => md`${name} 还没有私聊过我，所以这条提醒可能送不到。在对方所在的群里设置就一定能送到。`,
    whichTime: md`你指的是哪个时间？`,
    set: (what, times, zone) =>
      lines(what, md`${times.length > 1 ? "接下来" : "时间"}：${times.join("、")}（${zone}）`),
    otherZone: (theirs) =>
      md`你自己的时区是 ${theirs}。如果本群也该用它，请先删除这一条，发送 ${cmd(`settings timezone ${theirs}`)}，再重新设置。`,
    remind: (text, whom) => md`提醒${whom ? md` ${whom}` : ""}：${text}`,
    every: (length) => `每 ${length}`,
    title: md`**定时任务**`,
    none: lines(md`这里没有定时任务。试试：`, examples),
    more: (page) => md`${cmd(`schedules ${page}`)} 查看更多。`,
    noSuchSchedule: md`没有这个定时任务。${cmd("schedules")} 会列出它们的编号。`,
    paused: "已暂停",
    pause: "暂停",
    resume: "恢复",
    run: "立即运行",
    delete: "删除",
    started: "已开始。",
    deleted: md`_已删除。_`,
    pausedByFailures: (skill) =>
      md`定时任务 **${skill}** 连续失败三次，我已将它暂停。可在 ${cmd("schedules")} 里恢复。最后一次的原因：`,
    failedOnce: md`一个定在此时的任务失败了，它不会自动再运行。`,
    late: (due) => md`_有延误，原定时间是 ${due}。_`,
    reminder: (text, whom, from) =>
      md`⏰ ${whom ? md`**${whom}**：` : ""}${text}${from ? md` _（来自 ${from}）_` : ""}`,
    done: "完成",
    snooze: "稍后提醒",
    tomorrow: "明天",
    snoozed: (until) => md`_将在 ${until} 再次提醒。_`,
    nudge: (text, day) => md`${day} 到期：${text}`,
    inInbox: (count) => md`_共 ${count} 条，请在_ ${cmd("inbox")} _里处理。_`,
  };
});

export const rules = english(({ cmd }) => ({
  title: md`**Rules**`,
  usage: md`Add one like this: ${cmd("rules add outage on: message; keyword: outage; do: notify; to: Ira; text: Someone reports an outage.")} Switch one with ${cmd("rules off NAME")}, or ${cmd("rules remove NAME")}.`,
  off: "off",
  turnOn: "Turn on",
  turnOff: "Turn off",
  added: (name: string, replaces: boolean) =>
    md`The rule **${name}** is in force${replaces ? ", in place of the one that had its name" : ""}.`,
  noSuchSkill: (name: string) => md`That rule cannot work: there is no skill called “${name}”.`,
  noSuchGroup: (name: string) => md`That rule cannot work: I know no group called “${name}”.`,
  noAddressee: (name: string) => md`That rule cannot work: “${name}” names no one person or group. An id would.`,
  needsText: md`That rule cannot work: it needs a text to add to the prompt.`,
  invalid: (why: string) => md`That rule cannot work: ${why}`,
  unknown: (name: string) => md`There is no rule called “${name}”. ${cmd("rules")} lists them.`,
  matched: (name: string) => md`The rule **${name}** matched.`,
})).chinese(({ cmd }) => ({
  title: md`**规则**`,
  usage: md`添加示例：${cmd("rules add 故障 on: message; keyword: 故障; do: notify; to: 小林; text: 有人报告了故障。")} 用 ${cmd("rules off 名字")} 关闭，或用 ${cmd("rules remove 名字")} 删除。`,
  off: "已关闭",
  turnOn: "开启",
  turnOff: "关闭",
  added: (name, replaces) => md`规则 **${name}** 已生效${replaces ? "，并取代了原来的同名规则" : ""}。`,
  noSuchSkill: (name) => md`这条规则无法使用：没有名为“${name}”的技能。`,
  noSuchGroup: (name) => md`这条规则无法使用：我不知道名为“${name}”的群。`,
  noAddressee: (name) => md`这条规则无法使用：“${name}”不能确定唯一的人或群。请改用 id。`,
  needsText: md`这条规则无法使用：需要给出要加入提示词的 text。`,
  invalid: (why) => md`这条规则无法使用：${why}`,
  unknown: (name) => md`没有名为“${name}”的规则。${cmd("rules")} 会列出全部规则。`,
  matched: (name) => md`规则 **${name}** 已匹配。`,
}));
