import { fold } from "../../core/text.ts";
import { NUMBER, numberOf } from "./numerals.ts";

export const DAY_NAME = "(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?s?";
const DAY_LIST = `${DAY_NAME}(?:(?:\\s*[,&/–-]\\s*|,? and | to | through | )${DAY_NAME})*`;
const HAN_DAY = "(?:[一二三四五六日天]|[1-7](?![\\d:]))(?!点)";
const HAN_WEEK = "(?:周|星期|礼拜)";
const DATE_LIST = "\\d{1,2}(?:st|nd|rd|th)?(?:(?:,|,? and) (?:the )?\\d{1,2}(?:st|nd|rd|th))*";
const WEEK = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const ORDINALS = ["fir", "sec", "thi", "fou"];

const pattern = (...ways: string[]): RegExp => new RegExp(ways.join("|"), "i");

/** `Mon, Wed to Fri` or `一到周五`, as a cron field. */
function weekdays(names: string): string {
  const numbered = fold(names)
    .replaceAll(/[一二三四五六日天1-7]/g, (name) => `${numberOf(name) % 7}`)
    .replaceAll(/ to | through |[到至–]/g, "-")
    .replaceAll(/[a-z]+/g, (name) => (name === "and" ? "" : `${WEEK.indexOf(name.slice(0, 3))}`));
  // Cron has no range that goes round the weekend, but has Sunday at both ends.
  return [...numbered.matchAll(/(\d)(?: ?-\D*(\d))?/g)]
    .map(([, from = "", to]) =>
      !to ? from : from <= to ? `${from}-${to}` : to === "0" ? `${from}-7` : `0-${to},${from}-6`,
    )
    .join();
}

/** Whoever says the 31st does not mean to leave five months out. */
const dates = (list: string): string =>
  (list.match(new RegExp(NUMBER, "g")) ?? []).map((date) => (numberOf(date) === 31 ? "L" : numberOf(date))).join();

function nthWeekday(nth: string, name: string): string {
  const number = numberOf(nth.replace(/(?<=\d)\D+/, "")) || ORDINALS.indexOf(fold(nth).slice(0, 3)) + 1;
  return `* * ${weekdays(name)}${number ? `#${number}` : "L"}`;
}

/** Ways to say which days, each with the last three fields of its cron line. It gets the groups that matched. */
export const DAYS: [RegExp, (...groups: string[]) => string][] = [
  [/\b(?:every (?:week|work|working |business )day|(?:on )?(?:week|work)days)\b|每个?工作日|^工作日/i, () => "* * 1-5"],
  [/\b(?:every weekend|(?:on )?weekends)\b|每个?周末/i, () => "* * 0,6"],
  [
    pattern(
      `\\b(?:every |(?:on )?the )?(first|second|third|fourth|last|[1-4](?:st|nd|rd|th)) (${DAY_NAME}) of (?:every|each|the) month\\b`,
      `每个?月的?(?:第([一二三四1-4])|(最后)一)个${HAN_WEEK}(${HAN_DAY})`,
    ),
    (nth = "", name = "") => nthWeekday(nth, name),
  ],
  [
    pattern(
      `\\b(?:every (?:week (?:on )?)?|weekly (?:on )?|each |(?:on )?(?=[a-z]+days\\b|${DAY_NAME}(?: ?[–-] ?| to | through |(?:, ?|/)${DAY_NAME}(?:, ?|/|,? and ))${DAY_NAME}\\b))(${DAY_LIST})\\b`,
      `(?:每个?${HAN_WEEK}的?${HAN_WEEK}?|^${HAN_WEEK}(?=.[到至]))(${HAN_DAY}(?:[、,，和到至]?${HAN_WEEK}?${HAN_DAY})*)`,
    ),
    (names = "") => `* * ${weekdays(names)}`,
  ],
  [
    /\b(?:on )?(?:the )?last day of (?:every|each|the) month\b|\b(?:every month|monthly) on the last day\b|\b(?:at )?(?:the )?end of (?:every|each) month\b|每个?月(?:的?最后一天|月?[底末])/i,
    () => "L * *",
  ],
  [
    pattern(
      `\\b(?:every month|monthly) on the (${DATE_LIST})\\b`,
      `\\b(?:every |(?:on )?(?:the )?)(${DATE_LIST}) of (?:every|each) month\\b`,
      `\\bevery (?=\\d+[a-z]{2})(${DATE_LIST})(?: of the month)?\\b(?! ${DAY_NAME}\\b| day| week)`,
      `每个?月的?(${NUMBER}[号日](?:[、,，和]${NUMBER}[号日])*)`,
    ),
    (list = "") => `${dates(list)} * *`,
  ],
  [/\b(?:every month|monthly)\b|每个?月/i, () => "1 * *"],
  [/\b(?:every quarter|quarterly)\b|每个?季度/i, () => "1 1,4,7,10 *"],
  [/\b(?:every week|weekly)\b|每个?(?:周|星期)/i, () => "* * 1"],
  [/\b(?:(?:every|each) ?day|daily)\b|\b(?:every|each) (?=morning|afternoon|evening|night)|每[天日]/i, () => "* * *"],
];
