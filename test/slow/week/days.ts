import { expect } from "vitest";
import type { twoOffices } from "./offices.ts";

type Week = Awaited<ReturnType<typeof twoOffices>>;

const says = (post, words) => expect(post?.text).toMatch(words);

export async function shanghaiMovesIn({ say, press, addBot, lastIn, team, wei, hao, min, sam, product, hiring }: Week) {
  says(await say(wei, wei, "/start"), "还没有所有者");
  says(await say(wei, wei, `/pair ${team.bot.pairingCode}`), "你现在是我的所有者");
  says(await say(wei, wei, "帮助"), "有问题尽管问");

  const whatKind = await addBot(wei, product);
  expect((await press(hao, whatKind, "开放")).buttons).toHaveLength(3);
  says(await press(wei, whatKind, "开放"), "设为开放群");
  await press(wei, whatKind, "开放");
  says(await press(wei, await addBot(wei, hiring), "私密"), "设为私密群");

  await say(hao, product, "计费还没好，发布不能早于 3 月 17 日");
  await say(min, product, "那我周三之前写完新闻稿");
  await say(min, hiring, "候选人王磊的期望薪资是 42000");
  says(await say(hao, product, "/remember 我们决定 3 月 17 日发布"), "已记为决定");
  await say(hao, hao, "/remember 我在考虑跳槽");

  says(await say(sam, sam, "hi, can you write my essay?"), "I only work for my team");
  says(await press(wei, lastIn(wei), "拒绝"), "已拒绝 Sam");
  expect(await say(sam, sam, "hello??")).toBeUndefined();
}

export async function reykjavikJoins({ say, press, addBot, until, lastIn, wei, ira, max, lin, launch }: Week) {
  await until(launch, "Mon 09");
  says(await say(ira, ira, "hello"), "I have asked my owners");
  await press(wei, lastIn(wei), "批准");
  expect(await say(ira, launch, "@bot hello?")).toBeUndefined();
  says(lastIn(ira), "not enabled");
  says(await say(wei, wei, "/admin promote Ira"), "管理员");
  await press(ira, await addBot(ira, launch), "Open");

  await say(max, launch, "/help");
  await say(max, launch, "The Acme contract renews in April");
  await say(lin, launch, "Morning all");
  const [code] = /link \S+/.exec((await say(wei, wei, "/link")).text);
  says(await press(lin, await say(lin, lin, code), "That is me"), "now linked to 林薇");

  says(
    await say(max, launch, "@bot when do we launch?"),
    /^On 17 March\. \[1].*陈浩.*产品组\n↳ We launch on 17 March/s,
  );
  says(await say(max, launch, "/why"), /I was mentioned.*我们决定 3 月 17 日发布/s);
  says(await say(max, launch, "@bot what salary does Wang Lei want?"), "I know nothing");

  const tooEarly = await say(ira, launch, "/schedule weekdays at 9 digest of all");
  says(tooEarly, "Your own time zone is UTC");
  await press(ira, tooEarly, "Delete");
  await say(ira, launch, "/settings timezone UTC");
  says(await say(ira, launch, "/schedule weekdays at 9 digest of all"), /Next: Tue \S+ 09:00.*\(UTC\)$/);

  const whichTime = await say(max, max, "remind me tomorrow at 3 to call Acme");
  says(await press(max, whichTime, whichTime.buttons[1]), /call Acme\nWhen: Tue \S+ 15:00/);

  await until(launch, "Mon 11");
  await say(lin, launch, "Who owns the pricing page?");
}

export async function tuesdayInShanghai({ say, press, until, lastIn, wei, hao, min, product }: Week) {
  await until(product, "Tue 09");
  says(await say(hao, product, "@bot Acme 合同什么时候续签？"), /^四月续签.*Max.*Launch\n↳ Acme 合同四月续签/s);
  await say(min, product, "我明天交新闻稿");
  says(await say(hao, product, "/why"), "不是对我说的");

  const decisions = await say(hao, product, "/decisions");
  expect((await press(min, decisions, "更正 1")).text).toBe(decisions.text);
  await press(hao, decisions, "更正 1");
  says(await say(hao, product, "我们决定 3 月 24 日发布"), "它取代了：“我们决定 3 月 17 日发布”");

  const table = await say(hao, product, "@bot 圆桌 用 Postgres 还是 SQLite？");
  says(table, /建议：SQLite.*异议（质疑者）/s);
  expect((await press(min, table, "采纳")).buttons).toContain("采纳");
  says(await press(hao, table, "采纳"), "陈浩 采纳了 SQLite");
  await press(hao, table, "采纳");

  await say(wei, product, "/standup");
  await press(hao, await say(hao, hao, "修好了登录，接下来做计费"), "发布");
  await press(min, await say(min, min, "昨晚失眠，什么也没做"), "跳过");
  await until(product, "Tue 12");
  says(lastIn(product), /^站会\s+陈浩\s+修好了登录，接下来做计费\s+林薇、赵敏 没有更新/);
}

export async function tuesdayInReykjavik(week: Week) {
  const { say, press, react, until, lastIn, order, ira, max, lin, launch } = week;
  await until(launch, "Tue 09");
  says(lastIn(launch), /Digest of Launch, 产品组.*Who owns the pricing page/s);
  const moved = await say(ira, launch, "@bot is it still 17 March?");
  says(moved, /24 March.*陈浩/s);
  await react(max, moved, "👎");
  says(await say(max, launch, "/wrong too curt"), "Noted");

  await say(max, launch, "@bot please note that the venue is the boathouse");
  says(await say(ira, launch, "/note venue"), "the boathouse");

  const chairs = await say(max, launch, "@bot get us forty chairs");
  for (const person of [lin, max, max]) await press(person, chairs, "Approve");
  expect(order.runs).toEqual([{ what: "forty chairs" }]);

  const plan = await say(max, launch, "/sprint a launch note for customers");
  for (const person of [lin, max]) await press(person, plan, "Approve");
  expect(lastIn(launch).file).toEqual({ name: "note.md", text: "We launch on 24 March." });

  says(await say(max, max, "/usage"), /^(?!.*assignment).*• sprint: /s);
  says(await say(ira, launch, "/about Max"), /^(?!.*\/sprint).*The Acme contract/s);

  await until(max, "Tue 15");
  await press(max, lastIn(max), "Snooze");
  await until(max, "Tue 16");
  await press(max, lastIn(max), "Done");
}

export async function wednesday({ say, press, until, lastIn, order, wei, hao, min, product, hiring }: Week) {
  await until(product, "Wed 10");
  const inbox = await say(min, min, "/inbox");
  says(inbox, /^你的收件箱.*交新闻稿/s);
  says(await press(min, inbox, "完成 1"), "没有等你处理的事项");
  says(await say(wei, wei, "/catchup"), /发布要等计费完成.*四月续签 Acme/s);

  await say(hao, product, "@bot 订四十把椅子");
  says(await say(hao, product, "/reject 太贵了"), "椅子先不订");
  says(await say(min, min, "帮我订一块白板"), "可以为 赵敏 执行这个操作吗");
  says(await say(hao, hao, "周五上午十点提醒我交周报"), /^提醒：交周报\n时间：周五 \S+ 10:00/);

  await say(wei, wei, "/budget 陈浩 5k");
  const refusal = await say(hao, hao, "今天有什么安排？");
  says(refusal, /预算.*如需更多额度，请联系林薇/s);
  says(await say(hao, hao, "/search 发布"), "3 月 24 日");
  says(await press(wei, lastIn(wei), "今天提高上限"), "已追加");
  says(await press(hao, refusal, "重试"), "今天没有安排");
  await say(wei, wei, "/budget 陈浩 default");

  says(await press(min, await say(min, hiring, "/forget 期望薪资"), "忘掉 1"), "已忘掉");
  expect(order.runs).toHaveLength(1);
}

const BARE = `remind schedule schedules search about remember correct drop note me log stop wake always memory share forget
  retention personas skill lessons answer revise reject edit usage budget settings link sprint ask goal loop postmortem`;
const SLIPS = [
  "/serach launch",
  "/xyz",
  "/remind 1999-01-01 x",
  "/drop #zzzzz",
  "/settings timezone Mars",
  "/budget day lots",
];

/** Every slip is answered by code, so it costs nothing. */
export async function thursdayOfSlips({ say, until, model, wei, max, product }: Week) {
  await until(product, "Thu 17");
  const calls = model.requests.length;
  for (const person of [wei, max])
    for (const line of [...BARE.split(/\s+/).map((name) => `/${name}`), ...SLIPS, "/admin", "/help all"])
      expect(await say(person, person, line), line).toBeDefined();
  expect(model.requests).toHaveLength(calls);
}

export async function theRestOfTheWeek({ say, until, lastIn, wei, hao, product }: Week) {
  await until(product, "Fri 10");
  says(lastIn(hao), "⏰ 交周报");
  await say(wei, wei, "/health");
  await until(product, "Mon 08");
}
