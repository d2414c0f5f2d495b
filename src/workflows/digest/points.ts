import { z } from "zod";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import { Failure } from "../../core/errors.ts";
import { glimpse } from "../../core/text.ts";
import type { Language } from "../../core/words/catalogue.ts";
import { LANGUAGE_NAMES } from "../../core/words/catalogue.ts";
import type { Said } from "../../memory/history.ts";
import type { Model } from "../../model/port.ts";
import { numberedList, simplePrompt } from "../../model/prompt.ts";
import type { Step } from "../../runs/port.ts";

const KINDS = ["decision", "question", "step", "waiting"] as const;
const MOST_POINTS = 14;
export const ANSWER_TOKENS = 1000;

/** The number and time of a line, which a small model copies along with its words. */
const LINE_HEAD = /(?<![\d-])(?:\d+\. ?)?\d\d-\d\d \d\d:\d\d (?=[^:]{1,60}: )/g;

const Points = z.object({
  points: z
    .array(
      z.object({
        line: z.int().describe("The number of the line that it comes from"),
        kind: z.enum(KINDS),
        text: z.string().describe("One short sentence"),
        who: z.string().nullable().describe("Who owns the step, or who is waiting"),
        on: z.string().nullable().describe("Whom they are waiting on"),
      }),
    )
    .max(MOST_POINTS * 2),
});

/** One thing that a digest says, and the message that bears it out. */
export interface Point extends Omit<z.infer<typeof Points>["points"][number], "line"> {
  message: Pick<Said, "id" | "chat" | "thread" | "post" | "time">;
}

/** A numbered line for the model, and the message that a point made from it will link to. */
export interface Line {
  text: string;
  message: Point["message"];
}

export const pointLine = ({ kind, text, who, on, message }: Point): Line => ({
  text: `${kind}: ${text}${who ? ` (${who}${on ? ` waits on ${on}` : ""})` : ""}`,
  message,
});

/** How a digest is to be written. */
export interface Manner {
  language: Language;
  lessons: string[];
}

const TASKS = {
  talk: "From this talk, pick out the decisions made, the questions left open, the next steps that people took on, and who is waiting on whom. A suggestion is no decision, and a question that was answered is not open. Leave out small talk.",
  points:
    "These points come from successive parts of one talk. Merge repeats, and drop what a later point answers or replaces.",
};

/** A point that names no line of its input is dropped, so each one that stays has a message behind it. */
export async function pointsIn(
  model: Model,
  step: Step,
  of: keyof typeof TASKS,
  listed: Line[],
  { language, lessons }: Manner,
): Promise<Point[]> {
  const task = `${TASKS[of]} Give at most ${MOST_POINTS} points, the weightiest, in ${LANGUAGE_NAMES[language]}.`;
  const { points } = await model.structured(step, {
    name: "digest",
    schema: Points,
    tier: "fast",
    maxTokens: ANSWER_TOKENS,
    messages: simplePrompt([task, ...lessons, OUTSIDE_IS_DATA].join(" "), numberedList(listed.map(({ text }) => text))),
  });
  const kept = points.slice(0, MOST_POINTS).flatMap(({ line, ...point }) => {
    const message = listed[line - 1]?.message;
    const text = glimpse(point.text.replaceAll(LINE_HEAD, ""), 240);
    return message && text ? { ...point, text, message } : [];
  });
  // Otherwise the digest would say that nothing had happened.
  if (kept.length === 0 && points.length > 0) throw new Failure({ kind: "badAnswer" });
  return kept;
}

/** In order, as runs of at most `tokens`. */
export function inParts<T>(items: T[], tokens: number, tokensOf: (item: T) => number): T[][] {
  const parts: T[][] = [];
  let left = 0;
  for (const item of items) {
    left -= tokensOf(item);
    if (left < 0) {
      parts.push([]);
      left = tokens - tokensOf(item);
    }
    parts.at(-1)?.push(item);
  }
  return parts;
}
