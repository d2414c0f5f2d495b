import { expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { crew, NOTE, write } from "../support/crew.ts";
import { acquaintedTeam, bytesOf } from "../support/memory.ts";
import { call, script } from "../support/scripts.ts";

const keeping = (days) => acquaintedTeam(undefined, { env: { SAMOVAR_TRACE_DAYS: String(days) } });
const traced = (team) => team.query("select count(*) as n from steps join runs on id = run where chat != ''")[0].n;

/** In two goes, since a session's run ends only once the talk has been quiet. */
async function days(team, count) {
  await team.pass(DAY / 24);
  await team.pass(count * DAY);
}

it("deletes traces in time, and keeps spending, /why and forgetting", async () => {
  const team = await keeping(10);
  const { max, lin, group } = team;
  const said = await team.send(max, group, "the vault word is quokka");
  await team.inGroup(lin, "/search vault");
  const [answer] = await team.say(lin, group, "@bot what is the vault word?");
  const why = await team.inGroup(lin, "/why", { replyTo: answer });
  // Only its trace says that this approval, which lapses, drew on the message.
  script(team.model, "pass it on", call("post", { chat: group.id, text: "It is quokka" }));
  await team.say(team.ira, team.ira, "find the vault word and pass it on");
  await days(team, 4);
  await days(team, 5);
  expect(traced(team)).toBeGreaterThan(0);
  const spent = team.query("select * from model_calls");

  await days(team, 6);
  expect(traced(team)).toBe(0);
  expect(team.query("select * from model_calls")).toEqual(spent);
  expect(await team.inGroup(lin, "/why", { replyTo: answer })).toBe(why);
  await team.say(max, group, "/forget", { replyTo: said });
  expect(bytesOf(team.home).match(/.{0,80}quokka/)).toBeNull();
});

it("keeps the whole trace of work that still waits", async () => {
  const team = await keeping(1);
  script(team.model, "announce", call("post", { chat: team.group.id, text: "Cake at four" }));
  const card = (await team.say(team.ira, team.ira, "announce the cake")).at(-1);
  await days(team, 2);
  expect(team.query("select status from runs where name = 'turn'")).toEqual([{ status: "done" }]);
  await team.click(team.ira, card, "Approve");
  expect(team.platform.posts(team.group).at(-1).text).toContain("Cake at four");
});

it("retries a failed run for as long as it has the trace, and then says so", async () => {
  const team = await keeping(10);
  team.model.on("hello", { status: 400 }, { times: 2 });
  const [[first], [second]] = [
    await team.say(team.ira, team.ira, "hello"),
    await team.say(team.max, team.max, "hello"),
  ];
  await days(team, 9);
  expect((await team.click(team.ira, first, "Retry")).text).toBe("OK.");
  await days(team, 2);
  await team.click(team.max, second, "Retry");
  expect(team.platform.notices(team.max)).toEqual([expect.stringContaining("Please ask again")]);
});

it("revises a sprint whose trace is gone", async () => {
  const team = await keeping(1);
  const work = { ...NOTE.work, April: [write("note.md", "We launch in April.")] };
  team.model.on(({ schema }) => !["session_log", "facts"].includes(schema), crew({ ...NOTE, work }));
  const plan = (await team.say(team.max, team.group, "/sprint a launch note")).at(-1);
  await team.click(team.max, plan, "Approve");
  await days(team, 3);
  expect(traced(team)).toBe(0);
  const posts = await team.say(team.max, team.group, "/revise say April");
  expect(posts.find(({ file }) => file?.name === "note.md").file.text).toBe("We launch in April.");
});
