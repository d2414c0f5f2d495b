import { z } from "zod";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { outside } from "../../core/outside.ts";
import { asSource } from "../../core/source.ts";
import { glimpse } from "../../core/text.ts";
import type { Failed } from "../../memory/learning/failures.ts";
import { fileUnder } from "../../memory/learning/failures.ts";
import type { Lesson } from "../../memory/learning/lessons.ts";
import { isInForce, lessonsAround, MOST_LESSONS, newLessonId } from "../../memory/learning/lessons.ts";
import { recordSources } from "../../memory/sources.ts";
import { overlap } from "../../memory/terms.ts";
import { numberedList, promptText, simplePrompt } from "../../model/prompt.ts";
import { audienceOf } from "../../people/audience.ts";
import { findChat } from "../../people/directory.ts";
import { noted } from "../../runs/notes.ts";
import type { Step } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { lessons } from "../../store/schema/learning.ts";

const MOST_SHOWN = 5;
const LONGEST_LESSON = 300;

const Written = z.object({
  lesson: z.string().describe('One or two imperative sentences, or "" if the failures have nothing in common'),
  merges: z.array(z.int()).describe("The numbers of the present lessons whose place it takes"),
});

const INSTRUCTIONS = `A bot keeps making a mistake. Write the lesson that would have prevented it, in the language of the failures. It goes into every later prompt, so make it concrete and general: no names, no details of one request. Where a present lesson is on the same matter, merge the two and keep all that it says. ${OUTSIDE_IS_DATA}`;

/** A lesson that is yet to be stored, and what it comes from. */
export interface Draft {
  lesson: Lesson;
  causes: Failed[];
  replaced: Lesson[];
  /** All the lessons that its writer was shown. */
  seen: Lesson[];
}

/** Undefined if the model sees nothing to learn. A skill that has all the lessons it may have gets none without a merger. */
export async function writeLesson(
  services: Services,
  step: Step,
  scope: string,
  causes: Failed[],
  weak?: Lesson,
): Promise<Draft | undefined> {
  const { db, clock, model, voices } = services;
  const skill = (weak ?? causes[0])?.skill;
  const present = await noted(step, "lessons", async () => {
    const home = await findChat(db, scope);
    if (!home || !skill) return undefined;
    const audience = await audienceOf(services, (await voices.scene(db, step.origin)).chat);
    return (await lessonsAround(db, audience, home, skill)).filter(isInForce);
  });
  if (!present || !skill) return undefined;
  const told = causes
    .slice(0, MOST_SHOWN)
    .map(({ kind, text }) => outside("failure", `Kind: ${kind}\n${text}`))
    .join("\n");
  const [nearest] = present.toSorted((one, other) => overlap(other.text, told) - overlap(one.text, told));
  const needed = present.find(({ id }) => id === weak?.id) ?? (present.length >= MOST_LESSONS ? nearest : undefined);
  step.trace({ sources: [...causes, ...present].map(asSource) });

  const material = promptText(
    `The skill: ${skill}`,
    present.length > 0 && `Its present lessons:\n${numberedList(present.map(({ text }) => text))}`,
    `The failures:\n${told}`,
    needed &&
      `Yours must take the place of lesson ${present.indexOf(needed) + 1}, ${weak ? "which has not been enough" : "since there is no room for another"}.`,
  );
  const written = await model.structured(step, {
    name: "lesson",
    schema: Written,
    tier: "strong",
    pinned: true,
    maxTokens: 250,
    messages: simplePrompt(INSTRUCTIONS, material),
  });
  const text = glimpse(written.lesson.trim(), LONGEST_LESSON);
  if (!text) return undefined;
  const replaced = present.filter((one, index) => one === needed || written.merges.includes(index + 1));
  const lesson: Lesson = {
    id: newLessonId(),
    skill,
    scope,
    text,
    status: "proposed",
    cleanRuns: [],
    relapsed: false,
    time: clock.now(),
    kinds: [...new Set([...causes.flatMap(({ kind }) => kind ?? []), ...replaced.flatMap(({ kinds }) => kinds)])],
    replaces: replaced.map(({ id }) => id),
  };
  return { lesson, causes, replaced, seen: present };
}

/** Undefined if it is stored already, or what it comes from has been forgotten meanwhile. */
export async function addProposal(tx: Db, { lesson, causes, seen }: Draft): Promise<Lesson | undefined> {
  if ((await fileUnder(tx, lesson.id, causes)) < causes.length) return undefined;
  const [added] = await tx.insert(lessons).values(lesson).onConflictDoNothing().returning();
  await recordSources(tx, lesson.id, [...causes, ...seen], lesson.time);
  return added;
}
