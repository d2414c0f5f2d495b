import { and, asc, eq } from "drizzle-orm";
import { z } from "zod";
import type { Services } from "../../agents/services.ts";
import { code, joined, lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Button, Text } from "../../core/reply.ts";
import { firstWord, fold, glimpse } from "../../core/text.ts";
import { durationText, stamp } from "../../core/time.ts";
import { heard } from "../../people/audience.ts";
import type { Action, Answer, Call, Command } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { findPerson, isAdmin, isOwner } from "../../people/directory.ts";
import type { Voice } from "../../people/voices.ts";
import type { Db } from "../../store/db.ts";
import { schedules } from "../../store/schema/automation.ts";
import { REMINDER } from "./job.ts";
import { findSchedule, pause, resume, type Schedule, startJob } from "./schedules.ts";

const MOST_LISTED = 10;
const Managing = z.object({
  id: z.string(),
  choice: z.enum(["pause", "resume", "run", "delete"]),
  page: z.number().optional(),
});
type Choice = z.infer<typeof Managing>["choice"];

/** `page` is set for a button under a list. */
export const manageButton = (label: string, id: string, choice: Choice, page?: number): Button => ({
  label,
  action: "schedule",
  value: { id, choice, page },
});

export function timeText({ language }: Voice, time: number, zone: string): string {
  return `${new Intl.DateTimeFormat(language, { weekday: "short", timeZone: zone }).format(time)} ${stamp(time, zone)}`;
}

/** What it does and how often, in words. */
export async function describe(
  { tx, language, words }: Voice & { tx: Db },
  { scope, skill, args, recipient, cron, every }: Schedule,
): Promise<Text> {
  const say = words.schedules;
  const cronstrue = cron && (await import("cronstrue/i18n.js")).default;
  const often = cronstrue
    ? cronstrue.toString(cron, { locale: language === "zh" ? "zh_CN" : "en", use24HourTimeFormat: true })
    : every
      ? say.every(durationText(every))
      : undefined;
  const whom = recipient ? (await findPerson(tx, recipient))?.name : undefined;
  const what = !scope
    ? code(skill)
    : skill === REMINDER
      ? say.remind(glimpse(args, 150), whom)
      : md`${code(skill)} ${glimpse(args, 150)}`;
  return joined([what, often], " · ");
}

/** `/schedules` and its buttons. */
export function scheduleList(services: Services): { command: Command; action: Action } {
  const mayManage = ({ person, chat }: Call, { scope, creator }: Schedule): boolean =>
    scope ? creator === person.id || (scope === chat.id && isAdmin(person)) : isOwner(person);

  function listable({ tx, audience, chat, person }: Call, upkeep: boolean): Promise<Schedule[]> {
    const mine = and(
      chat.type === "private" ? eq(schedules.creator, person.id) : eq(schedules.scope, chat.id),
      heard(schedules.id, schedules.scope),
    );
    return tx
      .select()
      .from(schedules)
      .where(upkeep ? eq(schedules.scope, "") : mine)
      .orderBy(asc(schedules.id))
      .all(audience);
  }

  async function list(call: Call, upkeep: boolean, page: number): Promise<Answer> {
    const say = call.words.schedules;
    const all = await listable(call, upkeep);
    const skipped = (page - 1) * MOST_LISTED;
    const shown = all.slice(skipped, skipped + MOST_LISTED);
    if (shown.length === 0) return say.none;
    const listed = [];
    for (const [index, one] of shown.entries())
      listed.push(
        md`${skipped + index + 1}. ${await describe(call, one)} _(${one.nextAt === null ? say.paused : `${timeText(call, one.nextAt, one.zone)} ${one.zone}`})_`,
      );
    const buttons = shown.map(({ id, nextAt }, index) => {
      const choices: Choice[] = [nextAt === null ? "resume" : "pause", "run", ...(upkeep ? [] : (["delete"] as const))];
      return choices.map((choice) => manageButton(`${say[choice]} ${skipped + index + 1}`, id, choice, page));
    });
    const more = all.length > page * MOST_LISTED && say.more(page + 1);
    return { ...paragraphs(say.title, lines(...listed), more), buttons, sources: upkeep ? [] : shown };
  }

  async function manage({ tx, now }: Call, schedule: Schedule, choice: Choice): Promise<void> {
    if (choice === "pause") await pause(tx, schedule);
    if (choice === "resume") await resume(tx, schedule, now);
    if (choice === "run") await startJob(services, tx, schedule);
    if (choice === "delete" && schedule.scope) await tx.delete(schedules).where(eq(schedules.id, schedule.id));
  }

  return {
    command: {
      name: "schedules",
      usage: "",
      changes: (args) => Managing.shape.choice.safeParse(firstWord(args)[0]).success && "forGood",
      async run(call, args) {
        const { words } = call;
        const [word, which] = firstWord(args);
        if (word === "upkeep" && !isOwner(call.person)) return md`${words.turn.needs.owner}`;
        const { data: choice } = Managing.shape.choice.safeParse(word);
        if (!choice) return list(call, word === "upkeep", Number(word) || 1);
        const all = await listable(call, false);
        const schedule = all.find(({ id }) => id === which) ?? all[Number(fold(which)) - 1];
        if (!schedule) return words.schedules.noSuchSchedule;
        if (!mayManage(call, schedule)) return md`${words.work.notYours}`;
        await manage(call, schedule, choice);
        return choice === "run" ? md`${words.schedules.started}` : list(call, false, 1);
      },
    },
    action: action({
      name: "schedule",
      value: Managing,
      async press(call, { id, choice, page }) {
        const { words, card } = call;
        const schedule = await findSchedule(call.tx, id);
        if (!schedule) return { notice: words.turn.buttonGone };
        if (!mayManage(call, schedule)) return { notice: words.work.notYours };
        await manage(call, schedule, choice);
        if (choice === "run") return { notice: words.schedules.started };
        return { card: page ? await list(call, !schedule.scope, page) : paragraphs(card, words.schedules.deleted) };
      },
    }),
  };
}
