import { DAY, HOUR, MINUTE } from "../../core/clock.ts";
import { durationOf } from "../../core/time.ts";

/** Each part ends on a word, or a long gap would be searched from each of its spaces. */
const GOAL =
  /^(.*?\S)(?:\s+until\s+|[,，]?\s*直到\s*)(\S|\S.*?\S)(?:,?\s+without\s+(.+)|[,，]\s*(?:且|并且)?(不.+))?[.。]?$/is;

/** The constraint may also come before the condition. */
export function readGoal(input: string): { task?: string; condition?: string; constraint?: string } {
  const [, task = "", condition, english, chinese] = GOAL.exec(input.trim()) ?? [];
  if (english || chinese) return { task, condition, constraint: english ? `without ${english}` : chinese };
  const [, bare = task, constraint] = /^(.*?\S),?\s+(without\s.+?),?$/is.exec(task) ?? [];
  return { task: bare, condition, constraint };
}

const USUAL_LENGTH = 8 * HOUR;
const LONGEST = 7 * DAY;
export const MOST_ROUNDS = 200;

const LENGTH =
  "(?:(?:\\d+(?:\\.\\d+)?|an?\\b)\\s*)?(?:(?:[mhdw]|min(?:ute)?s?|hrs?|hours?|days?|weeks?)\\b|分钟|个?小时|天)";
const LASTING = `(?:for\\s+|持续\\s*)(${LENGTH})`;
const LOOP = new RegExp(`^(?:every\\s+|每\\s*)?(${LENGTH})[\\s,，]*(?:${LASTING})?[\\s:：,，]*(.+)$`, "is");
const LASTING_AT_END = new RegExp(`[\\s,，]${LASTING}$`, "i");

/** Undefined if it cannot be read, or asks for too much. */
export function readLoop(input: string): { prompt: string; every: number; length: number; rounds: number } | undefined {
  const [, often = "", long, task = ""] = LOOP.exec(input) ?? [];
  const [ending = "", said = long] = (!long && LASTING_AT_END.exec(task)) || [];
  const prompt = task.slice(0, task.length - ending.length).replace(/(?<![\s,，])[\s,，]+$/, "");
  const lengthOf = (typed: string): number => durationOf(typed.replace(/^an?\s+/i, "")) ?? 0;
  const every = lengthOf(often);
  const usual = every < USUAL_LENGTH ? Math.min(USUAL_LENGTH, every * MOST_ROUNDS) : LONGEST;
  const length = said ? lengthOf(said) : usual;
  const rounds = Math.ceil(length / every);
  return prompt && every >= MINUTE && length <= LONGEST && rounds > 0 && rounds <= MOST_ROUNDS
    ? { prompt, every, length, rounds }
    : undefined;
}
