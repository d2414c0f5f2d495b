import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Services } from "../../agents/services.ts";
import { findSkill } from "../../agents/skills/finding.ts";
import { commandNameOf } from "../../agents/skills/skill.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import type { Button, Reply } from "../../core/reply.ts";
import type { Words } from "../../core/words/index.ts";
import type { Lesson } from "../../memory/learning/lessons.ts";
import {
  changeLesson,
  findLesson,
  isInForce,
  lessonsAround,
  MOST_LESSONS,
  openLessons,
  putOnTrial,
  RUNS_TO_VERIFY,
  rollBack,
} from "../../memory/learning/lessons.ts";
import { dropNotices, leaveCards } from "../../memory/notices.ts";
import type { Action, Answer, Call, Command } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { admins, findChat, isAdmin } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { lessons } from "../../store/schema/learning.ts";
import type { Draft } from "./writing.ts";

const LESSON = "lesson";
const MOST_LISTED = 12;

const Choice = z.object({
  id: z.string(),
  choice: z.enum(["approve", "reject", "strengthen", "rollBack", "keep"]),
  /** It was pressed under a list: of this skill's lessons, or with "" of all. */
  under: z.string().optional(),
});
type Choice = z.infer<typeof Choice>["choice"];

const choicesFor = ({ status, relapsed }: Lesson): Choice[] =>
  status === "proposed" ? ["approve", "reject"] : relapsed ? ["strengthen", "rollBack", "keep"] : ["rollBack"];

export const lessonButtons = ({ lessons: say }: Words, lesson: Lesson, number?: number, under?: string): Button[] =>
  choicesFor(lesson).map((choice) => ({
    label: number ? `${say.choices[choice]} ${number}` : say.choices[choice],
    action: LESSON,
    value: { id: lesson.id, choice, under },
  }));

export const proposalCard = (
  words: Words,
  lesson: Lesson,
  { causes, replaced }: Pick<Draft, "causes" | "replaced">,
): Reply => ({
  ...words.lessons.proposal(
    lesson,
    new Set(causes.map(({ event }) => event)).size,
    replaced.map(({ text }) => text),
  ),
  buttons: [lessonButtons(words, lesson)],
});

export const relapseCard = (words: Words, lesson: Lesson): Reply => ({
  ...words.lessons.relapse(lesson),
  buttons: [lessonButtons(words, { ...lesson, relapsed: true })],
});

const isPersonal = async (db: Db, { scope }: Pick<Lesson, "scope">): Promise<boolean> =>
  (await findChat(db, scope))?.type === "private";

/** Leaves a card with whoever decides on a lesson: the person in whose private chat it arose, or else the admins. */
export async function noticeOf(
  services: Services,
  tx: Db,
  lesson: Lesson,
  card: (words: Words) => Reply,
): Promise<void> {
  const people = (await isPersonal(tx, lesson)) ? [lesson.scope] : (await admins(tx)).map(({ id }) => id);
  await leaveCards(services, tx, people, lesson, card);
}

/** `/lessons`, and the buttons on every card about one. */
export function lessonList({ runs, library }: Services): { command: Command; action: Action } {
  async function list({ tx, audience, words }: Call, skill: string): Promise<Answer> {
    const all = await openLessons(tx, audience, skill ? eq(lessons.skill, skill) : undefined);
    const waiting = (lesson: Lesson): number => Number(lesson.status === "proposed" || lesson.relapsed);
    const shown = all.sort((one, other) => waiting(other) - waiting(one)).slice(0, MOST_LISTED);
    if (shown.length === 0) return words.lessons.none;
    return {
      ...words.lessons.list(
        shown.map((lesson) => ({ ...lesson, toVerify: RUNS_TO_VERIFY })),
        all.length - shown.length,
      ),
      buttons: shown.map((lesson, index) => lessonButtons(words, lesson, index + 1, skill)),
      sources: shown,
    };
  }

  /** False if the skill has no room for it. */
  async function approve({ tx, audience, now }: Call, lesson: Lesson): Promise<boolean> {
    const home = await findChat(tx, lesson.scope);
    const others = home ? await lessonsAround(tx, audience, home, lesson.skill) : [];
    const hasRoom = others.filter((one) => isInForce(one) && !lesson.replaces.includes(one.id)).length < MOST_LESSONS;
    if (hasRoom) await putOnTrial(tx, lesson, now);
    return hasRoom;
  }

  return {
    command: {
      name: "lessons",
      usage: "",
      run: async (call, args) =>
        list(call, (await findSkill(library, call.tx, call.audience, args))?.name ?? commandNameOf(args)),
    },
    action: action({
      name: LESSON,
      value: Choice,
      async press(call, { id, choice, under }) {
        const { tx, audience, person, origin, words } = call;
        const lesson = await findLesson(tx, audience, id);
        if (!lesson || !choicesFor(lesson).includes(choice)) return { notice: words.turn.buttonGone };
        if (!isAdmin(person) && !(await isPersonal(tx, lesson))) return { notice: words.turn.needs.admin };

        if (choice === "approve" && !(await approve(call, lesson))) return { notice: words.lessons.full(MOST_LESSONS) };
        if (choice === "reject") await changeLesson(tx, id, { status: "rejected" });
        if (choice === "rollBack") await rollBack(tx, lesson);
        if (choice === "keep" || choice === "strengthen") await changeLesson(tx, id, { relapsed: false });
        if (choice === "strengthen")
          await runs.start("strengthen", id, { id: `strengthen ${origin.event}`, origin, tx });
        await dropNotices(tx, { about: id });
        return {
          card:
            under !== undefined
              ? await list(call, under)
              : paragraphs(call.card, words.lessons.decided[choice](person.name)),
        };
      },
    }),
  };
}
