import { z } from "zod";
import type { Services } from "../../agents/services.ts";
import { findSkill } from "../../agents/skills/finding.ts";
import { DAY, HOUR } from "../../core/clock.ts";
import { Failure } from "../../core/errors.ts";
import { md, paragraphs } from "../../core/markdown/write.ts";
import type { Button } from "../../core/reply.ts";
import { stamp } from "../../core/time.ts";
import { recordCopy } from "../../memory/sources.ts";
import { answerOf } from "../../outbox/address.ts";
import { audienceOf } from "../../people/audience.ts";
import type { Pressed } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { findChat, findPerson, isAdmin } from "../../people/directory.ts";
import { isMember } from "../../people/membership.ts";
import type { Scene } from "../../people/voices.ts";
import type { Run, Workflow } from "../../runs/port.ts";
import { launch, sceneFor } from "../launch.ts";
import { addSchedule, type Job } from "./schedules.ts";
import { following } from "./timing.ts";

export const REMINDER = "reminder";

/** One occurrence. It runs with the rights that its creator has now. */
export const job =
  (services: Services): Workflow<Job> =>
  (run, { schedule }) =>
    run.step("start", async (step) => {
      const { db, library } = services;
      const sources = [{ id: schedule.id, scope: schedule.scope }];
      step.trace({ sources, reason: run.origin.late ? "it is overdue" : "it is due" });
      const scene = await sceneFor(services, step);
      if (schedule.skill === REMINDER) return remind(services, run, scene, schedule.args, schedule.recipient);
      const skill = await findSkill(library, db, () => audienceOf(services, scene.chat), schedule.skill);
      if (!skill) throw new Failure({ kind: "outdated" });
      await launch(services, db, skill, schedule.args, scene, run.origin, sources);
    });

/** The skill behind `/remind`, run by hand. */
export const reminder =
  (services: Services): Workflow<{ input: string }> =>
  (run, { input }) =>
    run.step("remind", async () =>
      remind(services, run, await services.voices.scene(services.db, run.origin), input, null),
    );

/**
 * A colleague gets it in private where they have a chat with the bot, since nothing that the bot says pings anyone.
 * A group's words do not follow someone who has left it.
 */
async function remind(
  services: Services,
  run: Run,
  { chat, person }: Scene,
  text: string,
  recipient: string | null,
): Promise<void> {
  const { db, outbox, voices } = services;
  const target = (recipient && (await findPerson(db, recipient))) || person;
  if (target.role === "blocked") return;
  const privately =
    target !== person &&
    (chat.type === "private" ||
      ((await findChat(db, target.id))?.status === "enabled" && (await isMember(services, target.id, chat.id))));
  const { words, timeZone } = await voices.in(db, privately ? target.id : chat.id, target.id);
  const { late, event } = run.origin;
  const page = paragraphs(
    late !== undefined && words.schedules.late(stamp(late, timeZone)),
    words.schedules.reminder(
      text,
      chat.type === "group" && !privately ? target.name : undefined,
      target === person ? undefined : person.name,
    ),
  );
  const choice = (label: string, snooze: number): Button =>
    reminderAction.button(label, { text, person: target.id, event, snooze });
  const buttons = [
    [choice(words.schedules.done, 0), choice(words.schedules.snooze, HOUR), choice(words.schedules.tomorrow, DAY)],
  ];
  await outbox.post(db, privately ? { key: run.id, event, chat: target.id } : answerOf(run), { ...page, buttons });
}

export const reminderAction = action({
  name: REMINDER,
  value: z.object({ text: z.string(), person: z.string(), event: z.string(), snooze: z.number() }),
  async press(
    { tx, chat, thread, person, card, words, timeZone, now },
    { text, person: whose, event, snooze },
  ): Promise<Pressed> {
    if (person.id !== whose && !isAdmin(person)) return { notice: words.memory.notYourStep };
    if (!snooze) return { card: paragraphs(card, md`✓ ${words.schedules.done}`) };
    const plan = { scope: chat.id, thread, creator: whose, skill: REMINDER, args: text, recipient: null };
    const nextAt = (await following({ nextAt: now, every: snooze, zone: timeZone })) ?? now;
    const { id } = await addSchedule(tx, plan, { nextAt, zone: timeZone }, [], now);
    await recordCopy(tx, { id, scope: chat.id }, event, now);
    return { card: paragraphs(card, words.schedules.snoozed(stamp(nextAt, timeZone))) };
  },
});
