import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { openBeside } from "../../src/cli/folder.ts";
import { DAY, HOUR, MINUTE } from "../../src/core/clock.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { testClock } from "../support/clock.ts";
import { rowCounts } from "../support/data.ts";
import { tempFolder } from "../support/store.ts";
import { query, startTeam } from "../support/team.ts";

const stored = (name) => readFileSync(new URL(name, import.meta.url));
const FORMATS = readdirSync(new URL(".", import.meta.url)).flatMap((name) => /^(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

it("has the first released format", () => expect(FORMATS).toContain("4"));

describe.each(FORMATS)("a database that record.ts left in format %s", (format) => {
  const { time, approve, rows } = JSON.parse(stored(`${format}.json`));
  function unpacked() {
    const home = tempFolder();
    writeFileSync(join(home, "samovar.db"), gunzipSync(stored(`${format}.db.gz`)));
    return home;
  }

  it("opens with all its rows, and the tables of a new one", async () => {
    const [old, fresh] = [unpacked(), tempFolder()];
    for (const home of [old, fresh]) await (await openBeside({ home })).close();
    const schemaOf = (home) => query(home, "select name, sql from sqlite_master order by name");
    expect(rowCounts(old)).toMatchObject(rows);
    expect(schemaOf(old)).toEqual(schemaOf(fresh));
  });

  it("finishes what was under way, and answers from what it knew", async () => {
    const clock = testClock();
    clock.jump(time + MINUTE - clock.now());
    const team = await startTeam(fakeTelegram, { home: unpacked(), kind: null, clock });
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
  });
});
