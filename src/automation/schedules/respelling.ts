import { fold } from "../../core/text.ts";
import { DAY_NAME } from "./days.ts";
import { NUMBER, numberOf } from "./numerals.ts";

/** A way to type a time, and the same in words that the parsers know. `today` is on the local calendar, as if in UTC. */
type Respelling = [RegExp, (groups: (string | undefined)[], today: Date) => string];

const SPELLED = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const [TRADITIONAL, SIMPLIFIED] = ["個這後週禮點鐘時號兩過", "个这后周礼点钟时号两过"];
const HAN_TIME = `[\\d每個这這下後週禮拜點鐘時號兩過天小分半月最之以一二三四五六七八九十]`;
const HAN_LENGTH = `(?:(${NUMBER})?个?(半)?个?(?:小时|钟头)(?:(${NUMBER})分钟?)?)`;
/** Further on, "at 221 Baker Street" and "finish it by EOD" belong to the task. */
const WHERE_AN_HOUR_OPENS = `(?<=^|^(?:today|tomorrow|(?:on |every )?(?:(?:week)?days?|${DAY_NAME})) )`;

const pattern = (source: string): RegExp => new RegExp(source, "gi");
const minutes = (hours = "", half?: string, more = ""): number =>
  numberOf(hours) * 60 + (half ? 30 : 0) + numberOf(more);

/** For any timing. Each sees what those before it wrote. */
export const WORDINGS: Respelling[] = [
  [
    pattern(`${HAN_TIME}{2,12}`),
    ([phrase = ""]) => [...phrase].map((one) => SIMPLIFIED[TRADITIONAL.indexOf(one)] ?? one).join(""),
  ],
  [
    pattern(`\\b(at|every|half past|quarter past|quarter to) (${SPELLED.join("|")})\\b`),
    ([, lead, word = ""]) => `${lead} ${SPELLED.indexOf(fold(word)) + 1}`,
  ],
  [/\b(?:a )?(half|quarter) past (\d{1,2})/gi, ([, part = "", hour]) => `${hour}:${fold(part) === "half" ? 30 : 15}`],
  [/\b(?:a )?quarter to (\d{1,2})/gi, ([, hour]) => `${Number(hour) - 1 || 12}:45`],
  [/(?<=\d) in the (morning|afternoon|evening)\b/gi, ([, part = ""]) => (fold(part) === "morning" ? "am" : "pm")],
  [/(?<=days?) in the (morning|afternoon|evening)\b/gi, ([, part]) => ` ${part}`],
  [
    pattern(`${WHERE_AN_HOUR_OPENS}at ([01]?\\d|2[0-3])([0-5]\\d)(?= |[ap]m\\b|$)`),
    ([, hour, minute]) => `at ${hour}:${minute}`,
  ],
  [
    pattern(
      `${WHERE_AN_HOUR_OPENS}(?:(?:at|by) )?(?:EOD|(?:the )?end of (?:the )?day)\\b(?! (?:report|summary|update)s?\\b)`,
    ),
    () => "at 5pm",
  ],
  [/中午([12一两])点/g, ([, hour]) => `下午${hour}点`],
  [/点([一三])刻/g, ([, quarters = ""]) => `点${numberOf(quarters) * 15}分`],
  [/(?<!the )\bday after tomorrow/gi, () => "the day after tomorrow"],
  [/\b(at \d[\d:]*) (tomorrow (?:morning|afternoon|evening|night))/gi, ([, clock, day]) => `${day} ${clock}`],
  [/\bevery half(?: an)?[ -]hour\b/gi, () => "every 30 minutes"],
  [
    /\bevery (\d+) ?h(?:ours?)? ?(?:and )?(\d+) ?m(?:in(?:ute)?s?)?\b/gi,
    ([, hours, more]) => `every ${minutes(hours, undefined, more)} minutes`,
  ],
  [pattern(`\\bevery other (${DAY_NAME})\\b`), ([, day]) => `every 2 weeks on ${day}`],
  [/^(?:bi-?weekly|fortnightly|every fortnight)\b/gi, () => "every 2 weeks"],
  [/(?<=\bevery \w+ (?:days|weeks?)),? (?:starting(?: on| from)?|from) /gi, () => " on "],
  [/^nightly\b/gi, () => "every night"],
  [/^@(hourly|daily|weekly|monthly)\b/gi, ([, word = ""]) => word],
  [/每([早晚])[上晨]?/g, ([, part]) => `每天${part}上`],
  [/每隔一(天|周)/g, ([, unit]) => `每2${unit}`],
  [pattern(`每隔?${HAN_LENGTH}`), ([, ...length]) => `每${minutes(...length) || 60}分钟`],
  [pattern(`(?=半|${NUMBER})${HAN_LENGTH}[之以]?后`), ([, ...length]) => `${minutes(...length)}分钟后`],
  [pattern(`^再?过(${NUMBER}|半)(分钟|个?小时|天)后?`), ([, count, unit]) => `${count}${unit}后`],
  [pattern(`(${NUMBER})个?(?:周|星期|礼拜)[之以]?后`), ([, count = ""]) => `${numberOf(count) * 7}天后`],
];

const inMonth = (today: Date, ahead: number, date: number): Date =>
  new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + ahead, date));

/** The next day that has this date, at least `ahead` months on. */
const nextDate = (today: Date, date: number, ahead = 0): Date | undefined =>
  [0, 1, 2].map((more) => inMonth(today, ahead + more, date)).find((day) => day.getUTCDate() === date && day >= today);

const inChinese = (day?: Date): string | undefined =>
  day && `${day.getUTCFullYear()}年${day.getUTCMonth() + 1}月${day.getUTCDate()}日`;

/** For a timing that does not repeat. */
export const DATES: Respelling[] = [
  [
    /(?:^(?:on )?|\bon )the (\d{1,2})(?:st|nd|rd|th)\b(?! of\b| floor| (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))/gi,
    ([phrase = "", date], today) => nextDate(today, Number(date))?.toISOString().slice(0, 10) ?? phrase,
  ],
  [
    pattern(`^(?:(下)个?月|这个?月|本月)?(${NUMBER})[号日](?![楼线内后])`),
    ([phrase = "", next, date = ""], today) => inChinese(nextDate(today, numberOf(date), next ? 1 : 0)) ?? phrase,
  ],
  [/^(?:(下)个?|这个?|本)?月[底末]/g, ([, next], today) => inChinese(inMonth(today, next ? 2 : 1, 0)) ?? ""],
  [
    pattern(`(${NUMBER})个月[之以]?后`),
    ([, count = ""], today) => inChinese(inMonth(today, numberOf(count), today.getUTCDate())) ?? "",
  ],
];

/** `restore` gives back, as they were typed, the words that turned out to be part of the task. */
export function respelled(
  typed: string,
  respellings: Respelling[],
  today: Date,
): { text: string; restore(rest: string): string } {
  const made: { from: string; to: string }[] = [];
  let text = typed;
  for (const [wording, plain] of respellings) {
    text = text.replace(wording, (...found) => {
      const [from, to] = [found[0], plain(found.slice(0, -2), today)];
      if (to !== from) made.unshift({ from, to });
      return to;
    });
  }
  return { text, restore: (rest) => made.reduce((some, { from, to }) => some.replace(to, () => from), rest) };
}
