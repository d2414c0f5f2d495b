import type { Chrono, ParsedResult, Refiner } from "chrono-node";
import { DAY, HOUR, MINUTE } from "./clock.ts";
import { instantAt, isOnCalendar, wallAt } from "./time.ts";

const USUAL_HOUR = 9;
/** Nobody can tell which "at 5" is meant. "At 9" and "at 11" are taken for the working day. */
const LAST_DOUBTFUL_HOUR = 7;

/** A time as it was found in a text, and the text without it. */
export interface Found {
  result: ParsedResult;
  rest: string;
  /** Whether it stands at the start of the text, and at its end. */
  opens: boolean;
  closes: boolean;
}

const ON_CALENDAR: Refiner = {
  refine: (_, results) => results.filter((result) => isOnCalendar(result.date().getTime())),
};

/** It finds only what is on the calendar. Unchecked, it looks for ever for the summer time of "in 99999999 weeks ET". */
export async function dateParser(language: "en" | "zh"): Promise<Chrono> {
  const { casual } = await (language === "zh" ? import("chrono-node/zh/hans") : import("chrono-node/en"));
  const parser = casual.clone();
  parser.refiners = [ON_CALENDAR, ...parser.refiners.flatMap((refiner) => [refiner, ON_CALENDAR])];
  return parser;
}

/** It is read as if the clocks of `zone` were UTC's. One at either end of the text is preferred. */
export async function findMoment(text: string, now: number, zone: string): Promise<Found | undefined> {
  const [en, zh] = await Promise.all([dateParser("en"), dateParser("zh")]);
  const reference = { instant: new Date(wallAt(now, zone)), timezone: 0 };
  const parsers = /\p{Script=Han}/u.test(text) ? [zh, en] : [en];
  const parse = (some: string): ParsedResult[] =>
    parsers.flatMap((parser) => parser.parse(some, reference, { forwardDate: true }));
  const results = parse(text).map((result) => {
    const taken = takenFromTask(result, text);
    const shorter =
      taken && parse(text.slice(0, result.index + taken.index)).find(({ index }) => index === result.index);
    return shorter && !shorter.start.isCertain("timezoneOffset") ? shorter : result;
  });
  const opens = ({ index }: ParsedResult): boolean => /^(on|at|by|在)?\s*$/i.test(text.slice(0, index));
  const closes = ({ index, text: own }: ParsedResult): boolean => /^[.!。！]?$/.test(text.slice(index + own.length));
  const result = results.find(opens) ?? results.findLast(closes) ?? results[0];
  if (!result) return undefined;
  const before = text.slice(0, result.index).replace(/(\b(on|at|by)|在)\s*$/i, "");
  const rest = `${before.trim()} ${text.slice(result.index + result.text.length).trim()}`.trim();
  return { result, rest, opens: opens(result), closes: closes(result) };
}

/**
 * The parser takes the "get" of "at 3pm get milk" for Georgia's time, though only capitals name a zone, and the "a" of
 * "3点 api" for the morning.
 */
function takenFromTask({ start, index, text: own }: ParsedResult, text: string): RegExpExecArray | null {
  if (start.isCertain("timezoneOffset")) return /(?<![\s,])[\s,]+\p{L}?\p{Ll}{1,3}$/u.exec(own);
  return /^[a-z]/i.test(text.slice(index + own.length)) ? /(?<![a-z])[ap]m?$/i.exec(own) : null;
}

const isRelative = ({ text }: ParsedResult, tags: Set<string>): boolean =>
  tags.has("result/relativeDateAndTime") || /(秒|分钟?|小时|钟头)[之以]?后/.test(text);

/** The hours that may be meant. With `eitherHalf`, any hour that is not marked as morning or evening may be both. */
export function hoursOf(result: ParsedResult, eitherHalf = false): number[] {
  const { start, text } = result;
  const hour = start.get("hour") ?? USUAL_HOUR;
  if (!start.isCertain("hour"))
    return result.tags().has("result/relativeDate") || /noon|evening|night|[中下]午|晚/i.test(text)
      ? [hour]
      : [USUAL_HOUR];
  if (hour === 12 && /night|晚/i.test(text)) return [24];
  const isPlain =
    start.isCertain("meridiem") || hour === 0 || hour >= 12 || /(?<![\d:/.-])0\d[:.]\d\d|morning/i.test(text);
  if (!isPlain && /afternoon|evening|night/i.test(text)) return [hour + 12];
  return isPlain || (hour > LAST_DOUBTFUL_HOUR && !eitherHalf) ? [hour] : [hour, hour + 12];
}

/** The instants that may be meant, soonest first. Those that are past are left out. */
export function instantsOf({ result }: Found, now: number, zone: string): number[] {
  const { start, text } = result;
  const [wall, wallNow] = [result.date().getTime(), wallAt(now, zone)];
  if (isRelative(result, result.tags())) return [now + wall - wallNow].filter((time) => time > now);
  if (start.isCertain("timezoneOffset")) return [wall].filter((time) => time > now);

  const today = wallNow - (wallNow % DAY);
  // "In two months" is certain only of its month.
  const hasDate = (["day", "month", "year"] as const).some((part) => start.isCertain(part));
  // Once its hour has gone by, the parser takes "this afternoon" for tomorrow's.
  const isToday = !hasDate && /\bthis (morning|afternoon|evening)\b/i.test(text);
  const isDated = hasDate || isToday;
  const hasDay = isDated || start.isCertain("weekday");
  const minutes =
    start.isCertain("hour") || result.tags().has("result/relativeDate") ? (start.get("minute") ?? 0) * MINUTE : 0;
  // At three in the afternoon, "at 9" may well be tonight.
  const tonightIsNearer = !hasDay && wall - today >= DAY && wall - DAY + 12 * HOUR > wallNow;
  const times = hoursOf(result, tonightIsNearer).map((hour) => hour * HOUR + minutes);
  const days = hasDay && !isToday ? daysOf(text, wall - (wall % DAY), today) : [today];
  const walls = days.flatMap((day) =>
    times.map((time) => (day + time > wallNow || isDated ? day + time : day + time + (hasDay ? 7 : 1) * DAY)),
  );
  return [...new Set(walls.map((one) => instantAt(one, zone)))]
    .filter((time) => time > now)
    .sort((one, other) => one - other);
}

/** `3/4` is in March for some and in April for others. */
function daysOf(text: string, day: number, today: number): number[] {
  const [, first, second, year] =
    /(?<![\d/.-])(\d{1,2})[/.](\d{1,2})(?:[/.](\d{2,4}))?(?![\d:])/.exec(text.replace(/\bat\s+\S+/i, "")) ?? [];
  if (!first || first === second || Math.max(Number(first), Number(second)) > 12) return [day];
  const inYear = (month: string, date: string, full: number): number => Date.UTC(full, Number(month) - 1, Number(date));
  const from = new Date(year ? day : today).getUTCFullYear();
  return [
    [first, second],
    [second, first],
  ].map(([month = "", date = ""]) =>
    year || inYear(month, date, from) >= today ? inYear(month, date, from) : inYear(month, date, from + 1),
  );
}
