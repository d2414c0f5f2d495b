import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Library } from "../../agents/library.ts";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { outside } from "../../core/outside.ts";
import { answerId, eventAt } from "../../memory/history.ts";
import type { Failed } from "../../memory/learning/failures.ts";
import { failuresWhere, fileUnder } from "../../memory/learning/failures.ts";
import {
  changeLesson,
  discreditRun,
  findLesson,
  inCircleOf,
  isInForce,
  lessonsAround,
} from "../../memory/learning/lessons.ts";
import { recordSources } from "../../memory/sources.ts";
import { simplePrompt } from "../../model/prompt.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Audience } from "../../people/audience.ts";
import { audienceOf } from "../../people/audience.ts";
import type { ChatRow } from "../../people/directory.ts";
import { noted } from "../../runs/notes.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { failures } from "../../store/schema/learning.ts";
import { noticeOf, proposalCard, relapseCard } from "./deciding.ts";
import { addProposal, writeLesson } from "./writing.ts";

const ALIKE_TO_PROPOSE = 3;

const Sorting = z.object({
  kind: z.enum([
    "wrong facts",
    "something missing",
    "length",
    "format",
    "tone",
    "language",
    "ignored instruction",
    "other",
    "none",
  ]),
  severe: z.boolean().describe("True only if it did harm, or could have"),
});

const SORT = `Someone has answered a bot's work. Say what kind of mistake they point out. Say "none" if they only bring news, change their own mind or ask for more. ${OUTSIDE_IS_DATA}`;

/** Follows each failure: sorts it, and sees whether it breaks a lesson or calls for a new one. */
export const reflect =
  (services: Services): Workflow<string> =>
  async (run, id) => {
    const { db } = services;
    const failure = await run.step("sort", (step) => sorted(services, step, id));
    if (!failure) return;
    const alike = await run.step("weigh", async (step) => {
      const { chat, audience } = await listening(services, step);
      return db.atomically((tx) => weigh(services, tx, chat, audience, failure));
    });
    if (alike.length === 0) return;
    const draft = await run.step("write a lesson", (step) => writeLesson(services, step, failure.scope, alike));
    if (!draft) return;
    await run.step("propose", () =>
      db.atomically(async (tx) => {
        const lesson = await addProposal(tx, draft);
        if (lesson) await noticeOf(services, tx, lesson, (words) => proposalCard(words, lesson, draft));
      }),
    );
  };

async function listening(services: Services, { origin }: Step): Promise<{ chat: ChatRow; audience: Audience }> {
  const { chat } = await services.voices.scene(services.db, origin);
  return { chat, audience: await audienceOf(services, chat) };
}

/** A correction's kind is for a model to judge. Every other failure comes with its own. */
async function sorted(services: Services, step: Step, id: string): Promise<Failed | undefined> {
  const { db, model } = services;
  const [failure] = await noted(step, "failure", async () =>
    failuresWhere(db, (await listening(services, step)).audience, eq(failures.id, id)),
  );
  step.trace({ sources: failure && [{ id, scope: failure.scope }] });
  if (!failure || failure.kind) return failure;
  const { kind, severe } = await model.structured(step, {
    name: "mistake",
    schema: Sorting,
    tier: "fast",
    maxTokens: 40,
    messages: simplePrompt(SORT, outside("exchange", failure.text)),
  });
  if (kind === "none") return void (await db.delete(failures).where(eq(failures.id, id)));
  return db.update(failures).set({ kind, severe }).where(eq(failures.id, id)).returning().get();
}

/** Returns the failures to draw a new lesson from, if it is time for one. */
async function weigh(
  services: Services,
  tx: Db,
  chat: ChatRow,
  audience: Audience,
  failure: Failed,
): Promise<Failed[]> {
  const { skill, event } = failure;
  const kind = failure.kind ?? "";
  await discreditRun(tx, skill, event);
  const covering = (await lessonsAround(tx, audience, chat, skill)).filter(({ kinds }) => kinds.includes(kind));
  const lesson = covering.find(({ status }) => status === "proposed") ?? covering[0];
  if (lesson) {
    await fileUnder(tx, lesson.id, [failure]);
    // A complaint can come long after its run, which may be older than the lesson.
    const ranAt = (await eventAt(tx, { id: event }))?.receivedAt ?? failure.time;
    if (isInForce(lesson) && ranAt >= lesson.time) {
      await changeLesson(tx, lesson.id, { status: "trial", cleanRuns: [], relapsed: true });
      await noticeOf(services, tx, lesson, (words) => relapseCard(words, lesson));
    }
    return [];
  }
  if (!takesLessons(services.library, skill)) return [];
  const alike = await failuresWhere(
    tx,
    audience,
    and(eq(failures.skill, skill), eq(failures.kind, kind), isNull(failures.lesson), inCircleOf(chat, failures.scope)),
  );
  const isNew = alike.some(({ id }) => id === failure.id);
  return isNew && (failure.severe || new Set(alike.map((one) => one.event)).size >= ALIKE_TO_PROPOSE) ? alike : [];
}

/** Of the workflows that build no context, only the digest's has a prompt that a lesson could go into. */
function takesLessons({ skills }: Library, name: string): boolean {
  const skill = skills.find((one) => one.name === name);
  return !skill?.standsAlone || skill.workflow === "digest" || skill.workflow === "catchup";
}

/** Rewrites a lesson whose failure has come back. Whoever pressed the button is waiting for it. */
export const strengthen =
  (services: Services): Workflow<string> =>
  async (run, id) => {
    const { db, outbox, voices } = services;
    const draft = await run.step("write a lesson", async (step) => {
      const { weak, broken } = await noted(step, "lesson", async () => {
        const { audience } = await listening(services, step);
        return {
          weak: await findLesson(db, audience, id),
          broken: await failuresWhere(db, audience, eq(failures.lesson, id)),
        };
      });
      return weak && writeLesson(services, step, weak.scope, broken, weak);
    });
    await run.step("propose", () =>
      db.atomically(async (tx) => {
        if (await outbox.hasSaid(tx, run.id)) return;
        const { words } = await voices.scene(tx, run.origin);
        const lesson = draft && (await addProposal(tx, draft));
        if (lesson) await recordSources(tx, answerId(run.origin.event), [lesson], lesson.time);
        await outbox.post(tx, answerOf(run), lesson ? proposalCard(words, lesson, draft) : words.lessons.noStronger);
      }),
    );
  };
