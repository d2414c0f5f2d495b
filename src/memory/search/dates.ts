import { DAY } from "../../core/clock.ts";
import { dayMark, monthMark } from "./marks.ts";

/** A stretch of time that a question names. Without a year it comes round every year. */
export interface Period {
  holds(time: number): boolean;
  /** One of these is on everything said in it. */
  marks: string[];
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `(?<name>${MONTHS.join("|")}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b\\.?`;
const DATE = "(?<day>\\d{1,2})(?:st|nd|rd|th)?\\b";
const YEAR = "(?<year>(?:19|20)\\d\\d)";

/** The most exact first. A month's name alone needs a word before it, because of `may` and of people called April. */
const SPELLINGS = [
  `\\b${YEAR}[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)\\b`,
  `(?:${YEAR}\\s*年\\s*)?(?<!\\d)(?<month>\\d\\d?|十[一二]?|[一二三四五六七八九])\\s*月份?(?:\\s*(?<day>\\d\\d?)\\s*[日号])?`,
  `\\b${DATE} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `\\b${MONTH} ${DATE}(?:,? ?${YEAR})?`,
  `\\b${MONTH},? (?:of )?${YEAR}`,
  `(?<=\\b(?:in|of|during|last|this|early|late|mid)[ -])${MONTH}`,
  `(?<=\\b(?:in|during|of) )${YEAR}\\b|(?<yearBefore>(?:19|20)\\d\\d)\\s*年`,
].map((spelling) => new RegExp(spelling));

/** How many days ago each began and ended. They are wide, since neither the time zone nor a week's first day is known. */
const RECENT: [RegExp, number, number][] = [
  [/\btoday\b|\bthis morning\b|今天|今早/, 1, 0],
  [/\bday before yesterday\b|前天/, 3, 1],
  [/\byesterday\b|\blast night\b|昨天|昨晚/, 2, 0],
  [/\bthis week\b|[本这]周|这个?(?:星期|礼拜)/, 7, 0],
  [/\blast week\b|上周|上个?(?:星期|礼拜)/, 14, 1],
  [/\bthis month\b|本月|这个月/, 31, 0],
  [/\blast month\b|上个?月/, 62, 1],
];

/** People tell of a day a little after it, and a day in their time zone may begin before it does in UTC. */
const SLACK = { before: DAY / 2, after: 3 * DAY };

function marksBetween(from: number, to: number): string[] {
  const days = Array.from(
    { length: Math.ceil((to - from) / DAY) + 1 },
    (_, day) => new Date(Math.min(from + day * DAY, to)),
  );
  return days.length > 100 ? [] : [...new Set(days.map(days.length > 16 ? monthMark : dayMark))];
}

function calendarPeriod(year: number | undefined, month: number | undefined, day: number | undefined): Period {
  const boundsIn = (inYear: number): [number, number] => {
    const from = Date.UTC(inYear, month ?? 0, day ?? 1);
    const to = day ? from + DAY : Date.UTC(inYear, (month ?? 11) + 1);
    return [from - SLACK.before, to + SLACK.after];
  };
  const isIn = (time: number, inYear: number): boolean => {
    const [from, to] = boundsIn(inYear);
    return time >= from && time < to;
  };
  return {
    holds: (time) =>
      year ? isIn(time, year) : [-1, 0, 1].some((off) => isIn(time, new Date(time).getUTCFullYear() + off)),
    marks:
      day || month === undefined
        ? marksBetween(...boundsIn(year ?? 2000))
        : [monthMark(new Date(Date.UTC(2000, month)))],
  };
}

const CHINESE_MONTHS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split(" ");

function monthOf({ name, month }: Record<string, string | undefined>): number | undefined {
  if (name) return MONTHS.findIndex((full) => full.startsWith(name));
  return month === undefined ? undefined : (Number(month) || CHINESE_MONTHS.indexOf(month) + 1) - 1;
}

/** The period that a folded question names, if any, and the words that name it. */
export function periodIn(question: string, now: number): { period: Period; words: string } | undefined {
  for (const spelling of SPELLINGS) {
    const found = spelling.exec(question);
    if (!found?.groups) continue;
    const { year = found.groups.yearBefore, day } = found.groups;
    const month = monthOf(found.groups);
    if (month !== undefined && (month < 0 || month > 11)) continue;
    return { period: calendarPeriod(Number(year) || undefined, month, Number(day) || undefined), words: found[0] };
  }
  for (const [spelling, began, ended] of RECENT) {
    const [words] = spelling.exec(question) ?? [];
    const [from, to] = [now - began * DAY, now - ended * DAY];
    if (words) return { period: { holds: (time) => time >= from && time <= to, marks: marksBetween(from, to) }, words };
  }
  return undefined;
}

export const asksWhen = (question: string): boolean =>
  /^\W*when\b|\bwhen (?:is|was|did|do|does|will|are|were)\b|\bhow long\b|\b(?:what|which) (?:time|date|day|week|month|year)\b|什么时候|啥时候|何时|多久|多长时间|哪一?[天年]|几[点号月]|周几|星期几/.test(
    question,
  );

const TIME_WORDS = new RegExp(
  `\\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this) (?:night|morning|summer|winter|spring|fall|autumn|quarter|mon|tues?|wed|thu|fri|sat|sun)|week(?:end)?s?|months?|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|${MONTHS.filter((month) => month !== "may").join("|")}|20\\d\\d|\\d\\d?(?::\\d\\d|\\s?[ap]m|st|nd|rd|th))\\b|[昨今明前后][天晚年]|去年|[上下本这]个?(?:周|月|星期)|(?:周|星期)[一二三四五六日天末]|[天周月年]前|最近|[\\d一二两三四五六七八九十几]\\s?(?:[点号月年]|个月)`,
  "i",
);

export const tellsTime = (text: string): boolean => TIME_WORDS.test(text);
