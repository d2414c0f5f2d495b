import { fold } from "./text.ts";

const PLEASANTRIES = new Set(
  `hi hello hey yo hiya good morning afternoon evening night gm gn bye goodbye see you later all everyone everybody team
  folks guys there thanks thank thx ty cheers a lot ok okay cool nice great yes yep no nope sure lol haha welcome`.split(
    /\s+/,
  ),
);
const CHINESE_PLEASANTRY =
  /^(你们?好|您好|大家|各位|早上?|上午|中午|下午|晚上?|安|好的?|嗨|哈+|喽|再见|拜拜|谢谢?|多谢|感谢|收到|嗯+|辛苦了?|[啊呀啦哦])+$/;

/** Also true of a message with no words at all. */
export const isGreeting = (text: string): boolean =>
  text.length < 60 &&
  (fold(text).match(/\p{L}+/gu) ?? []).every(
    (word) => PLEASANTRIES.has(word) || (word.length < 12 && CHINESE_PLEASANTRY.test(word)),
  );

export const sentencesOf = (text: string): string[] =>
  text
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

export const isQuestion = (sentence: string): boolean => /[?？]\s*$|[吗呢]$/.test(sentence);

/** Whether a text holds anything but greetings and questions. */
export const statesSomething = (text: string): boolean =>
  sentencesOf(text).some((one) => !isQuestion(one) && !isGreeting(one));

/** Whether a command's words only point at the message that it replies to. */
export const pointsAtQuote = (words: string): boolean =>
  /^((this|that|it)( one| message)?|这条?|那条?)?[.。!]?$/.test(fold(words).trim());
