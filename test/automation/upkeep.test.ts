import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { DAY, HOUR } from "../../src/core/clock.ts";
import { acquaintedTeam, finding } from "../support/memory.ts";
import { asking } from "../support/table.ts";

async function hours(team, count) {
  for (let hour = 0; hour < count; hour++) await team.pass(HOUR);
}

it("makes no model call and says nothing in an idle week, and keeps seven backups", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/remember the office plant is a ficus");
  await team.inGroup(team.max, "/schedule weekdays at 9 digest");
  await team.inGroup(team.max, "@bot we are off for a week. Any last words?");
  for (let day = 0; day < 4; day++) await team.pass(DAY);
  const [requests, posts] = [team.model.requests.length, team.platform.posts(team.group).length];
  for (let part = 0; part < 28; part++) await team.pass(6 * HOUR);
  expect([team.model.requests.length, team.platform.posts(team.group).length]).toEqual([requests, posts]);
  expect(readdirSync(join(team.home, "backups"))).toHaveLength(7);
  expect(
    team.query("select distinct name from runs where name in ('digest', 'audit', 'retain') and status = 'done'"),
  ).toHaveLength(3);
});

it("distils each chat at night, merges what open groups share, and drops what its critic rejects", async () => {
  const team = await acquaintedTeam();
  const sales = await team.newGroup("Sales", [team.ira, team.lin], "open");
  await team.say(team.max, team.group, "We chose Postgres for billing");
  await team.say(team.max, team.group, "Imagine we moved the office to Mars");
  await team.say(team.lin, sales, "We chose Postgres for billing");
  finding(team.model, { quote: "We chose Postgres for billing" }, { quote: "we moved the office to Mars" });
  team.model.on(asking("criticism"), { json: { unsupported: [2] } });
  await team.pass(2 * DAY);
  expect(team.query("select text from facts")).toEqual([{ text: "We chose Postgres for billing" }]);
  expect(team.model.requests.filter(asking("facts"))).toHaveLength(2);
  expect(team.model.requests.find(asking("criticism")).last).toContain("Max: Imagine we moved");
});

it("gives a person one message a day, in their daytime, and nudges for a next step once", async () => {
  const team = await acquaintedTeam();
  await team.inPrivate(team.lin, "/me timezone Asia/Shanghai");
  const due = new Date(team.clock.now()).toISOString().slice(0, 10);
  const nextSteps = ["Book the venue", "Order the cake"].map((text) => ({ text, owner: "Lin", due }));
  team.model.on(asking("session_log"), { json: { summary: "", decisions: [], openQuestions: [], nextSteps } });
  await team.inGroup(team.max, "@bot who does what?");
  await team.inGroup(team.max, "/new");
  const told = [];
  for (let hour = 0; hour < 50; hour++) {
    const posts = await team.postsAfter(team.lin, () => hours(team, 1));
    told.push(...posts.map(({ text }) => ({ text, hour: (new Date(team.clock.now()).getUTCHours() + 8) % 24 })));
  }
  expect(told).toEqual([
    {
      text: expect.stringMatching(new RegExp(`Due ${due}: Book the venue.*Order the cake`, "s")),
      hour: expect.toSatisfy((hour) => hour >= 9 && hour < 18),
    },
  ]);
  expect(await team.inPrivate(team.lin, "/inbox")).toMatch(/^Your inbox(?!.*Notices).*Book the venue/s);
});
