import type { Ruling } from "../../core/approval.ts";
import { HOUR } from "../../core/clock.ts";
import type { Source } from "../../core/source.ts";
import { recordSources } from "../../memory/sources.ts";
import type { Address } from "../../outbox/address.ts";
import type { Desk } from "../../people/call.ts";
import { admins, isAdmin, isNobody, type PersonRow } from "../../people/directory.ts";
import { stopExpecting } from "../../people/expecting.ts";
import type { Runs } from "../../runs/port.ts";
import { approvals } from "../../store/schema/tools.ts";
import { closedCard, openCard } from "./card.ts";
import { type Approval, changePending, pendingIn } from "./records.ts";

export const APPROVAL_LASTS = 72 * HOUR;

/** The topic on which the waiting run gets each `Decision`. */
export const DECISION = "decision";

export interface Decision {
  id: string;
  ruling: Ruling;
  /** The name of whoever decided. */
  by: string;
  /** Their reason, or what they want changed. */
  note?: string;
  /** The event in which they wrote that. */
  event?: string;
}

export type Question = Pick<Approval, "id" | "run" | "tool" | "shown" | "purpose" | "doubt" | "shaky" | "needsAdmin">;

/** Puts a call before a person, on a card at `to`. Does nothing if it has been put already. */
export async function askFor(
  desk: Desk,
  question: Question,
  to: Address,
  asker: PersonRow,
  sources: Source[],
): Promise<void> {
  const { tx, now, tell } = desk;
  const { key, event, chat, thread = "" } = to;
  const [approval] = await tx
    .insert(approvals)
    .values({
      ...question,
      event,
      chat,
      thread,
      asker: asker.id,
      askerName: asker.name,
      cards: [{ key, chat }],
      askedAt: now,
      needsAdmin: question.needsAdmin || isNobody(asker),
      counted: question.doubt.because !== "unknown",
      status: "pending",
    })
    .onConflictDoNothing()
    .returning();
  if (!approval) return;
  await recordSources(tx, approval.id, sources, now);
  await tell(key, { ...to, person: asker.id }, (words) =>
    openCard(words, approval, { canShare: approval.needsAdmin && !isAdmin(asker) }),
  );
  // No person reads an agent's chat.
  if (asker.is === "agent") await shareWithAdmins(desk, approval);
}

export async function shareWithAdmins(desk: Desk, asked: Approval): Promise<Approval> {
  let approval = (await changePending(desk.tx, asked.id, { shared: true })) ?? asked;
  for (const { id } of await admins(desk.tx)) approval = await copyCard(desk, approval, `${asked.id} ${id}`, id);
  return approval;
}

/** Shows an approval in one more chat. */
export async function copyCard({ tx, tell }: Desk, approval: Approval, key: string, chat: string): Promise<Approval> {
  await tell(key, { chat }, (words) => openCard(words, approval));
  return (await changePending(tx, approval.id, { cards: [...approval.cards, { key, chat }] })) ?? approval;
}

/** The decision, the signal to the run and the change to every card commit together. */
export async function decide(
  runs: Runs,
  { tx, retell }: Desk,
  id: string,
  ruling: Ruling,
  person?: PersonRow,
  { note, event }: Pick<Decision, "note" | "event"> = {},
): Promise<void> {
  const approval = await changePending(tx, id, { status: ruling, decidedBy: person?.id });
  if (!approval) return;
  await stopExpecting(tx, id);
  const decision: Decision = { id, ruling, by: person?.name ?? "", note, event };
  await runs.signal(approval.run, DECISION, decision, tx);
  for (const { key, chat } of approval.cards)
    await retell(key, chat, (words) => closedCard(words, approval, decision.by, note), approval.asker);
}

/** Ends whatever a run still waits for. */
export async function lapse(runs: Runs, desk: Desk, run: string, ruling: "expired" | "withdrawn"): Promise<void> {
  for (const { id } of await pendingIn(desk.tx, run)) await decide(runs, desk, id, ruling);
}
