import { and, count, desc, eq, gte, type SQL, sql } from "drizzle-orm";
import { DAY } from "../core/clock.ts";
import { fold } from "../core/text.ts";
import { startOfDay } from "../core/time.ts";
import type { Command } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import { modelCalls as calls } from "../store/schema/model.ts";
import { people } from "../store/schema/people.ts";
import { rejectionRates } from "../tools/approvals/records.ts";

const MOST_LISTED = 10;
const DAYS = new Map([
  ["", 1],
  ["today", 1],
  ["week", 7],
  ["month", 30],
]);

const tokens = sql<number>`coalesce(sum(${calls.inputTokens} + ${calls.outputTokens}), 0)`;
const spent = { tokens, micros: sql<number | null>`sum(${calls.micros})` };
const cacheHits = sql<number>`coalesce(sum(${calls.cachedTokens}) * 1.0 / nullif(sum(${calls.inputTokens}), 0), 0)`;
const skill = sql<string>`case when ${calls.workflow} in ('turn', 'task') then coalesce(${calls.skill}, 'chat') else ${calls.workflow} end`;

/** Admins see everyone's spending, and others their own. `timeZone` is where the budgets' day begins. */
export const usageCommand = (timeZone: string): Command => ({
  name: "usage",
  bare: /^(today|week|month)$/,
  usage: "[week]",
  personal: () => true,
  async run({ tx, person, words, now }, args) {
    const days = DAYS.get(fold(args)) ?? Number(/^([1-9]\d{0,2})\s*(d|days?|天)?$/.exec(fold(args))?.[1]);
    if (!days) return words.budget.usageHelp;
    const mine = !isAdmin(person);
    const own = and(eq(calls.person, person.id), eq(calls.background, false));
    const which = and(gte(calls.startedAt, startOfDay(now - (days - 1) * DAY, timeZone)), mine ? own : undefined);
    const by = (name: SQL<string>, key: SQL, only?: SQL) =>
      tx
        .select({ name, ...spent })
        .from(calls)
        .leftJoin(people, eq(people.id, calls.person))
        .where(and(which, only))
        .groupBy(key)
        .orderBy(desc(tokens))
        .limit(MOST_LISTED);
    const [total] = await tx
      .select({ ...spent, calls: count(), cacheHits })
      .from(calls)
      .where(which);
    return words.budget.usage({
      days,
      mine,
      total: { name: "", tokens: 0, micros: null, calls: 0, cacheHits: 0, ...total },
      bySkill: await by(skill, skill),
      byPerson: mine ? [] : await by(sql`max(${people.name})`, sql`${calls.person}`, eq(calls.background, false)),
      rejections: mine ? [] : await rejectionRates(tx),
    });
  },
});
