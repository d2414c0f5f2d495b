import { DateTime } from "luxon";

export interface DateHabits {
  /** Of a time that names no zone. */
  timeZone: string;
  /** How to read a date such as 01/02/2024. */
  dateOrder?: "dmy" | "mdy";
}

/** `assumed` is set where the time zone came from the habits. */
export type Reading = { time: number; assumed?: boolean } | { problem: string };

/** What nearly every file has, and the only form that `Date.parse` is sure to read. It lets 30 February through. */
const USUAL = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
const CLOCK =
  /(?:t|\bat\s)?(上午|下午)?\s*(?<![\d+:-])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s*([ap])\.?m\b\.?)?/;
const ZONE = /^\s*(?:(z|utc|gmt)(?![a-z]))?\s*(?:([+-])(\d{1,2}):?(\d\d)?(?!\d))?(?:\s*(?:utc|\(.*\))$)?/;
const WEEKDAY = /\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?:星期|周)./;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const LONGEST_TIME = 100;
const UNREADABLE = { problem: "is not a time. Write it as 2024-02-01T09:30:00Z" };

/** An instant, from any common spelling that can mean only one. */
export function readTime(value: string | number, habits: DateHabits): Reading {
  const usual = typeof value === "string" && USUAL.test(value) ? Date.parse(value) : Number.NaN;
  if (usual >= 0) return { time: usual };
  const typed = String(value).normalize("NFKC").trim();
  if (typed.length > LONGEST_TIME) return UNREADABLE;
  // Seconds, or a thousandth of that as often as it takes. Fewer digits would be a year, or a date without dashes.
  const digits = /^(\d{9,10}|\d{12,13}|\d{16}|\d{19})(\.\d+)?$/.exec(typed)?.[1]?.length;
  if (digits) return { time: Math.round(Number(typed) * 1000 ** (1 - Math.ceil((digits - 10) / 3))) };

  const options = { zone: habits.timeZone, setZone: true };
  const written = [
    () => (/^\d{4}-?\d\d-?\d\d/.test(typed) ? DateTime.fromISO(typed, options) : UNREADABLE),
    () => DateTime.fromRFC2822(typed, options),
    () => spelledOut(typed.toLowerCase(), habits),
  ];
  let read: DateTime | { problem: string } = UNREADABLE;
  for (const spelling of written) {
    read = spelling();
    if (read instanceof DateTime && read.toMillis() >= 0) return { time: read.toMillis(), assumed: !hasZone(typed) };
  }
  return "problem" in read ? read : UNREADABLE;
}

const hasZone = (typed: string): boolean =>
  /(?:\dz$|\dT?\d{4}[+-]|:\d\d(?:[.,]\d+)?\s*(?:[ap]m\s*)?(?:[+-]\d|z\b|utc|gmt|[ecmp][sd]t))/i.test(typed);

function spelledOut(typed: string, { timeZone, dateOrder }: DateHabits): DateTime | { problem: string } {
  const clock = CLOCK.exec(typed);
  const [whole = "", chinese, hours = "0", minute = "0", second = "0", fraction = "0", half] = clock ?? [];
  const after = clock ? typed.slice(clock.index + whole.length) : "";
  const [zoned = "", utc, sign, zoneHours, zoneMinutes = "00"] = ZONE.exec(after) ?? [];
  const date = dayOf(`${typed.slice(0, clock?.index)} ${after.slice(zoned.length)}`, dateOrder);
  if ("problem" in date) return date;
  const hour = half || chinese ? (Number(hours) % 12) + (half === "p" || chinese === "下午" ? 12 : 0) : Number(hours);
  const millisecond = Number(fraction.padEnd(3, "0").slice(0, 3));
  const zone = sign ? `UTC${sign}${zoneHours}:${zoneMinutes}` : utc ? "UTC" : timeZone;
  return DateTime.fromObject({ ...date, hour, minute: Number(minute), second: Number(second), millisecond }, { zone });
}

type Day = { year: number; month: number; day: number };

function dayOf(typed: string, order: DateHabits["dateOrder"]): Day | { problem: string } {
  const bare = typed.replace(WEEKDAY, " ").replace(/(?<=\d)(?:st|nd|rd|th)\b/, "");
  const parts = bare.split(/[\s,./年月日-]+/).filter(Boolean);
  const numbers = parts.filter((part) => /^\d+$/.test(part));
  const name = parts.find((part) => !numbers.includes(part));
  const yearFirst = numbers[0]?.length === 4;
  const year = yearFirst ? numbers.shift() : numbers.pop();
  if (parts.length !== 3 || !year) return UNREADABLE;
  if (year.length !== 4) return { problem: "has no four-digit year. Write it as 2024-02-01T09:30:00Z" };

  const [first = 0, second = 0] = numbers.map(Number);
  const on = (month: number, day: number): Day | typeof UNREADABLE =>
    month > 0 && day > 0 ? { year: Number(year), month, day } : UNREADABLE;
  if (name) return on(MONTHS.indexOf(name.slice(0, 3)) + 1, first);
  if (yearFirst || order === "mdy" || (!order && second > 12)) return on(first, second);
  if (order === "dmy" || first > 12 || first === second) return on(second, first);
  return { problem: "may have the day or the month first. Say which, with --dates dmy or --dates mdy" };
}
