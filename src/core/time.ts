import { DAY, HOUR, MINUTE } from "./clock.ts";

const formats = new Map<string, Intl.DateTimeFormat>();

/** `2026-03-09 14:05`, which reads the same in every language. */
export function stamp(time: number, timeZone: string): string {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
  formats.set(timeZone, format);
  return format.format(time);
}

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** The weekday of a `stamp`. */
export const weekdayOf = (stamped: string): string => WEEKDAYS[new Date(stamped.slice(0, 10)).getUTCDay()] ?? "";

const CITY_ALIASES: Record<string, string> = {
  "utc+5:30": "Asia/Kolkata",
  "gmt+5:30": "Asia/Kolkata",
  beijing: "Asia/Shanghai",
  北京: "Asia/Shanghai",
  北京时间: "Asia/Shanghai",
  上海: "Asia/Shanghai",
  香港: "Asia/Hong_Kong",
  台北: "Asia/Taipei",
  kolkata: "Asia/Kolkata",
  kyiv: "Europe/Kyiv",
};

/**
 * The IANA zone meant by `europe/berlin`, `New York` or `UTC+8`. Abbreviations such as `CST` name several zones, so
 * they get undefined.
 */
export function timeZoneOf(name: string): string | undefined {
  const typed = name.normalize("NFKC").trim().toLowerCase();
  const offset = /^(?:utc|gmt)?\s*([+-])\s*(\d{1,2})(?::00)?$/.exec(typed);
  // The signs of the Etc zones are the reverse of common use.
  const spelled = offset
    ? `etc/gmt${offset[1] === "+" ? "-" : "+"}${Number(offset[2])}`
    : typed.replaceAll(/\s+/g, "_");
  if (!/\/|^(utc|gmt)$/.test(spelled)) {
    const alias = Object.entries(CITY_ALIASES).find(([city]) => city === spelled)?.[1];
    return alias ?? Intl.supportedValuesOf("timeZone").find((zone) => zone.toLowerCase().endsWith(`/${spelled}`));
  }
  try {
    return new Intl.DateTimeFormat("en", { timeZone: spelled }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** The first instant of the day on which `time` falls there. */
export const startOfDay = (time: number, timeZone: string): number =>
  instantAt(Date.parse(dayOf(time, timeZone)), timeZone);

/** The instant at which the day `2026-3-9` is over there. Undefined if there is no such day. */
export function endOfDay(date: string, timeZone: string): number | undefined {
  const day = date.trim().replaceAll(/\b\d\b/g, "0$&");
  const start = Date.parse(day);
  // Date.parse takes 30 February for a day in March.
  return start && dayOf(start, "UTC") === day ? instantAt(start + DAY, timeZone) : undefined;
}

/** `2026-03-09`. */
export const dayOf = (time: number, timeZone: string): string => stamp(time, timeZone).slice(0, 10);

/** What the clocks there show at an instant, as if that were a time in UTC. */
export const wallAt = (time: number, timeZone: string): number =>
  Date.parse(`${stamp(time, timeZone).replace(" ", "T")}Z`) + (time % MINUTE);

/** When the clocks there show `wall`: the first time if they show it twice, and the moment of the jump if they skip it. */
export function instantAt(wall: number, timeZone: string): number {
  const offsets = [wall - DAY, wall + DAY].map((near) => wallAt(near, timeZone) - near);
  const fitting = offsets.map((offset) => wall - offset).filter((time) => wallAt(time, timeZone) === wall);
  return fitting.length > 0 ? Math.min(...fitting) : instantAt(wall - (wall % MINUTE) + MINUTE, timeZone);
}

const LENGTHS: [RegExp, number][] = [
  [/^(m|mins?|minutes?|分钟?)$/, MINUTE],
  [/^(h|hrs?|hours?|个?小时)$/, HOUR],
  [/^(d|days?|天)$/, DAY],
  [/^(w|weeks?|周|个?星期)$/, 7 * DAY],
];

/** Reads `30m`, `8 hours`, `week` or `2天`. */
export function durationOf(typed: string): number | undefined {
  const [, number = "1", unit = ""] =
    /^(\d{1,5}(?:\.\d+)?)?\s*(\p{L}+)$/u.exec(typed.normalize("NFKC").trim().toLowerCase()) ?? [];
  return Math.round(Number(number) * (LENGTHS.find(([names]) => names.test(unit))?.[1] ?? 0)) || undefined;
}

/** `90m`, `8h` or `3d`. */
export const durationText = (ms: number): string =>
  ms % DAY === 0 ? `${ms / DAY}d` : ms % HOUR === 0 ? `${ms / HOUR}h` : `${Math.round(ms / MINUTE)}m`;

/** A slip of the finger can name a year that does not have four digits, which no `stamp` can be read back from. */
export const isOnCalendar = (time: number): boolean => time >= 0 && time < Date.UTC(9000, 0);
