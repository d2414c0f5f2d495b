import type { Origin } from "../core/origin.ts";
import type { Db } from "./db.ts";
import { events } from "./schema/events.ts";

/** Files work that came through no channel under an event of its own, so that `/why` and retention find it. */
export async function recordCause(
  tx: Db,
  type: "schedule" | "rule" | "click",
  { event, chat, thread = "", person }: Origin,
  now: number,
): Promise<void> {
  await tx
    .insert(events)
    .values({
      id: event,
      key: event,
      type,
      chat,
      thread,
      person,
      reason: type === "click" ? null : type,
      receivedAt: now,
    })
    .onConflictDoNothing();
}
