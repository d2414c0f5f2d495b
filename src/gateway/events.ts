import { and, eq, gt, inArray, isNull } from "drizzle-orm";
import type { Event } from "../core/event.ts";
import type { ChatId } from "../core/ids.ts";
import type { WakeReason } from "../core/wake.ts";
import { rowsIn } from "../store/counting.ts";
import { arg, args, type Db, prepared } from "../store/db.ts";
import { events } from "../store/schema/events.ts";

const byKey = prepared((db) =>
  db
    .select({ id: events.id })
    .from(events)
    .where(eq(events.key, arg("key"))),
);

export const isRepeat = async (db: Db, event: Event): Promise<boolean> =>
  (await byKey(db).get({ key: event.key })) !== undefined;

const insert = prepared((db) =>
  db.insert(events).values(args("id", "key", "type", "chat", "thread", "post", "person", "reason", "receivedAt")),
);

/** A task is found again by the event that started it. */
function placeOf(event: Event): { thread?: string; post?: string } {
  if (event.type === "message") return { thread: event.thread ?? event.opens, post: event.post };
  if (event.type === "task" && event.order.to === "start") return { thread: event.thread, post: event.task };
  return {};
}

export async function recordEvent(
  db: Db,
  id: string,
  event: Event,
  receivedAt: number,
  reason?: WakeReason,
): Promise<void> {
  const { thread = "", post = null } = placeOf(event);
  await insert(db).run({
    id,
    key: event.key,
    type: event.type,
    chat: event.chat.id,
    thread,
    post,
    person: "author" in event ? event.author.id : null,
    reason: reason ?? null,
    receivedAt,
  });
}

export async function changeReason(db: Db, id: string, reason: WakeReason): Promise<void> {
  await db.update(events).set({ reason }).where(eq(events.id, id));
}

/** Marks a click as obeyed, which makes it a command like any other. False if it was marked already. */
export async function claimClick(tx: Db, id: string): Promise<boolean> {
  const claimed = await tx
    .update(events)
    .set({ reason: "command" })
    .where(and(eq(events.id, id), isNull(events.reason)))
    .returning({ id: events.id });
  return claimed.length > 0;
}

export const countEvents = (db: Db, chat: ChatId, reasons: WakeReason[], since: number): Promise<number> =>
  rowsIn(db, events, eq(events.chat, chat), inArray(events.reason, reasons), gt(events.receivedAt, since));
