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

  ["* * * * * * digest", "badCron"],
  ["61 9 * * * digest", "badCron"],
  ["0 9 30 2 * digest", "badCron"],
  ["today at 2pm lunch", "past"],
  ["soonish, call Olga", "noTime"],
])("reads %s", async (text, meant) => {
  expect(await read(text)).toBe(meant);
});
