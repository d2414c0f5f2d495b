import { respond } from "../../agents/question.ts";
import type { Services } from "../../agents/services.ts";
import { NotAdmitted } from "../../core/channel.ts";
import { asMessage, type TaskEvent } from "../../core/event.ts";
import { eventAt, storeMessage } from "../../memory/history.ts";
import type { Desk } from "../../people/call.ts";
import { findChat, findPerson } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { recordEvent } from "../events.ts";
import { LONGEST_TEXT } from "../messages.ts";
import { startTurn } from "../start-turn.ts";
import { runsOf } from "./view.ts";

const MOST_UNFINISHED = 10;

/** Intake for an agent's orders. They are never routed, so no words of an agent's can be a command. */
export async function takeTask(services: Services, { tx, now }: Desk, id: string, event: TaskEvent): Promise<void> {
  const { runs } = services;
  const { author, thread, order } = event;
  const chat = await findChat(tx, event.chat.id);
  if (chat?.status !== "enabled" || (await findPerson(tx, author.id))?.role === "blocked")
    throw new NotAdmitted("An admin has blocked this caller.");
  await recordEvent(tx, id, event, now, "skill");
  if (order.to === "cancel") {
    for (const run of await runIdsOf(tx, event)) await runs.cancel(run, tx);
    return;
  }

  if (order.text.length > LONGEST_TEXT) throw new NotAdmitted(`A message may have ${LONGEST_TEXT} characters.`);
  // As a forward it is outside content: labelled in prompts, never distilled, and consent to nothing.
  const message = asMessage(event, { thread, author, text: order.text, forwardedFrom: author.name });
  await storeMessage(tx, id, message, true, now);
  const origin = { event: id, chat: chat.id, thread, person: author.id };
  if (order.to === "answer") {
    const run = (await runIdsOf(tx, event)).at(-1) ?? "";
    if (await respond(services, { tx, origin, chat }, run, { text: order.text })) return;
    throw new NotAdmitted("This task is not waiting for an answer.");
  }

  const unfinished = await runs.unfinished({ chat: chat.id }, tx);
  const underWay = new Set(
    unfinished
      .filter((run) => run.origin.skill && !run.origin.background && run.name !== "session")
      .map((run) => run.origin.event),
  );
  if (underWay.size >= MOST_UNFINISHED)
    throw new NotAdmitted(`A caller may have ${MOST_UNFINISHED} unfinished tasks. Wait for one, or cancel it.`);
  const route = { to: "skill", name: order.skill, input: order.text } as const;
  await startTurn(services, tx, `turn ${id}`, { message, route, by: "skill" }, origin);
}

async function runIdsOf(tx: Db, { chat, task }: TaskEvent): Promise<string[]> {
  const start = await eventAt(tx, { chat: chat.id, post: task });
  return start ? (await runsOf(tx, start.id)).map(({ id }) => id) : [];
}
