import { expect } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/core/clock.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { testClock } from "../support/clock.ts";
import { startTeam } from "../support/team.ts";

/** Takes up the story of record.ts a minute after it stopped. `where` gives the team's `home` or `database`. */
export async function expectToCarryOn({ time, approve }, where) {
  const clock = testClock();
  clock.jump(time + MINUTE - clock.now());
  const team = await startTeam(fakeTelegram, { ...where, kind: null, clock });
  const { ira, max, lin, group, model, platform } = team;
  const screen = (room) => platform.posts(room).map(({ text }) => text);
  platform.skipIds(10_000);
  await team.settle();
  expect(model.requests.find(({ last }) => last.includes("when do we launch?")).prompt).toContain("12 March");
  expect(screen(group)).toEqual(["OK.", expect.stringContaining("dress")]);
  expect(screen(max)).toEqual([expect.stringContaining("dumplings for forty")]);

  platform.press(ira, ira, approve.post, approve.data);
  await team.settle();
  expect(screen(group).at(-1)).toContain("Cake at four");

  expect(await team.inGroup(lin, "/decisions")).toMatch(/^(?=.*boathouse)(?=.*SQLite)/s);
  expect(await team.inPrivate(lin, "/search locker")).toContain("4417");
  expect(await team.inPrivate(max, "/search locker")).not.toContain("4417");
  expect(await team.inGroup(ira, "/lessons")).toContain("under fifty words");
  expect(await team.inGroup(max, "/schedules")).toContain("digest");

  await team.pass(2 * HOUR);
  expect(screen(lin).join()).toContain("water the ficus");
  await team.pass(DAY);
  expect(team.query("select name, trouble from runs where status = 'failed'")).toEqual([]);
}
