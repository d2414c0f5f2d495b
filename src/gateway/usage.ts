import type { Services } from "../agents/services.ts";
import { skillsFor } from "../agents/skills/finding.ts";
import { DAY } from "../core/clock.ts";
import { fold } from "../core/text.ts";
import { startOfDay } from "../core/time.ts";
import { callsSeenBy, spentByPerson, spentBySkill, totalSpent } from "../model/spending.ts";
import type { Command } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import { rejectionRates } from "../tools/approvals/records.ts";

const DAYS = new Map([
  ["", 1],
  ["today", 1],
  ["week", 7],
  ["month", 30],
]);

/** Admins see everyone's spending, and others their own. `timeZone` is where the budgets' day begins. */
export const usageCommand = ({ library }: Services, timeZone: string): Command => ({
  name: "usage",
  bare: /^(today|week|month)$/,
  usage: "[week]",
  personal: () => true,
  async run({ tx, audience, person, words, now }, args) {
    const days = DAYS.get(fold(args)) ?? Number(/^([1-9]\d{0,2})\s*(d|days?|天)?$/.exec(fold(args))?.[1]);
    if (!days) return words.budget.usageHelp;
    const mine = !isAdmin(person);
    const which = callsSeenBy(person, startOfDay(now - (days - 1) * DAY, timeZone));
    const skills = await skillsFor(library, tx, audience);
    const usage = words.budget.usage({
      days,
      mine,
      total: await totalSpent(tx, which),
      bySkill: await spentBySkill(
        tx,
        which,
        skills.map(({ name }) => name),
        words.budget.otherSkills,
      ),
      byPerson: mine ? [] : await spentByPerson(tx, which),
      rejections: mine ? [] : await rejectionRates(tx),
    });
    return { ...usage, sources: skills.flatMap(({ learned }) => learned ?? []) };
  },
});
