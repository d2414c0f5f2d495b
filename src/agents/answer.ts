import type { Reply } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import { storeAnswer } from "../memory/history.ts";
import { touchSession } from "../memory/sessions.ts";
import { answerOf } from "../outbox/address.ts";
import { presentId } from "../people/moving.ts";
import type { Step } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { Services } from "./services.ts";

/** Gives a run's answer: to the outbox, and to the history with its sources. `said` is what the history keeps. */
export async function giveAnswer(
  { outbox, clock }: Services,
  tx: Db,
  { run, origin }: Step,
  reply: Reply,
  { said = reply.markdown, sources }: { said?: string; sources: Source[] },
): Promise<void> {
  const chat = await presentId(tx, origin.chat);
  const from = sources.map((source) => (source.scope === origin.chat ? { ...source, scope: chat } : source));
  await outbox.post(tx, answerOf({ id: run.id, origin }), reply);
  await storeAnswer(tx, { ...origin, chat }, said, from, clock.now());
  await touchSession(tx, chat, origin.thread ?? "", clock.now());
}
