import { eq, inArray } from "drizzle-orm";
import { z } from "zod";
import type { Skill } from "../../agents/library.ts";
import type { Services } from "../../agents/services.ts";
import { skillsFor } from "../../agents/skills/finding.ts";
import { channelOf } from "../../core/ids.ts";
import { chunked } from "../../core/lists.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import type { Source } from "../../core/source.ts";
import { fold, standsAt } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import { scopesOf } from "../../people/audience.ts";
import type { Action, Answer, Call, Command } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { findChat, findPerson, isNobody, type PersonRow } from "../../people/directory.ts";
import { peopleCalled } from "../../people/lookup.ts";
import { schedules } from "../../store/schema/automation.ts";
import { members } from "../../store/schema/people.ts";
import { REMINDER } from "./job.ts";
import { describe, manageButton, timeText } from "./listing.ts";
import { addSchedule, type Plan } from "./schedules.ts";
import { following, type Timing } from "./timing.ts";

const MOST_EACH = 50;
const LONGEST_ARGS = 2000;
/** What `/schedule` runs when its words name no skill. */
const ANYTHING = "do";

/** `/remind` and `/schedule`, and the buttons that settle an ambiguous time. */
export function scheduling({ library, voices }: Services): { commands: Command[]; action: Action } {
  const choose = action({
    name: "when",
    // The outbox kept this, so it is ours and needs no checking.
    value: z.custom<{ plan: Plan; timing: Timing; from: Source }>(),
    async press(call, { plan, timing, from }) {
      if (call.person.id !== plan.creator) return { notice: call.words.work.notYours };
      return { card: await keep(call, plan, timing, from) };
    },
  });

  async function set(
    call: Call,
    text: string,
    zone: string,
    planOf: (rest: string) => Pick<Plan, "skill" | "args" | "recipient">,
  ): Promise<Answer> {
    const { chat, person, origin, words, now } = call;
    if (isNobody(person)) return words.turn.anonymous;
    if (text.length > LONGEST_ARGS) return words.schedules.tooLong(LONGEST_ARGS);
    const when = await (await import("./when.ts")).readWhen(text, now, zone);
    if ("problem" in when) return words.schedules[when.problem];
    const plan = {
      scope: chat.id,
      thread: call.thread,
      creator: person.id,
      ...planOf(when.rest.replace(/^[\s,，:：-]+/, "")),
    };
    if (!plan.args && (plan.skill === REMINDER || plan.skill === ANYTHING)) return words.schedules.noTask;

    const from = { id: origin.event, scope: chat.id };
    const [only, ...others] = when.timings;
    if (only && others.length === 0) return keep(call, plan, only, from);
    return {
      ...words.schedules.whichTime,
      buttons: chunked(
        when.timings.map((timing) => choose.button(label(timing), { plan, timing, from })),
        2,
      ),
    };
  }

  const remind: Command = {
    name: "remind",
    usage: "WHEN TEXT",
    changes: () => "reversibly",
    async run(call, args) {
      const { chat, person, words } = call;
      const [, named = "", rest = args] = /^(@?[\p{L}\p{N}._-]+)[\s,，:：]+(.*)$/su.exec(args) ?? [];
      const colleagues = /^(me|us|我们?)$/i.test(named) || !named ? [] : await colleaguesCalled(call, named);
      if (colleagues.length > 1) return words.admin.ambiguous(colleagues.map(({ id }) => id));
      const [found] = colleagues;
      if (named.startsWith("@") && !found) return words.schedules.noSuchColleague(named);
      const colleague = found?.id === person.id ? undefined : found;
      // A model could carry what it has read in private to someone else that way.
      if (colleague && call.byModel && chat.type === "private") return words.schedules.typeIt;
      const whose = colleague ?? person;
      const zone =
        whose.timeZone ??
        whose.platformTimeZone ??
        (colleague && chat.type === "private" ? voices.of({ id: whose.id }).timeZone : call.timeZone);
      // 提醒我 may stand between the day and the hour.
      const text = (found ? rest : args.replace(/^([Mm]e|us)\b\s*|^我们?/, "")).replace(/提醒我们?/, "");
      return set(call, text, zone, (what) => ({
        skill: REMINDER,
        args: what.replace(/^(me\s+)?(to|that|about)\s+|^提醒/i, ""),
        recipient: colleague?.id ?? null,
      }));
    },
  };

  const schedule: Command = {
    name: "schedule",
    usage: "WHEN SKILL",
    // It spends tokens for as long as it stands, so a model cannot set one without a person's click.
    changes: () => "forGood",
    async run(call, args) {
      const skills = await skillsFor(library, call.tx, call.audience);
      return set(call, args, call.timeZone, (what) => ({ ...skillIn(what, skills), recipient: null }));
    },
  };
  return { commands: [remind, schedule], action: choose };
}

/** A skill that menus leave out is meant only with its slash: "overview of the news" names none. */
function skillIn(what: string, skills: Skill[]): Pick<Plan, "skill" | "args"> {
  const reminding = /^(?:\/?remind (?:me|us)(?: to| that| about)? |提醒我们?)(.+)$/is.exec(what)?.[1];
  if (reminding) return { skill: REMINDER, args: reminding.trim() };
  const [, slash, text = ""] =
    /^(?:run |(?:post|send|give)(?: me| us)? (?=an? |the ))?(?:an? |the )?(\/)?(.*)$/is.exec(what) ?? [];
  for (const { name, triggers } of skills.filter(({ name, unlisted }) => slash || !unlisted || name === REMINDER)) {
    const phrase = [name, ...triggers].find((one) => standsAt(fold(text), one, 0) && text[one.length] !== "-");
    if (phrase) return { skill: name, args: text.slice(phrase.length).replace(/^[\s:：,，]+/, "") };
  }
  return { skill: ANYTHING, args: what };
}

/** What tells one reading of a time from another. */
function label({ nextAt, cron, zone }: Timing): string {
  const [minute = "", hours] = cron?.split(" ") ?? [];
  const times = hours?.split(",").map((hour) => `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`);
  return times?.join(", ") ?? stamp(nextAt, zone);
}

/** In a group, those seen there. In private, those seen in a group that the caller may hear. */
async function colleaguesCalled({ tx, chat, audience }: Call, name: string): Promise<PersonRow[]> {
  const scopes = chat.type === "group" ? [chat.id] : await scopesOf(tx, audience);
  const seen = await tx.selectDistinct({ id: members.person }).from(members).where(inArray(members.chat, scopes));
  const found = (await peopleCalled(tx, name)).filter(
    ({ id, is }) => is !== "bot" && seen.some((one) => one.id === id),
  );
  const here = found.filter(({ id }) => channelOf(id) === channelOf(chat.id));
  return here.length > 0 ? here : found;
}

async function keep(call: Call, plan: Plan, timing: Timing, from: Source): Promise<Answer> {
  const { tx, words, now } = call;
  const own = await tx.select({ id: schedules.id }).from(schedules).where(eq(schedules.creator, plan.creator));
  if (own.length >= MOST_EACH) return words.schedules.tooMany(MOST_EACH);
  const schedule = await addSchedule(tx, plan, timing, [from], now);
  const times = [];
  for (
    let next: number | undefined = timing.nextAt;
    next !== undefined && times.length < 3;
    next = await following({ ...timing, nextAt: next })
  ) {
    times.push(timeText(call, next, timing.zone));
  }
  // Some platforms let a bot write only to those who have written to it, and from here there is no group to fall back on.
  const colleague = plan.recipient && call.chat.type === "private" && (await findPerson(tx, plan.recipient));
  const unreached = colleague && (await findChat(tx, colleague.id))?.status !== "enabled" && colleague.name;
  // A second office's group is on the first one's clocks until somebody chooses its own.
  const theirs = call.person.timeZone ?? call.person.platformTimeZone ?? timing.zone;
  const isUnchosen = call.chat.type === "group" && !call.chat.timeZone && timing.zone === call.timeZone;
  const isInForeignZone =
    isUnchosen && plan.skill !== REMINDER && stamp(timing.nextAt, theirs) !== stamp(timing.nextAt, timing.zone);
  return {
    ...paragraphs(
      words.schedules.set(await describe(call, schedule), times, timing.zone),
      !!unreached && words.schedules.mayNotReach(unreached),
      isInForeignZone && words.schedules.otherZone(theirs),
    ),
    buttons: [[manageButton(words.schedules.delete, schedule.id, "delete")]],
    undo: [`schedules delete ${schedule.id}`],
  };
}
