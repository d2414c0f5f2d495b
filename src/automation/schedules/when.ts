import { DAY, MINUTE } from "../../core/clock.ts";
import { type Found, findMoment, hoursOf, instantsOf } from "../../core/moments.ts";
import { dayOf, durationOf, timeZoneOf } from "../../core/time.ts";
import { DAY_NAME, DAYS } from "./days.ts";
import { NUMBER, numberOf } from "./numerals.ts";
import { DATES, respelled, WORDINGS } from "./respelling.ts";
import { nextByCron, type Timing } from "./timing.ts";

/** More than one timing means that the words are ambiguous. `partly` means that only some of them could be kept to. */
export type When = { timings: Timing[]; rest: string } | { problem: "noTime" | "past" | "badCron" | "partly" };

const CRON = /^[`"']?((?:[\d*][\d*/,L-]*\s+){3}[\w*/,-]+\s+[\w*/,#-]+)[`"']?(?:\s+(.*))?$/s;
const INTERVAL = new RegExp(
  `\\bevery (other |\\d{1,4}(?:\\.\\d+)? ?)?(m|mins?|minutes?|h|hrs?|hours?)\\b|\\bevery (other |\\d{1,3} ?)(d|days?|w|weeks?)\\b|\\bhourly\\b|每隔?(${NUMBER})?(分钟)|每隔?(?!一[天周])(${NUMBER})(天|周|个星期)`,
  "i",
);
const YEARLY = /\b(?:every year|each year|yearly|annually)\b|每年的?/i;
const NEXT_TIME =
  /^(?:,? ?(?:and|&) (?:at )?(?=\d)|[,，、和] ?(?=\d{1,2}(?:[:,点]| ?[ap]m\b| and \d)|\p{Script=Han}{1,4}点))/iu;
const ZONE_NAMED =
  /(?<=\d|[ap]m|noon) \(?((?:UTC|GMT)(?:[+-]\d{1,2})?|[EP][SD]?T|CES?T|\p{L}+(?: \p{L}+)??(?= time\b))(?: time)?\b\)?|(北京|上海|香港|台北)时间/iu;
const ZONES: [RegExp, string][] = [
  [/^(E[SD]?T|e[sd]t|[Ee]astern)$/, "America/New_York"],
  [/^(P[SD]?T|p[sd]t|[Pp]acific)$/, "America/Los_Angeles"],
  [/^CES?T$/i, "Europe/Berlin"],
];
/** Where a task would begin with these, they say more of its timing than was understood. */
const UNREAD = new RegExp(
  `^[\\s,，]*(?:${[
    `(?:every|each) (?:\\d+|other|minute|hour|day|week|month|year|${DAY_NAME})\\b`,
    `(?:and|at|from|between) :?\\d`,
    `(?:and )?${DAY_NAME}(?:,| at | and )`,
    `(?:on (?:weekdays|weekends|the \\d+..)|of (?:the|every|each) month)\\b`,
    `每(?:${NUMBER}|[天周月年](?:\\s|$))`,
    `[和到至](?:\\d|周|星期)`,
  ].join("|")})`,
  "i",
);
const LIMITED = /^[\s,，]*(?:(?:except|excluding|until|till|starting|for \d+ (?:day|week|month)s?)\b|除了|直到)/i;

const without = (text: string, { index, 0: found }: RegExpExecArray): string =>
  `${text.slice(0, index).trim()} ${text.slice(index + found.length).trim()}`.trim();
const hasDay = ({ result: { start } }: Found): boolean =>
  (["day", "weekday", "month"] as const).some((part) => start.isCertain(part));
const hasHour = ({ result }: Found): boolean => result.start.isCertain("hour");

/** Reads when something is to happen, in English, Chinese or as a cron line. No model is asked. */
export async function readWhen(typed: string, now: number, usualZone: string): Promise<When> {
  const tidy = typed
    .replaceAll(/[０-９]/g, (wide) => wide.normalize("NFKC"))
    .replaceAll(/(?<=\d)：(?=\d)/g, ":")
    .replaceAll(/[^\S\n]+/g, " ")
    .trim();
  const [, cron, afterCron = ""] = CRON.exec(tidy) ?? [];
  if (cron)
    return /^[\d*?][\d*/,-]*(\s|$)/.test(afterCron)
      ? { problem: "badCron" }
      : byCron([cron], afterCron, now, usualZone);

  const { text, restore } = respelled(tidy, WORDINGS, new Date(dayOf(now, usualZone)));
  const { zone = usualZone, rest: unzoned } = zoneIn(text);
  const when = (await repeating(unzoned, now, zone)) ?? (await once(unzoned, now, zone));
  if ("problem" in when) return when;
  const repeats = when.timings.some((timing) => timing.cron || timing.every);
  return UNREAD.test(when.rest) || (repeats && LIMITED.test(when.rest))
    ? { problem: "partly" }
    : { ...when, rest: restore(when.rest) };
}

/** `9am UTC`, `3pm Berlin time` or `北京时间`. */
function zoneIn(text: string): { zone?: string; rest: string } {
  const named = ZONE_NAMED.exec(text);
  const name = named?.[1] ?? named?.[2] ?? "";
  const zone = ZONES.find(([names]) => names.test(name))?.[1] ?? timeZoneOf(name);
  return { zone, rest: named && zone ? text.replace(named[0], "").trim() : text };
}

/** In "tomorrow, send the daily report" and "at noon on Friday ask who comes every day", those words are the task's. */
async function isTiming(text: string, match: RegExpExecArray, now: number, zone: string): Promise<boolean> {
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  if (/^((at )?\d[\d:.]* ?([ap]m)?,? )?$/i.test(before)) return true;
  const found = await findMoment(before, now, zone);
  const isSaidAlready =
    found?.opens &&
    hasDay(found) &&
    !/^['’的]/.test(found.rest) &&
    !new RegExp(`^${DAY_NAME} (?!at|\\d)`, "i").test(before);
  return !isSaidAlready && (/^(every|each|每)/i.test(match[0]) || /^( at \S+( ?[ap]m)?)?\.?$/i.test(after));
}

async function repeating(text: string, now: number, zone: string): Promise<When | undefined> {
  const timing = async (pattern: RegExp): Promise<RegExpExecArray | undefined> => {
    const match = pattern.exec(text);
    return match && (await isTiming(text, match, now, zone)) ? match : undefined;
  };
  const interval = await timing(INTERVAL);
  if (interval) return byInterval(interval, text, now, zone);
  const yearly = await timing(YEARLY);
  if (yearly) return byYear(without(text, yearly), now, zone);
  for (const [pattern, fields] of DAYS) {
    const days = await timing(pattern);
    if (days) return byDay(fields(...days.slice(1).filter(Boolean)), days, text, now, zone);
  }
  return undefined;
}

async function once(typed: string, now: number, zone: string): Promise<When> {
  const { text, restore } = respelled(typed, DATES, new Date(dayOf(now, zone)));
  const first = await findMoment(text, now, zone);
  if (!first) return { problem: "noTime" };
  const isRepeated = /(\b(every|each|twice)( \w+)?|每) ?$/i.test(text.slice(0, first.result.index));
  // Chicago and China share CST, and India, Ireland and Israel share IST.
  if (isRepeated || /\b[CI]ST\b/.test(first.result.text)) return { problem: "partly" };
  const found = (await withOtherHalf(first, now, zone)) ?? first;
  const instants = instantsOf(found, now, zone);
  return instants.length > 0
    ? { timings: instants.map((nextAt) => ({ nextAt, zone })), rest: restore(found.rest) }
    : { problem: "past" };
}

/** "Tomorrow call Olga at 3pm" has its day at one end and its hour at the other. */
async function withOtherHalf(first: Found, now: number, zone: string): Promise<Found | undefined> {
  const second = first.opens ? await findMoment(first.rest, now, zone) : undefined;
  if (!second?.closes || /\b(for|about|of|until|by|to|from) $/i.test(first.rest.slice(0, second.result.index)))
    return undefined;
  const [day, clock] = hasDay(first) ? [first, second] : [second, first];
  if (!hasDay(day) || hasHour(day) || !hasHour(clock) || hasDay(clock)) return undefined;
  const whole = await findMoment(`${day.result.text} ${clock.result.text}`, now, zone);
  return whole?.rest === "" ? { ...whole, rest: second.rest } : undefined;
}

/** The moment that goes with the repeating words `match`. "Check the 3pm slot" and "review yesterday's sales" hold none. */
async function momentBeside(match: RegExpExecArray, text: string, now: number, zone: string) {
  const after = await findMoment(clocked(text.slice(match.index + match[0].length)), now, zone);
  if (after?.opens && !/^['’的]/.test(after.rest))
    return { ...after, rest: `${text.slice(0, match.index).trim()} ${after.rest}`.trim() };
  const found = await findMoment(clocked(without(text, match)), now, zone);
  return found && hasHour(found) && !hasDay(found) && (found.opens || found.closes || /^at /i.test(found.result.text))
    ? found
    : undefined;
}

/** Where a time of day is expected, a bare number is an hour. */
const clocked = (text: string): string => text.replace(/^[\s,，的]*/, "").replace(/^(?=\d{1,2}([\s,]|$))/, "at ");

async function byDay(fields: string, match: RegExpExecArray, text: string, now: number, zone: string): Promise<When> {
  const found = await momentBeside(match, text, now, zone);
  if (!found) return byCron([`0 9 ${fields}`], without(text, match), now, zone);
  const { start, end, text: said } = found.result;
  // The parser takes a bare "night" or "早上" for today's.
  if (end || start.isCertain("timezoneOffset") || (hasDay(found) && !/^(night|[早上中下晚][上午晨])/i.test(said)))
    return { problem: "partly" };
  let hours = hoursOf(found.result).map((hour) => [hour]);
  let rest = found.rest;
  while (NEXT_TIME.test(rest)) {
    const next = await findMoment(clocked(rest.replace(NEXT_TIME, "")), now, zone);
    if (!next?.opens || !hasHour(next) || hasDay(next)) break;
    // One cron line has one minute for all its hours.
    if (minuteOf(next) !== minuteOf(found)) return { problem: "partly" };
    const meant = hoursOf(next.result, true);
    hours = hours.map((some) => [...some, meant.find((hour) => hour > Math.max(...some)) ?? Math.min(...meant)]);
    rest = next.rest;
  }
  // The end of a day stays on that day.
  const line = (some: number[]): string =>
    some[0] === 24 ? `59 23 ${fields}` : `${minuteOf(found)} ${some.map((hour) => hour % 24)} ${fields}`;
  return byCron(hours.map(line), rest, now, zone);
}

const minuteOf = (found: Found): number => (hasHour(found) ? (found.result.start.get("minute") ?? 0) : 0);

async function byYear(text: string, now: number, zone: string): Promise<When> {
  const found = await findMoment(text, now, zone);
  if (!found?.result.start.isCertain("day")) return { problem: "partly" };
  const { start } = found.result;
  const line = (hour: number): string => `${minuteOf(found)} ${hour} ${start.get("day")} ${start.get("month")} *`;
  return byCron(hoursOf(found.result).map(line), found.rest, now, zone);
}

async function byCron(lines: string[], rest: string, now: number, zone: string): Promise<When> {
  try {
    return {
      timings: await Promise.all(
        lines.map(async (cron) => ({ cron, zone, nextAt: await nextByCron(cron, zone, now) })),
      ),
      rest,
    };
  } catch {
    return { problem: "badCron" };
  }
}

async function byInterval(match: RegExpExecArray, text: string, now: number, zone: string): Promise<When> {
  const [unit = "hour", count = "1"] = match.slice(1).filter(Boolean).reverse();
  const every = durationOf(`${/other/i.test(count) ? 2 : numberOf(count.trim())}${unit}`);
  if (!every || every < MINUTE) return { problem: "noTime" };
  const rest = without(text, match);
  if (every % DAY !== 0) return { timings: [{ every, zone, nextAt: now + every }], rest };
  const found = await momentBeside(match, text, now, zone);
  const firsts = found ? instantsOf(found, now, zone) : [await nextByCron("0 9 * * *", zone, now)];
  return firsts.length > 0
    ? { timings: firsts.map((nextAt) => ({ every, zone, nextAt })), rest: found?.rest ?? rest }
    : { problem: "past" };
}
