import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { following } from "../../src/automation/schedules/timing.ts";
import { readWhen } from "../../src/automation/schedules/when.ts";
import { DAY, MINUTE } from "../../src/core/clock.ts";
import { durationOf, durationText, instantAt, stamp, wallAt } from "../../src/core/time.ts";
import { readTime } from "../../src/memory/import/dates.ts";
import { questionOf } from "../../src/memory/search/question.ts";
import { readWanted } from "../../src/workflows/digest/request.ts";
import { among, PATIENCE, runs, soup } from "./support.ts";

const zone = fc.constantFrom("UTC", "Asia/Shanghai", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe");
const instant = fc.integer({ min: Date.parse("2020-01-01"), max: Date.parse("2035-01-01") });
const NUMBERS = among("0|1|2|5|9|12|24|31|60|930|9999|99999999|1.5|9:30|24:00|99:99|3/4|31/2|2026-02-30|0001-01-01");
const english = soup(
  [
    ...NUMBERS,
    ...among(`in|at|on|every|every other|the|of|and|to|from|since|last|next|this|ago|first|31st|0th|am|pm|noon|midnight
      minutes|hours|days|weeks|months|years|day|month|year|weekdays|Monday|Fri-Mon|tomorrow|tonight|afternoon|February
      half past|quarter to|EOD|UTC|UTC+99|Berlin time|ET|*|*/0|1-5|L|call Olga`),
  ],
  " ",
  7,
);
const chinese = soup(
  [
    ...NUMBERS,
    ...among(
      "每|隔|天|周|个|月|年|号|点|半|分钟|小时|后|以来|过|下|明天|早上|下午|晚上|底|最后一|第|到|和|一|两|五|十|三十一|日|北京时间|开会",
    ),
  ],
  "",
  7,
);
const phrase = fc.oneof(english, chinese);

describe("times that people type", PATIENCE, () => {
  it("are refused, or lie ahead and keep moving on", () =>
    fc.assert(
      fc.asyncProperty(phrase, instant, zone, async (typed, now, where) => {
        const when = await readWhen(typed, now, where);
        if ("problem" in when) return;
        expect(when.timings).not.toEqual([]);
        for (const timing of when.timings) {
          expect(Number.isSafeInteger(timing.nextAt) && timing.nextAt > now, `${timing.nextAt}`).toBe(true);
          expect(stamp(timing.nextAt, timing.zone)).toMatch(/^\d{4}-/);
          if (timing.cron || timing.every) expect(await following(timing)).toBeGreaterThan(timing.nextAt);
        }
      }),
      runs(300),
    ));

  it("mean the same moment in English and Chinese, and leave the task alone", () =>
    fc.assert(
      fc.asyncProperty(
        instant,
        zone,
        fc.integer({ min: 1, max: 900 }),
        fc.nat(59),
        async (now, where, days, minute) => {
          const day = new Date(wallAt(now, where) + days * DAY).toISOString().slice(0, 10);
          const [year, month, date] = day.split("-").map(Number);
          const clock = `15:${String(minute).padStart(2, "0")}`;
          const meant = {
            timings: [{ nextAt: instantAt(Date.parse(`${day}T${clock}Z`), where), zone: where }],
            rest: "pay",
          };
          expect(await readWhen(`on ${day} at ${clock} pay`, now, where)).toEqual(meant);
          expect(await readWhen(`${year}年${month}月${date}日下午3点${minute}分 pay`, now, where)).toEqual(meant);
        },
      ),
      runs(30),
    ));

  it("begin a digest in the past", () =>
    fc.assert(
      fc.asyncProperty(phrase, instant, zone, async (typed, now, where) => {
        const { since = now } = await readWanted(typed, now, where);
        expect(since).toBeLessThanOrEqual(now);
        expect(() => stamp(since, where)).not.toThrow();
      }),
      runs(200),
    ));

  it("begin no digest before the calendar does", async () => {
    expect((await readWanted("since 99999999 weeks ago ET", Date.parse("2026-03-04"), "UTC")).since).toBeUndefined();
  });

  it("give a search terms that count for something", () =>
    fc.assert(
      fc.property(phrase, instant, (typed, now) => {
        const { terms, period } = questionOf(typed, now);
        for (const { term, weight } of terms) expect(/^\S+$/.test(term) && weight > 0 && weight <= 1, term).toBe(true);
        expect(period?.marks.join() ?? "").not.toContain("NaN");
      }),
      runs(200),
    ));

  it("read a length as it was written", () =>
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 99_999 }), (minutes) => {
        expect(durationOf(durationText(minutes * MINUTE))).toBe(minutes * MINUTE);
      }),
      runs(100),
    ));
});

describe("times in an import", PATIENCE, () => {
  it("are an instant or a problem", () => {
    const typed = soup(
      [...NUMBERS, ...among("2024|2024-02-01|T|Z|+08:00|-99|/|.|-|Feb|Thu,|pm|年|月|日|下午|GMT| ")],
      "",
      9,
    );
    fc.assert(
      fc.property(fc.oneof(typed, fc.double(), fc.maxSafeInteger()), zone, (value, timeZone) => {
        const read = readTime(value, { timeZone });
        if ("time" in read) expect(Number.isSafeInteger(read.time) && read.time >= 0, `${read.time}`).toBe(true);
      }),
      runs(300),
    );
  });

  it("are the same instant in every spelling", () =>
    fc.assert(
      fc.property(instant, (ms) => {
        const date = new Date(ms - (ms % 1000));
        const spellings = [
          ...[date.toISOString(), date.toUTCString(), date.toString(), +date, +date / 1000, `${+date}000`],
          ...["en-US", "zh-CN", "sv-SE"].map((locale) => date.toLocaleString(locale, { timeZone: "UTC" })),
        ];
        for (const spelling of spellings)
          expect(readTime(spelling, { timeZone: "UTC", dateOrder: "mdy" }), `${spelling}`).toMatchObject({
            time: +date,
          });
      }),
      runs(30),
    ));
});
