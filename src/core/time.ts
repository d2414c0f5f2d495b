import { HOUR, MINUTE } from "./clock.ts";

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
export function startOfDay(time: number, timeZone: string): number {
  const day = stamp(time, timeZone).slice(0, 10);
  let start = time - (time % MINUTE);
  // A search, because a day on which the clocks change may have no midnight.
  for (let stride = 1024 * MINUTE; stride >= MINUTE; stride /= 2) {
    if (stamp(start - stride, timeZone).startsWith(day)) start -= stride;
  }
  return start;
}

/** The instant at which the day `2026-3-9` is over there. Undefined if there is no such day. */
export function endOfDay(date: string, timeZone: string): number | undefined {
  const day = date.trim().replaceAll(/\b\d\b/g, "0$&");
  const noon = /^\d{4}-\d\d-\d\d$/.test(day) ? Date.parse(`${day}T12:00Z`) : Number.NaN;
  const within = noon ? [noon, noon - 12 * HOUR].find((time) => stamp(time, timeZone).startsWith(day)) : undefined;
  return within && startOfDay(startOfDay(within, timeZone) + 30 * HOUR, timeZone);
}

/** `2026-03-09`. */
export const dayOf = (time: number, timeZone: string): string => stamp(time, timeZone).slice(0, 10);
