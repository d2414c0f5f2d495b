import fc from "fast-check";
import { expect, it } from "vitest";
import { addSchedule, fireDue } from "../../src/automation/schedules/schedules.ts";
import { nextByCron } from "../../src/automation/schedules/timing.ts";
import { DAY, HOUR, MINUTE } from "../../src/core/clock.ts";
import { occurrences } from "../../src/store/schema/automation.ts";
import { openInMemory } from "../../src/store/sqlite.ts";

const [START, END] = [Date.parse("2027-01-01T00:07Z"), Date.parse("2028-01-01T00:07Z")];

/** Worked out the slow way: the first quarter of an hour of each day at which the clocks show that time or later. */
function dailyAt(clocks, times) {
  const found = new Map();
  for (const { time, day, clock } of clocks) if (clock >= times && !found.has(day)) found.set(day, time);
  return [...found.values()].filter((time) => time > START + 15 * MINUTE);
}

// Each has a time that its clocks skip, and one that they show twice. Lord Howe's change by half an hour.
it.each(["America/New_York", "Asia/Shanghai", "Australia/Lord_Howe"])(
  "fires every occurrence of a year once in %s, through random downtime",
  async (zone) => {
    const format = new Intl.DateTimeFormat("sv-SE", { timeZone: zone, dateStyle: "short", timeStyle: "short" });
    const clocks = [];
    for (let time = START + 8 * MINUTE; time <= END; time += 15 * MINUTE) {
      const [day, clock] = format.format(time).split(" ");
      clocks.push({ time, day, clock });
    }
    const { db, close } = openInMemory();
    const started = [];
    let now = START;
    const services = {
      db,
      clock: { now: () => now },
      runs: { start: async (_name, _input, { origin }) => void started.push(origin) },
    };

    const jobs = [];
    for (const times of ["01:45", "02:15", "09:00"]) {
      const cron = `${Number(times.slice(3))} ${Number(times.slice(0, 2))} * * *`;
      const plan = {
        scope: "telegram:1",
        thread: "",
        creator: "telegram:1",
        skill: "digest",
        args: "",
        recipient: null,
      };
      jobs.push({
        expected: dailyAt(clocks, times),
        ...(await addSchedule(db, plan, { cron, zone, nextAt: await nextByCron(cron, zone, START) }, [], now)),
      });
    }

    const dice = fc.sample(fc.noBias(fc.nat(999)), { seed: zone.length, numRuns: 2000 });
    let upSince = now;
    for (const due of [...jobs.flatMap(({ expected }) => expected).sort((one, other) => one - other), END]) {
      if (due < now) continue;
      const down = due < END - 5 * DAY && dice.pop() < 40 ? dice.pop() * 5 * MINUTE + HOUR : 0;
      now = due + down;
      if (down) upSince = now;
      await fireDue(services, upSince);
      await fireDue(services, upSince);
    }

    for (const { id, expected } of jobs) {
      const fired = (await db.select().from(occurrences))
        .filter(({ schedule }) => schedule === id)
        .sort((one, other) => one.dueAt - other.dueAt);
      expect(fired.flatMap(({ dueAt, covers }) => expected.slice(expected.indexOf(dueAt)).slice(0, covers))).toEqual(
        expected,
      );
      expect(fired.some(({ covers }) => covers > 1)).toBe(true);
      expect(started.filter(({ schedule }) => schedule === id).map(({ late }) => late)).toEqual(
        fired.map(({ dueAt, firedAt }) => (firedAt > dueAt ? dueAt : undefined)),
      );
    }
    await close();
  },
);
