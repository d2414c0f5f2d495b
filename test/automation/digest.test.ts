import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HOUR } from "../../src/core/clock.ts";
import { stamp } from "../../src/core/time.ts";
import { storePast } from "../../src/memory/import/store.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { readWanted } from "../../src/workflows/digest/request.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { asking } from "../support/table.ts";
import { PLATFORMS } from "../support/team.ts";

const INVENTED = { line: 99_999, kind: "decision", who: null, on: null, text: "Invented" };

/** Makes a point of each line that holds a cue, and beside those one of a line that does not exist. */
function digesting(model) {
  const cues = {
    decided: ["decision"],
    "?": ["question"],
    "I will": ["step", "Max"],
    waiting: ["waiting", "Ira", "Lin"],
  };
  model.on(asking("digest"), ({ last }) => {
    const points = last.split("\n").flatMap((text, index) => {
      const [, [kind, who = null, on = null] = []] = Object.entries(cues).find(([cue]) => text.includes(cue)) ?? [];
      return kind ? { line: index + 1, kind, who, on, text: text.replace(/^.*?[a-z]: /, "") } : [];
    });
    return { json: { points: points.length > 0 ? [...points, INVENTED] : [] } };
  });
}

describe.each(Object.entries(PLATFORMS))("a digest on %s", (_, platform) => {
  it("lists decisions, questions, steps and who waits on whom, each linked to its message", async () => {
    const team = await acquaintedTeam(platform);
    digesting(team.model);
    expect(await team.inGroup(team.ira, "/digest")).toContain("Nothing has been said");
    expect(team.model.requests).toEqual([]);
    for (const text of ["we decided on March", "who pays?", "I will book it", "still waiting for the quote"])
      await team.send(team.max, team.group, text);
    const [post] = await team.say(team.ira, team.group, "/digest");
    expect(post.text).toMatch(
      /Decisions\n+• we decided on March \(.*Open questions\n+• who pays.*• Max: I will book it.*• Ira → Lin: still waiting/s,
    );
    expect([post.links.length, post.text.includes("Invented")]).toEqual([4, false]);
  });
});

it("catches a person up on their own groups since they last asked, with what concerns them first", async () => {
  const team = await acquaintedTeam();
  digesting(team.model);
  const board = await team.newGroup("Board", [team.ira, team.max], "private");
  await team.say(team.max, board, "we decided on layoffs");
  await team.say(team.max, team.group, "we decided on March");
  await team.say(team.ira, team.group, "still waiting for the quote");
  const text = await team.inPrivate(team.lin, "/catchup");
  expect(text).toMatch(/For you\n+• Ira → Lin.*Decisions\n+• we decided on March/s);
  expect(team.model.requests.map(({ prompt }) => prompt).join()).not.toContain("layoffs");
  expect(await team.inPrivate(team.lin, "/catchup")).toContain("Nothing has been said");
});

it("brings one office the other's day in its own language, once its owner has approved it", async () => {
  const team = await acquaintedTeam();
  digesting(team.model);
  const shanghai = await team.newGroup("Shanghai", [team.ira, team.lin], "open");
  await team.newGroup("Board", [team.ira], "private");
  await team.inPrivate(team.lin, "/help");
  await team.say(team.lin, shanghai, "/settings language zh");
  expect(await team.ask(team.ira, shanghai, "/digest of Board")).toContain("没有叫“Board”的");
  await team.say(team.lin, shanghai, "/schedule every 2 hours digest of Launch with preview");
  await team.say(team.max, team.group, "we decided on March");
  expect(await team.postsAfter(shanghai, () => team.pass(2 * HOUR))).toEqual([]);
  expect(team.model.requests.find(asking("digest")).prompt).toContain("in Chinese");
  const [post] = await team.postsAfter(shanghai, () =>
    team.click(team.lin, team.platform.posts(team.lin).at(-1), "Approve"),
  );
  expect(post.text).toMatch(/^Launch 的摘要.*决定.*March/s);
  await team.pass(2 * HOUR);
  expect(team.model.requests.filter(asking("digest"))).toHaveLength(1);
});

it("keeps a preview in the inbox of an owner with no private chat, and tells the group so once", async () => {
  const team = await acquaintedTeam();
  const { max, lin, group } = team;
  digesting(team.model);
  await team.say(lin, group, "/schedule every 2 hours digest with preview");
  const twoHours = async () => {
    await team.say(max, group, "we decided on March");
    return (await team.postsAfter(group, () => team.pass(2 * HOUR))).map(({ text }) => text);
  };
  expect(await twoHours()).toEqual([expect.stringMatching(/^Lin, a digest waits.*\/inbox/)]);
  expect(await twoHours()).toEqual([]);

  const cards = (await team.say(lin, lin, "/inbox")).filter(({ buttons }) => buttons.includes("Approve"));
  expect(cards).toHaveLength(2);
  const [post] = await team.postsAfter(group, () => team.click(lin, cards[0], "Approve"));
  expect(post.text).toMatch(/^Digest.*March/s);
});

it("says that the model failed, and not that nothing happened, when no point has a message behind it", async () => {
  const team = await acquaintedTeam();
  team.model.on(asking("digest"), { json: { points: [INVENTED] } });
  await team.say(team.max, team.group, "we decided on March");
  const posts = await team.say(team.ira, team.group, "/digest");
  expect(posts).toMatchObject([{ text: expect.stringContaining("unusable"), buttons: ["Retry"] }]);
});

it("drops the number and time of a line that the model has copied whole", async () => {
  const team = await acquaintedTeam();
  team.model.on(asking("digest"), ({ last }) => ({
    json: { points: [{ line: 1, kind: "decision", who: null, on: null, text: last.replace("2. ", "2.") }] },
  }));
  await team.say(team.max, team.group, "we decided on March");
  await team.say(team.lin, team.group, "from 2027-03-01 09:00 sharp: no later");
  expect(await team.inGroup(team.ira, "/digest")).toContain(
    "• Max: we decided on March Lin: from 2027-03-01 09:00 sharp",
  );
});

it.each([
  ["500k", /March.*April/s],
  ["150k", /^(?!.*March).*April.*\d+ of the 10000 messages went unread/s],
])("sums up ten thousand messages in parts, within a run's budget of %s", async (limit, expected) => {
  const team = await acquaintedTeam();
  digesting(team.model);
  await team.inPrivate(team.ira, `/budget run ${limit}`);
  const { db, close } = openSqlite(join(team.home, "samovar.db"), { hurried: true });
  const now = team.clock.now();
  const past = Array.from({ length: 10_000 }, (_, index) => ({
    ...{
      chat: { id: team.group.id, type: "group" },
      author: { id: team.max.id, name: "Max", is: "person" },
      post: `at:${index}`,
      time: now - 10_000_000 + index * 900,
    },
    text: { 5: "we decided on March", 9990: "we decided on April" }[index] ?? `build ${index} of the service finished`,
  }));
  await db.atomically((tx) => storePast(tx, past, { now, redact: (text) => text }));
  await close();
  expect(await team.inGroup(team.ira, "/digest")).toMatch(expected);
  expect(Math.max(...team.model.requests.map(({ bytes }) => bytes))).toBeLessThan(45_000);
});

// A Wednesday, at three in the afternoon there.
it.each([
  ["today", "03-04 00:00"],
  ["of yesterday", "03-03 00:00"],
  ["since Monday", "03-02 00:00"],
  ["since 9am", "03-04 09:00"],
  ["since 2026-02-20 of Sales", "02-20 00:00", "Sales"],
  ["this week", "03-02 00:00"],
  ["last week", "02-25 15:00"],
  ["last month", "02-02 15:00"],
  ["of Sales for the last two days", "03-02 15:00", "Sales"],
  ["of Demo Day", undefined, "Demo Day"],
  ["最近三天 销售", "03-01 15:00", "销售"],
  ["周一以来 销售", "03-02 00:00", "销售"],
  ["since Friday", "02-27 00:00"],
  ["Marketing 12h", "03-04 03:00", "Marketing"],
  ["上海", undefined, "上海"],
  ["天津", undefined, "天津"],
  ["本周", "03-02 00:00"],
  ["昨天的", "03-03 00:00"],
])("reads the request for a digest %s", async (input, from, of = "") => {
  const { since, chats } = await readWanted(input, Date.parse("2026-03-04T07:00Z"), "Asia/Shanghai");
  expect([since && stamp(since, "Asia/Shanghai").slice(5), chats]).toEqual([from, of]);
});

it("finds a group whose title holds an 'and'", async () => {
  const team = await acquaintedTeam();
  digesting(team.model);
  await team.say(team.ira, await team.newGroup("Tax and Legal", [team.ira], "open"), "we decided on March");
  expect(await team.inGroup(team.max, "/digest of Tax and Legal")).toContain("March");
  expect(await team.inGroup(team.max, "/digest of Tax and Legal, Launch")).toContain("March");
});

it("covers the whole first week in a weekly digest", async () => {
  const team = await acquaintedTeam();
  digesting(team.model);
  await team.inGroup(team.max, "/schedule every 168 hours digest");
  await team.say(team.max, team.group, "we decided on March");
  expect(await team.postsAfter(team.group, () => team.pass(168 * HOUR))).toMatchObject([
    { text: expect.stringContaining("March") },
  ]);
});

it("loses nothing from a catch-up to one that covered a single group or a short time", async () => {
  const team = await acquaintedTeam();
  digesting(team.model);
  await team.newGroup("Sales", [team.ira, team.lin], "open");
  await team.say(team.max, team.group, "we decided on March");
  await team.pass(2 * HOUR);
  await team.inPrivate(team.lin, "/catchup of Sales");
  await team.inPrivate(team.lin, "/catchup last hour");
  expect(await team.inPrivate(team.lin, "/catchup")).toContain("March");
});

it("tells nothing more of a group in a scheduled digest once it may not be heard", async () => {
  const team = await acquaintedTeam();
  digesting(team.model);
  const sales = await team.newGroup("Sales", [team.ira], "open");
  await team.inGroup(team.max, "/schedule hourly digest of Sales");
  await team.say(team.ira, sales, "/admin kind private");
  await team.say(team.ira, sales, "we decided on layoffs");
  expect(await team.postsAfter(team.group, () => team.pass(HOUR))).toMatchObject([
    { text: expect.stringContaining("no group called “Sales”") },
  ]);
  expect(team.model.requests).toEqual([]);
});
