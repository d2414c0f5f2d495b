import { DAY } from "../../core/clock.ts";
import { dateParser } from "../../core/moments.ts";
import { dayOf, durationOf, instantAt, wallAt } from "../../core/time.ts";

const SPELLED = ["one two three four five six seven eight nine ten".split(" "), [..."一二三四五六七八九十"]];
const COUNT = `\\d{1,4}|${SPELLED.flat().join("|")}|两`;
const LEAD = "(?:\\b(?:for|of|over|in|from|since)\\s+)?";
const UNIT = "(?:[mhdw]|min(?:ute)?s?|hours?|days?|weeks?|months?)\\b|个?(?:小时|天|周|星期|月)";
const MONTH = 30 * DAY;

/** Each gives the local calendar's time at which it began, from the midnight that began today. */
const CALENDAR: [string, (today: Date) => number][] = [
  ["\\btoday(?:'s)?|今[天日]", (today) => today.getTime()],
  ["\\byesterday(?:'s)?|昨[天日]", (today) => today.getTime() - DAY],
  ["\\bthis week\\b|[本这]周", (today) => today.getTime() - ((today.getUTCDay() + 6) % 7) * DAY],
  ["\\bthis month\\b|本月|这个月", (today) => today.getTime() - (today.getUTCDate() - 1) * DAY],
];
/** A bare unit is a length only when it stands alone, so that a group may be called Demo Day. */
const LENGTH = new RegExp(
  `${LEAD}(?:(?:\\b(?:the\\s+)?(?:last|past)\\s+|最?近|过去|上|^(?=\\w+$))(${COUNT})?|(?<!\\w)(${COUNT}))\\s*(${UNIT})(?:以来|内)?的?`,
  "i",
);

/** When the period that a text names began, and the text without it. */
export async function periodIn(text: string, now: number, zone: string): Promise<{ since?: number; rest: string }> {
  for (const [words, began] of CALENDAR) {
    const rest = text.replace(new RegExp(`${LEAD}(?:${words})(?:以来)?的?`, "i"), " ");
    if (rest !== text) return { since: instantAt(began(new Date(dayOf(now, zone))), zone), rest };
  }
  const dated = await sinceIn(text, now, zone);
  if (dated) return dated;
  const [phrase, led, bare, unit = ""] = LENGTH.exec(text) ?? [];
  if (!phrase) return { rest: text };
  const count = (led ?? bare ?? "1").toLowerCase().replace("两", "二");
  const times = Number(count) || Math.max(...SPELLED.map((words) => words.indexOf(count))) + 1;
  const length = /month|月/i.test(unit) ? MONTH : (durationOf(unit) ?? DAY);
  return { since: Math.max(0, now - times * length), rest: text.replace(phrase, " ") };
}

/** `since Monday`, `since 9am` or `周一以来`: the last time that it was so. */
async function sinceIn(text: string, now: number, zone: string): Promise<{ since: number; rest: string } | undefined> {
  const isChinese = text.includes("以来");
  if (!isChinese && !/\bsince\b/i.test(text)) return undefined;
  const parser = await dateParser(isChinese ? "zh" : "en");
  const wallNow = wallAt(now, zone);
  const [found] = parser.parse(text, { instant: new Date(wallNow), timezone: 0 });
  if (!found) return undefined;
  const { start } = found;
  const date = found.date();
  if (!start.isCertain("hour")) date.setUTCHours(0, 0, 0, 0);
  if (date.getTime() > wallNow) {
    if (start.isCertain("day")) date.setUTCFullYear(date.getUTCFullYear() - 1);
    else date.setUTCDate(date.getUTCDate() - (start.isCertain("weekday") ? 7 : 1));
  }
  if (date.getTime() > wallNow) return undefined;
  const rest = text.replace(found.text, " ").replace(/\bsince\b|[自从]?\s*以来的?/i, " ");
  return { since: instantAt(date.getTime(), zone), rest };
}
