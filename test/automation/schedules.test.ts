import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/core/clock.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { PLATFORMS } from "../support/team.ts";

const after = (team, room, ms) => team.postsAfter(room, () => team.pass(ms));

describe.each(Object.entries(PLATFORMS))("a reminder on %s", (_, platform) => {
  it("is confirmed, delivered once, snoozed and done, with no model call", async () => {
    const team = await acquaintedTeam(platform);
    expect(await team.inGroup(team.max, "/remind me in 20 minutes to call *Olga*")).toMatch(
      /^Reminder: call \*Olga\*\nWhen: \w{3} [\d-]+ [\d:]+ \(UTC\)$/,
    );
    expect(await after(team, team.group, 19 * MINUTE)).toEqual([]);
    const [post, ...others] = await after(team, team.group, MINUTE);
    expect([post.text, post.buttons, others]).toEqual(["⏰ Max: call *Olga*", ["Done", "Snooze", "Tomorrow"], []]);
    expect((await team.click(team.lin, post, "Done")).buttons).toHaveLength(3);
    await team.click(team.max, post, "Snooze");
    const [again] = await after(team, team.group, HOUR);
    expect((await team.click(team.max, again, "Done")).text).toContain("✓ Done");
    expect(team.model.requests).toEqual([]);
  });
});

it("is ticked by the clock alone", async () => {
  const team = await acquaintedTeam(undefined, { extras: { ticking: true } });
  await team.inPrivate(team.ira, "/remind in 1 second breathe");
  await team.seen(team.ira, ({ text }) => text === "⏰ breathe");
});

it("asks which time is meant, and reminds a colleague in their own time zone", async () => {
  const team = await acquaintedTeam();
  await team.inPrivate(team.lin, "/me timezone Asia/Shanghai");
  const [card] = await team.say(team.max, team.group, "/remind Lin every day at 5 water the plants");
  expect(card.buttons).toEqual(["05:00", "17:00"]);
  expect((await team.click(team.max, card, "17:00")).text).toMatch(
    /for Lin: water the plants · At 17:00.*\nNext: (\w{3} [\d-]+ 17:00,? ){3}\(Asia\/Shanghai\)/,
  );
  const [{ next_at: due }] = team.query("select next_at from schedules where recipient is not null");
  expect(new Date(due).getUTCHours()).toBe(9);
  await team.stop();
  await team.start();
  expect((await after(team, team.lin, due - team.clock.now())).map(({ text }) => text)).toEqual([
    "⏰ water the plants (from Max)",
  ]);
});

it("catches a recurring job up once after downtime, and says that it is late (report 23)", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/schedule every day at 9 tell us a proverb");
  await team.stop();
  team.clock.jump(3 * DAY);
  await team.start();
  expect((await after(team, team.group, 0)).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Late: this was due at [\d-]+ 09:00\.\n\nOK\.$/),
  ]);
  expect(team.query("select covers from occurrences where schedule not like 'upkeep%'")).toEqual([{ covers: 3 }]);
});

it("lets a schedule's creator pause, run and delete it", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/schedule every 2 hours tell us a proverb");
  let [list] = await team.say(team.lin, team.group, "/schedules");
  expect((await team.click(team.lin, list, "Pause 1")).buttons).toEqual(["Pause 1", "Run now 1", "Delete 1"]);
  list = await team.click(team.max, list, "Pause 1");
  expect(await after(team, team.group, 5 * HOUR)).toEqual([]);
  expect(await team.postsAfter(team.group, () => team.click(team.max, list, "Run now 1"))).toHaveLength(1);
  list = await team.click(team.max, list, "Resume 1");
  expect([(await after(team, team.group, 0)).length, (await after(team, team.group, HOUR)).length]).toEqual([0, 1]);
  expect((await team.click(team.max, list, "Delete 1")).text).toContain("Nothing is scheduled");
});

it("pauses a job after three failures in a row, and tells its owner", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/schedule hourly tell us a proverb");
  const hours = async (count) => {
    for (let hour = 0; hour < count; hour++) await team.pass(HOUR);
  };
  team.model.on("proverb", { status: 400 }, { times: 2 });
  await hours(3);
  team.model.on("proverb", { status: 400 });
  await hours(2);
  expect(team.platform.posts(team.max)).toEqual([]);
  await hours(3);
  expect(team.platform.posts(team.max).map(({ text }) => text)).toEqual([
    expect.stringContaining("failed three times in a row"),
  ]);
  expect(team.model.requests.filter(({ last }) => last.includes("proverb"))).toHaveLength(6);
});

it("says so when a job that runs only once fails, and can try it again", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/schedule in 1 hour tell us a proverb");
  team.model.on("proverb", { status: 400 }, { times: 1 });
  await team.pass(HOUR);
  const failure = team.platform.posts(team.group).at(-1);
  expect(failure.text).toContain("will not run again by itself");
  await team.click(team.max, failure, "Retry");
  expect(team.platform.posts(team.group).at(-1).text).toBe("OK.");
});

it("runs a job with the rights that its creator has now", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/schedule hourly tell us a proverb");
  await team.platform.leave(team.max, team.group, { quietly: true });
  expect(await after(team, team.group, HOUR)).toEqual([]);
  expect(team.model.requests).toEqual([]);
});

it.each([
  ["/schedule daily post the digest", "digest", ""],
  ["/schedule daily catch me up", "catchup", ""],
  ["/schedule 每天九点 摘要：销售", "digest", "销售"],
  ["/schedule daily remind me to stretch", "reminder", "stretch"],
  ["/schedule daily overview of the news", "do", "overview of the news"],
  ["/schedule daily learn a new word", "do", "learn a new word"],
  ["/schedule daily send audit tips", "do", "send audit tips"],
  ["/remind 明天提醒我下午三点开会", "reminder", "开会"],
  ["/remind 我们明天开会", "reminder", "开会"],
  ["/remind US visa tomorrow", "reminder", "US visa"],
])("takes what to do from %s", async (line, skill, args) => {
  const team = await acquaintedTeam();
  await team.inPrivate(team.max, line);
  expect(team.query("select skill, args from schedules where scope <> ''")).toEqual([{ skill, args }]);
});

it("sends a group's reminder in private only to someone who is still in it", async () => {
  const team = await acquaintedTeam();
  const board = await team.newGroup("Board", [team.ira, team.lin], "private");
  await team.say(team.lin, board, "morning");
  await team.inPrivate(team.lin, "/help");
  await team.ask(team.ira, board, "/remind Lin every 2 hours sign the merger");
  expect(await after(team, team.lin, 2 * HOUR)).toHaveLength(1);
  await team.platform.leave(team.lin, board, { quietly: true });
  expect(await after(team, team.lin, 2 * HOUR)).toEqual([]);
  expect(team.platform.posts(board).at(-1).text).toBe("⏰ Lin: sign the merger (from Ira)");
});

it("warns that a colleague who has never written to the bot may be out of its reach", async () => {
  const team = await acquaintedTeam();
  expect(await team.inPrivate(team.max, "/remind Lin in 1 hour call me")).toContain("Lin has not written to me");
  await team.inPrivate(team.lin, "/help");
  expect(await team.inPrivate(team.max, "/remind Lin in 1 hour call me")).not.toContain("has not written");
});

it("snoozes to the same time tomorrow when the clocks change overnight", async () => {
  const team = await acquaintedTeam(undefined, { env: { SAMOVAR_TIMEZONE: "America/New_York" } });
  team.clock.jump(Date.parse("2037-03-07T14:00Z") - team.clock.now());
  const [post] = await team.say(team.max, team.group, "/reminder stretch");
  expect((await team.click(team.max, post, "Tomorrow")).text).toContain("until 2037-03-08 09:00");
});

it("manages a schedule by its number in the list, and says why it cannot", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/remind in 1 hour stretch");
  expect(await team.inGroup(team.max, "/schedules delete 2")).toContain("no such schedule");
  expect(await team.inGroup(team.lin, "/schedules delete 1")).toContain("Only");
  expect(await team.inGroup(team.max, "/schedules pause 1")).toContain("(paused)");
  expect(await team.inGroup(team.max, "/schedules delete 1")).toContain("Nothing is scheduled");
});

it.each(Object.entries(PLATFORMS))("numbers schedules on from one page to the next on %s", async (_, platform) => {
  const team = await acquaintedTeam(platform);
  for (let task = 1; task <= 11; task++) {
    await team.pass(MINUTE);
    await team.inGroup(team.max, `/remind in 1 hour task ${task}`);
  }
  expect(await team.say(team.max, team.group, "/schedules 2")).toMatchObject([
    { text: expect.stringContaining("11. Reminder: task 11"), buttons: ["Pause 11", "Run now 11", "Delete 11"] },
  ]);
});

it.each([
  ["Remind me in 20 minutes to call Olga", "Reminder: call Olga"],
  ["please remind me on Friday at 3pm to send the deck", "Reminder: send the deck"],
  ["明天下午三点提醒我发方案", "Reminder: 发方案"],
  ["20分钟后提醒我开会", "Reminder: 开会"],
  ["remind me on what we agreed", "OK."],
  ["remind me in 2025 who won?", "OK."],
  ["remind me in 1.5h to call Olga", "Reminder: call Olga"],
  ["remind me in 2 sentences what we decided", "OK."],
  ["remind me Monday’s decision on pricing", "OK."],
  ["remind me on Friday what did we decide", "OK."],
  ["今天提醒我一下上次定了什么", "OK."],
  ["周五提醒我们的客户付款", "OK."],
  ["明天的会，提醒我上次定了什么", "OK."],
])("reads “%s” by code only if it plainly asks for a reminder", async (said, answer) => {
  const team = await acquaintedTeam();
  expect((await team.inGroup(team.max, `@bot ${said}`)).split("\n")[0]).toBe(answer);
  expect(team.model.requests).toHaveLength(answer === "OK." ? 1 : 0);
});

it("points out that a job keeps another time than its creator, until the group has chosen a zone", async () => {
  const team = await acquaintedTeam();
  const set = (person) => team.inGroup(person, "/schedule weekdays at 9 digest");
  await team.inPrivate(team.max, "/me timezone Tokyo");
  expect(await set(team.max)).toContain("/settings timezone Asia/Tokyo");
  expect(await set(team.lin)).not.toContain("/settings");
  await team.inGroup(team.max, "/settings timezone UTC");
  expect(await set(team.max)).not.toContain("/settings");
});

it("hints at a colleague's reminder in a form that never becomes one's own", async () => {
  const team = await acquaintedTeam();
  const [hint] = /\/remind \S+ Friday.*/.exec(await team.inGroup(team.max, "/remind"));
  expect(await team.inGroup(team.max, hint.replace("Lin", "Noor"))).toContain("I have not seen @Noor");
});
