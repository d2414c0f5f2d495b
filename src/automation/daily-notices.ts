import { and, eq, inArray, isNotNull, lte } from "drizzle-orm";
import type { Services } from "../agents/services.ts";
import { DAY } from "../core/clock.ts";
import { idsOf } from "../core/lists.ts";
import { paragraphs } from "../core/markdown/write.ts";
import { dayOf, wallAt } from "../core/time.ts";
import { answerId } from "../memory/history.ts";
import { leaveNotice, noticesFor } from "../memory/notices.ts";
import { recordSources } from "../memory/sources.ts";
import { audienceOf, privateChatOf } from "../people/audience.ts";
import { findChat, findPerson } from "../people/directory.ts";
import type { Step, Workflow } from "../runs/port.ts";
import { notices } from "../store/schema/knowledge.ts";
import { nextSteps } from "../store/schema/memory.ts";

const DAYTIME = { from: 9, until: 18 };
const MOST_LISTED = 5;

/** Runs every hour, and gives each person at most one message a day, in their own daytime. */
export const dailyNotices =
  (services: Services): Workflow<null> =>
  (run) =>
    run.step("tell", async (step) => {
      await nudge(services);
      for (const { id } of await services.db
        .selectDistinct({ id: notices.person })
        .from(notices)
        .where(eq(notices.announced, false)))
        await tell(services, step, id);
    });

/** A next step that is due within a day becomes a notice, once. */
const nudge = ({ db, clock, voices }: Services): Promise<void> =>
  db.atomically(async (tx) => {
    const falling = and(
      eq(nextSteps.done, false),
      eq(nextSteps.nudged, false),
      isNotNull(nextSteps.owner),
      lte(nextSteps.due, clock.now() + DAY),
    );
    for (const step of await tx.update(nextSteps).set({ nudged: true }).where(falling).returning()) {
      const { words } = await voices.in(tx, step.owner ?? "");
      // It is due as a day ends where it was agreed. Further east that is already the next day.
      const { timeZone } = await voices.in(tx, step.scope);
      const content = words.schedules.nudge(step.text, dayOf(step.due, timeZone));
      await leaveNotice(tx, { person: step.owner ?? "", about: step.id, content, time: clock.now() }, [step]);
    }
  });

async function tell(services: Services, step: Step, id: string): Promise<void> {
  const { db, clock, outbox, voices } = services;
  const person = await findPerson(db, id);
  const { words, timeZone } = await voices.in(db, id);
  const day = dayOf(clock.now(), timeZone);
  const hour = new Date(wallAt(clock.now(), timeZone)).getUTCHours();
  const key = `notices ${id} ${day}`;
  const isReachable =
    person && person.role !== "blocked" && person.is !== "operator" && (await findChat(db, id))?.status !== "removed";
  if (!isReachable || hour < DAYTIME.from || hour >= DAYTIME.until || (await outbox.hasSaid(db, key))) return;

  const audience = await audienceOf(services, privateChatOf(id));
  await db.atomically(async (tx) => {
    const fresh = (await noticesFor(tx, audience)).filter(({ announced }) => !announced);
    if (fresh.length === 0) return;
    await tx
      .update(notices)
      .set({ announced: true })
      .where(inArray(notices.id, idsOf(fresh)));
    const event = `${step.origin.event} ${id}`;
    await recordSources(tx, answerId(event), fresh, clock.now());
    const shown = fresh.slice(0, MOST_LISTED);
    await outbox.post(
      tx,
      { key, event, chat: id },
      paragraphs(...shown.map(({ content }) => content), words.schedules.inInbox(fresh.length)),
    );
  });
}
