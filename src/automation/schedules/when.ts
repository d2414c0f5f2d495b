import { DAY } from "../../core/clock.ts";
import { findMoment, hoursOf, instantsOf } from "../../core/moments.ts";
import { fold } from "../../core/text.ts";
import { durationOf } from "../../core/time.ts";
import { nextByCron, type Timing } from "./timing.ts";

/** More than one timing means that the words are ambiguous. */
export type When = { timings: Timing[]; rest: string } | { problem: "noTime" | "past" | "badCron" };

const DAY_NAME = "(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?)(?:day)?s?";
const WEEK = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const HAN_DIGITS = "〇一二三四五六七八九";

/** `十五`, `二十` or `7`. */
function numberOf(typed: string): number {
  const [tens = "", ones] = typed.replace("两", "二").split("十");
  const digit = (one: string): number => (/^\d+$/.test(one) ? Number(one) : Math.max(0, HAN_DIGITS.indexOf(one)));
  return ones === undefined ? digit(tens) : (tens ? digit(tens) : 1) * 10 + digit(ones);
}

/** A range that ends on Sunday ends on 7. */
const weekdays = (list: string): string =>
  list
    .replace(/-0/, "-7")
    .replaceAll(/[^\d-]+/g, ",")
    .replaceAll(/^,|,$/g, "");

/** Ways to say which days, each with the last three fields of its cron line. */
const DAYS: [RegExp, (...groups: string[]) => string][] = [
  [/\b(?:every (?:week|work|working |business )day|(?:on )?(?:week|work)days)\b|每个?工作日|^工作日/i, () => "* * 1-5"],
  [/\b(?:every weekend|(?:on )?weekends)\b|每个?周末/i, () => "* * 0,6"],
  [
    new RegExp(
      `\\b(?:every (?:week on )?|weekly on |each |(?:on )?(?=[a-z]+days\\b))(${DAY_NAME}(?:(?:\\s*[,&/-]\\s*|,? and | to )${DAY_NAME})*)\\b`,
      "i",
    ),
    (names = "") =>
      `* * ${weekdays(
        fold(names)
          .replaceAll(/\s*(-| to )\s*/g, "-")
          .replaceAll(/[a-z]+/g, (name) => (name === "and" ? "," : `${WEEK.indexOf(name.slice(0, 3))}`)),
      )}`,
  ],
  [
    /每个?(?:周|星期|礼拜)((?:[、,，和到至]?(?:周|星期)?[一二三四五六日天](?!点))+)/,
    (names = "") =>
      `* * ${weekdays(names.replaceAll(/[一二三四五六日天]/g, (name) => ` ${Math.max(0, HAN_DIGITS.indexOf(name))}`).replaceAll(/[到至]\D*/g, "-"))}`,
  ],
  [/\b(?:on )?(?:the )?last day of (?:every|each|the) month\b|每个?月(?:的?最后一天|底)/i, () => "L * *"],
  [
    /\b(?:every month|monthly) on the (\d{1,2})(?:st|nd|rd|th)?\b|\b(?:on )?the (\d{1,2})(?:st|nd|rd|th) of (?:every|each) month\b|每个?月的?([\d一二三四五六七八九十]{1,3})[号日]/i,
    (...days) => `${numberOf(days.find(Boolean) ?? "")} * *`,
  ],
  [/\b(?:every month|monthly)\b|每个?月/i, () => "1 * *"],
  [/\b(?:every week|weekly)\b|每个?(?:周|星期)/i, () => "* * 1"],
  [/\b(?:(?:every|each) ?day|daily)\b|\bevery (?=morning|afternoon|evening|night)|每[天日]|每(?=晚)/i, () => "* * *"],
];
const INTERVAL =
  /\bevery (other |\d{1,4} ?)?(m|mins?|minutes?|h|hours?)\b|\bevery (other |\d{1,3} ?)(d|days?|w|weeks?)\b|\bhourly\b|每隔?([\d一二两三四五六七八九十]{0,4})(分钟|个?小时)|每隔?([\d二两三四五六七八九十]{1,3})(天|周)/i;
const CRON = /^[`"']?((?:[\d*][\d*/,L-]*\s+){3}[\w*/,-]+\s+[\w*/,#-]+)[`"']?(?:\s+(.*))?$/s;

const without = (text: string, { index, 0: found }: RegExpExecArray): string =>
  `${text.slice(0, index).trim()} ${text.slice(index + found.length).trim()}`.trim();
/** In "tomorrow, send the daily report", "daily" is part of what to do. */
const isTiming = (text: string, { index, 0: found }: RegExpExecArray): boolean =>
  /^(every|each|每)/i.test(found) ||
  /^((at )?\d[\d:.]* ?([ap]m)?,? )?$/i.test(text.slice(0, index)) ||
  /^( at \S+( ?[ap]m)?)?\.?$/i.test(text.slice(index + found.length));

/** Reads when something is to happen, in English, Chinese or as a cron line. No model is asked. */
export async function readWhen(typed: string, now: number, zone: string): Promise<When> {
  const text = typed
    .replaceAll(/[０-９：]/g, (wide) => wide.normalize("NFKC"))
    .replaceAll(/[^\S\n]+/g, " ")
    .trim();
  const [, cron, afterCron = ""] = CRON.exec(text) ?? [];
  if (cron)
    return /^[\d*][\d*/,-]*(\s|$)/.test(afterCron) ? { problem: "badCron" } : byCron([cron], afterCron, now, zone);

  const interval = INTERVAL.exec(text);
  if (interval && isTiming(text, interval)) return byInterval(interval, without(text, interval), now, zone);
  for (const [pattern, fields] of DAYS) {
    const days = pattern.exec(text);
    if (!days || !isTiming(text, days)) continue;
    const { times, rest } = await timesOfDay(without(text, days), now, zone);
    return byCron(
      times.map(({ hour, minute }) => `${minute} ${hour} ${fields(...days.slice(1))}`),
      rest,
      now,
      zone,
    );
  }

  const found = await findMoment(text.replace(/\b(at \d[\d:]*) (tomorrow \w+)/i, "$2 $1"), now, zone);
  const instants = found ? instantsOf(found, now, zone) : [];
  if (!found || instants.length === 0) return { problem: found ? "past" : "noTime" };
  return { timings: instants.map((nextAt) => ({ nextAt, zone })), rest: found.rest };
}

async function timesOfDay(
  text: string,
  now: number,
  zone: string,
): Promise<{ times: { hour: number; minute: number }[]; rest: string }> {
  const found = await findMoment(text.replace(/^(?=\d{1,2}(\s|$))/, "at ").replace(/^晚(?!上)/, "晚上"), now, zone);
  // "Review yesterday's sales" holds a day, and no time of day.
  const isClock = found && (found.result.start.isCertain("hour") || found.result.index === 0);
  if (!isClock) return { times: [{ hour: 9, minute: 0 }], rest: text };
  const { start } = found.result;
  return {
    times: hoursOf(found.result).map((hour) => ({
      hour,
      minute: start.isCertain("hour") ? (start.get("minute") ?? 0) : 0,
    })),
    rest: found.rest,
  };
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
  if (!every) return { problem: "noTime" };
  if (every % DAY !== 0) return { timings: [{ every, zone, nextAt: now + every }], rest: text };
  const found = await findMoment(text, now, zone);
  const firsts = found ? instantsOf(found, now, zone) : [await nextByCron("0 9 * * *", zone, now)];
  return firsts.length > 0
    ? { timings: firsts.map((nextAt) => ({ every, zone, nextAt })), rest: found?.rest ?? text }
    : { problem: "past" };
}
