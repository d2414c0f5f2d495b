import type { Origin } from "../core/origin.ts";
import type { Reply } from "../core/reply.ts";
import { type Provenance, storeAnswer } from "../memory/history.ts";
import { touchSession } from "../memory/sessions.ts";
import { answerOf } from "../outbox/address.ts";
import { presentId } from "../people/moving.ts";
import type { Step } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { Services } from "./services.ts";

/** Gives a run's answer: to the outbox, and to the history. `said` is what the history keeps. Does so only once. */
export async function giveAnswer(
  services: Services,
  tx: Db,
  { run, origin, trace }: Step,
  reply: Reply,
  { said = reply.markdown, ...made }: Provenance & { said?: string },
): Promise<void> {
  if (await services.outbox.hasSaid(tx, run.id)) return;
  trace({ input: reply.markdown, reason: "the work is done", sources: made.sources });
  await services.outbox.post(tx, answerOf({ id: run.id, origin }), reply);
  await keepAnswer(services, tx, origin, said, made);
}

export async function keepAnswer(
  { clock }: Services,
  tx: Db,
  origin: Origin,
  said: string,
  made: Provenance,
): Promise<void> {
  const chat = await presentId(tx, origin.chat);
  const sources = made.sources.map((source) => (source.scope === origin.chat ? { ...source, scope: chat } : source));
  await storeAnswer(tx, { ...origin, chat }, said, { sources, outside: made.outside }, clock.now());
  await touchSession(tx, chat, origin.thread ?? "", clock.now());
}
