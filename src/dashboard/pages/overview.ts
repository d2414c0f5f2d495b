import type { SQL } from "drizzle-orm";
import { and, eq, gte, lt } from "drizzle-orm";
import { html } from "hono/html";
import { skillsFor } from "../../agents/skills/finding.ts";
import { dollarsText, tokensText } from "../../core/budget.ts";
import { DAY } from "../../core/clock.ts";
import { dayOf, startOfDay } from "../../core/time.ts";
import type { Spending } from "../../model/spending.ts";
import { callsSeenBy, spentByPerson, spentBySkill, totalSpent } from "../../model/spending.ts";
import { isAdmin } from "../../people/directory.ts";
import { rowsIn } from "../../store/counting.ts";
import { runs } from "../../store/schema/runs.ts";
import { waitingFor } from "../../tools/approvals/records.ts";
import { barChart } from "../drawing.ts";
import type { Html } from "../html.ts";
import { anchor, costText, empty, lengthText, section, tiles } from "../html.ts";
import { quantile, turnTimes } from "../latency.ts";
import type { Page } from "../view.ts";

const DAYS = 14;

export const overviewPage: Page = async (view) => {
  const { tx, audience, person, say, timeZone, now, words } = view;
  const own = isAdmin(person) ? undefined : eq(runs.person, person.id);
  const since = (from: number, to = now + 1): SQL | undefined =>
    and(own, gte(runs.startedAt, from), lt(runs.startedAt, to));
  // Going back from noon, a change of the clocks cannot skip a day.
  const dayBefore = (back: number): number => startOfDay(startOfDay(now, timeZone) + DAY / 2 - back * DAY, timeZone);

  const days = [];
  for (let back = DAYS - 1; back >= 0; back--) {
    const [from, to] = [dayBefore(back), dayBefore(back - 1)];
    const times = await turnTimes(tx, since(from, to));
    const [slow = 0, usual = 0] = [0.95, 0.5].map((share) => quantile(times, share) || 0);
    days.push({
      label: dayOf(from, timeZone).slice(5),
      slow,
      usual,
      ...(await totalSpent(tx, callsSeenBy(person, from, to))),
    });
  }
  const first = dayBefore(DAYS - 1);
  const calls = callsSeenBy(person, dayBefore(DAYS - 1));
  const total = await totalSpent(tx, calls);
  const times = await turnTimes(tx, since(first));
  const waiting = (await waitingFor(tx, audience, person)).length;
  const title = isAdmin(person) ? say.lastDays(DAYS) : say.yourLastDays(DAYS);
  const summary = tiles([
    [say.turns, tokensText(times.length)],
    [say.tokens, tokensText(total.tokens)],
    [say.spent, total.micros === null ? "–" : dollarsText(total.micros)],
    [say.usualTime, times.length > 0 ? lengthText(quantile(times, 0.5)) : "–"],
    [
      say.failedRuns,
      anchor(await rowsIn(tx, runs, since(first), eq(runs.status, "failed")), "runs", { show: "failed" }),
    ],
    [say.waitingForYou, anchor(waiting, "approvals")],
  ]);
  if (total.calls === 0) return { title, body: html`${summary}${empty(say.noSpending)}` };

  const spending = days.map((day) => ({
    label: day.label,
    values: [day.tokens],
    says: `${day.label}: ${costText(day, view)}`,
  }));
  const latency = days.map(({ label, slow, usual }) => ({
    label,
    values: [slow, usual],
    says: `${label}: ${lengthText(usual)}, ${lengthText(slow)}`,
  }));
  const ranked = (rows: Spending[]): Html =>
    html`<table>${rows.map((row) => html`<tr><th>${row.name}</th><td><meter max="${total.tokens}" value="${row.tokens}"></meter></td><td>${costText(row, view)}</td></tr>`)}</table>`;
  const known = (await skillsFor(view.gateway.library, tx, audience)).map(({ name }) => name);
  const panels = [
    section(
      say.spending,
      barChart(spending, (tokens) => `${tokensText(tokens)} ${say.tokens}`),
    ),
    section(say.latency, barChart(latency, lengthText)),
    section(say.bySkill, ranked(await spentBySkill(tx, calls, known, words.budget.otherSkills))),
    isAdmin(person) && section(say.byPerson, ranked(await spentByPerson(tx, calls))),
  ];
  return { title, body: html`${summary}<div class="panels">${panels}</div>` };
};
