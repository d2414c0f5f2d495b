import type { SQL } from "drizzle-orm";
import { asc, eq } from "drizzle-orm";
import { html } from "hono/html";
import { describe, manageButton, timeText } from "../../automation/schedules/listing.ts";
import type { Schedule } from "../../automation/schedules/schedules.ts";
import { placeName } from "../../memory/citation.ts";
import { heard } from "../../people/audience.ts";
import { findPerson, isAdmin, isOwner } from "../../people/directory.ts";
import { schedules } from "../../store/schema/automation.ts";
import type { Html } from "../html.ts";
import { badge, byline, cards, form, prose } from "../html.ts";
import type { Page, View } from "../view.ts";

export const schedulesPage: Page = async (view) => {
  const { tx, audience, person, say } = view;
  const listed = async (which: SQL): Promise<Html> => {
    const found = await tx
      .select()
      .from(schedules)
      .where(which)
      .orderBy(asc(schedules.nextAt))
      .limit(200)
      .all(audience);
    return cards(await Promise.all(found.map((one) => scheduleCard(view, one))), say.noSchedules);
  };
  const upkeep = isOwner(person) && html`<h2>${say.upkeep}</h2>${await listed(eq(schedules.scope, ""))}`;
  return { title: say.pages.schedules, body: html`${await listed(heard(schedules.id, schedules.scope))}${upkeep}` };
};

async function scheduleCard(view: View, schedule: Schedule): Promise<Html> {
  const { tx, person, words } = view;
  const { id, scope, creator, nextAt, zone, failures } = schedule;
  const choices = [nextAt === null ? "resume" : "pause", "run", ...(scope ? ["delete" as const] : [])] as const;
  // As in a chat, an admin manages another's schedule from the group that it is in.
  const chat = creator === person.id ? undefined : scope || undefined;
  const mayManage = !chat || isAdmin(person);
  const managing = choices.map((choice) => {
    const { label, ...button } = manageButton(words.schedules[choice], id, choice);
    return form(view, { button, quiet: true, chat }, label);
  });
  return html`${prose(await describe(view, schedule))}${byline(
    nextAt === null ? badge(words.schedules.paused, "warn") : `${timeText(view, nextAt, zone)} ${zone}`,
    failures > 0 && badge(view.say.failedInARow(failures), "bad"),
    (await findPerson(tx, creator))?.name,
    scope && (await placeName(view, scope)),
  )}${mayManage && html`<div class="buttons">${managing}</div>`}`;
}
