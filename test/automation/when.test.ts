import { expect, it } from "vitest";
import { readWhen } from "../../src/automation/schedules/when.ts";
import { stamp } from "../../src/core/time.ts";

// A Wednesday, at three in the afternoon there.
const ZONE = "Asia/Shanghai";
const NOW = Date.parse("2026-03-04T07:00:00Z");

async function read(text) {
  const when = await readWhen(text, NOW, ZONE);
  if ("problem" in when) return when.problem;
  return `${when.timings.map(({ nextAt, cron, every }) => cron ?? `${stamp(nextAt, ZONE).slice(5)}${every ? ` +${every / 60_000}` : ""}`).join(" or ")} | ${when.rest}`;
}

it.each([
  ["in 20 minutes call Olga", "03-04 15:20 | call Olga"],
  ["call Olga in 1h30m", "03-04 16:30 | call Olga"],
  ["Tomorrow at 9 send the daily report", "03-05 09:00 | send the daily report"],
  ["tomorrow pay rent", "03-05 09:00 | pay rent"],
  ["on Friday 3PM demo", "03-06 15:00 | demo"],
  ["at 17:30 leave", "03-04 17:30 | leave"],
  ["at 05:00 fly", "03-05 05:00 | fly"],
  ["at 9 tomorrow evening call", "03-05 21:00 | call"],
  ["2026-04-01 09:00 pay", "04-01 09:00 | pay"],
  ["on 25/12 rest", "12-25 09:00 | rest"],
  ["２０分钟后喝水", "03-04 15:20 | 喝水"],
  ["明天下午三点开会", "03-05 15:00 | 开会"],

  ["tomorrow at 5 call", "03-05 05:00 or 03-05 17:00 | call"],
  ["at 9 call", "03-04 21:00 or 03-05 09:00 | call"],
  ["5/6 at 10am pay", "05-06 10:00 or 06-05 10:00 | pay"],
  ["every Friday at 5 digest", "0 5 * * 5 or 0 17 * * 5 | digest"],

  ["weekdays at 9 digest", "0 9 * * 1-5 | digest"],
  ["weekdays 9 digest last 2 days", "0 9 * * 1-5 | digest last 2 days"],
  ["daily digest last 2 days", "0 9 * * * | digest last 2 days"],
  ["digest every Mon, Wed and Fri at 8:30am", "30 8 * * 1,3,5 | digest"],
  ["Mondays at noon audit", "0 12 * * 1 | audit"],
  ["every mon-fri 18:00 digest", "0 18 * * 1-5 | digest"],
  ["every morning stretch", "0 9 * * * | stretch"],
  ["every month on the 15th pay", "0 9 15 * * | pay"],
  ["last day of every month at 4pm invoice", "0 16 L * * | invoice"],
  ["every 30 minutes stretch", "03-04 15:30 +30 | stretch"],
  ["every 2 weeks on Monday at 10am plan", "03-09 10:00 +20160 | plan"],
  ["每周五下午五点 digest", "0 17 * * 5 | digest"],
  ["每周一到周五早上9点半 站会", "30 9 * * 1-5 | 站会"],
  ["每天晚上8点 写日报", "0 20 * * * | 写日报"],
  ["每月十五号 发工资", "0 9 15 * * | 发工资"],
  ["每2小时 喝水", "03-04 17:00 +120 | 喝水"],
  ["0 9 * * 1-5 digest", "0 9 * * 1-5 | digest"],
  ["`*/15  9-17 * * MON` digest", "*/15 9-17 * * MON | digest"],

  ["in 3 months renew", "06-04 15:00 | renew"],
  ["at 4pm get milk", "03-04 16:00 | get milk"],
  ["at noon eat", "03-05 12:00 | eat"],
  ["at 5pm pt session", "03-04 17:00 | pt session"],
  ["tomorrow call Olga at 3pm", "03-05 15:00 | call Olga"],
  ["at 4pm call Olga tomorrow", "03-05 16:00 | call Olga"],
  ["at 4pm prepare for tomorrow", "03-04 16:00 | prepare for tomorrow"],
  ["tomorrow at half past nine call", "03-05 09:30 | call"],
  ["tomorrow look at one thing", "03-05 09:00 | look at one thing"],
  ["day after tomorrow at 10 call", "03-06 10:00 | call"],
  ["on the 1st at 10am pay rent", "04-01 10:00 | pay rent"],
  ["tonight at 12 deploy", "03-05 00:00 | deploy"],
  ["at 3pm Berlin time call", "03-04 22:00 | call"],
  ["in 10 minutes ask whether we meet every Monday", "03-04 15:10 | ask whether we meet every Monday"],
  ["tomorrow at 9 switch backups to daily", "03-05 09:00 | switch backups to daily"],
  ["tomorrow each team reports", "03-05 09:00 | each team reports"],
  ["一个半小时后喝水", "03-04 16:30 | 喝水"],
  ["1小时30分钟后开会", "03-04 16:30 | 开会"],
  ["过10分钟叫我", "03-04 15:10 | 叫我"],
  ["一周后交报告", "03-11 09:00 | 交报告"],
  ["两个月后续费", "05-04 09:00 | 续费"],
  ["下个月1号交房租", "04-01 09:00 | 交房租"],
  ["月底交报告", "03-31 09:00 | 交报告"],
  ["下午三点一刻开会", "03-04 15:15 | 开会"],
  ["明天中午1点吃饭", "03-05 13:00 | 吃饭"],
  ["晚上12点发布", "03-05 00:00 | 发布"],
  ["明天上午十点讨论每周例会", "03-05 10:00 | 讨论每周例会"],
  ["明天九点每日站会", "03-05 09:00 | 每日站会"],
  ["明天 总结两周后的计划", "03-05 09:00 | 总结两周后的计划"],

  ["every day at 9am, 1pm and 5pm digest", "0 9,13,17 * * * | digest"],
  ["every day at 9 and 5 digest", "0 9,17 * * * | digest"],
  ["every day at 9 in the evening call", "0 21 * * * | call"],
  ["every day check the 3pm slot", "0 9 * * * | check the 3pm slot"],
  ["every day yesterday's digest", "0 9 * * * | yesterday's digest"],
  ["Monday report every Friday", "0 9 * * 5 | Monday report"],
  ["Mon-Fri at 9 digest", "0 9 * * 1-5 | digest"],
  ["Mon, Wed, Fri at 9 digest", "0 9 * * 1,3,5 | digest"],
  ["every Fri-Mon at 9 digest", "0 9 * * 0-1,5-6 | digest"],
  ["weekly Friday 4pm digest", "0 16 * * 5 | digest"],
  ["every other Friday at 4pm review", "03-06 16:00 +20160 | review"],
  ["every 2 weeks starting Monday at 10am plan", "03-09 10:00 +20160 | plan"],
  ["every 2 weeks digest last 14 days", "03-05 09:00 +20160 | digest last 14 days"],
  ["first Monday of every month at 10am review", "0 10 * * 1#1 | review"],
  ["last Friday of the month at 4pm review", "0 16 * * 5L | review"],
  ["on the 1st and 15th of every month pay", "0 9 1,15 * * | pay"],
  ["every month on the 31st pay", "0 9 L * * | pay"],
  ["every quarter review", "0 9 1 1,4,7,10 * | review"],
  ["every year on March 15 cake", "0 9 15 3 * | cake"],
  ["every half hour stretch", "03-04 15:30 +30 | stretch"],
  ["every two hours stretch", "03-04 17:00 +120 | stretch"],
  ["every 1.5 hours stretch", "03-04 16:30 +90 | stretch"],
  ["每天早上 digest", "0 9 * * * | digest"],
  ["每早8点 digest", "0 8 * * * | digest"],
  ["每天早上九点和下午五点 digest", "0 9,17 * * * | digest"],
  ["每周5下午5点 digest", "0 17 * * 5 | digest"],
  ["每周五晚上12点 发布", "59 23 * * 5 | 发布"],
  ["周一到周五 9点 站会", "0 9 * * 1-5 | 站会"],
  ["每週五下午五點 找周先生開會", "0 17 * * 5 | 找周先生開會"],
  ["每月第一个周一 开会", "0 9 * * 1#1 | 开会"],
  ["每年3月15日 生日", "0 9 15 3 * | 生日"],
  ["每隔一天 浇花", "03-05 09:00 +2880 | 浇花"],
  ["每半小时 喝水", "03-04 15:30 +30 | 喝水"],

  ["every 30 seconds ping", "partly"],
  ["every 3 months review", "partly"],
  ["every second Tuesday review", "partly"],
  ["twice a day ping", "partly"],
  ["every hour from 9 to 5 ping", "partly"],
  ["every 2 hours on weekdays ping", "partly"],
  ["every day except Sunday at 9 ping", "partly"],
  ["every day at 9 until Friday ping", "partly"],
  ["every day for 5 days take a pill", "partly"],
  ["every day at 9:30 and 17:00 digest", "partly"],
  ["at 3pm CST call", "partly"],
  ["0 0 9 * * ? digest", "badCron"],
  ["* * * * * * digest", "badCron"],
  ["61 9 * * * digest", "badCron"],
  ["0 9 30 2 * digest", "badCron"],
  ["today at 2pm lunch", "past"],
  ["soonish, call Olga", "noTime"],
])("reads %s", async (text, meant) => {
  expect(await read(text)).toBe(meant);
});

it("repeats by the clocks of a zone that is named", async () => {
  expect(await readWhen("every day at 3pm ET digest", NOW, ZONE)).toEqual({
    timings: [{ cron: "0 15 * * *", zone: "America/New_York", nextAt: Date.parse("2026-03-04T20:00Z") }],
    rest: "digest",
  });
});
