import type { Click, Event } from "../core/event.ts";
import { redactAll } from "../core/redact.ts";
import { indexMessages } from "../memory/history.ts";
import { wantEmbeddings } from "../memory/search/embeddings.ts";
import { deskAt } from "../outbox/desk.ts";
import { admit } from "../people/access.ts";
import type { Desk } from "../people/call.ts";
import { findPerson, isApproved } from "../people/directory.ts";
import { refreshMembership } from "../people/membership.ts";
import { presentId } from "../people/moving.ts";
import { newId } from "../store/id.ts";
import { takeArrival } from "./arrivals.ts";
import { takeChange } from "./changes.ts";
import { acknowledge } from "./click.ts";
import { isRepeat, recordEvent } from "./events.ts";
import { takeThumbsDown } from "./feedback.ts";
import type { Gateway } from "./gateway.ts";
import { takeMessage } from "./messages.ts";
import { takeTask } from "./tasks/orders.ts";

/**
 * Stores a channel's events, with the runs that they start, in one synced transaction. The channel acknowledges them
 * only after this resolves: after a crash the platform delivers them again, and the repeats are dropped here.
 */
export async function accept(gateway: Gateway, events: Event[]): Promise<void> {
  const batch: Event[] = [];
  async function commit(): Promise<void> {
    if (batch.length === 0) return;
    await gateway.db.atomically(
      async (tx) => {
        const taken = [];
        for (const event of batch.splice(0)) {
          if (await isRepeat(tx, event)) continue;
          const id = newId();
          await take(gateway, deskAt(gateway, tx, id), id, event);
          taken.push(id);
        }
        await indexMessages(tx, taken);
        await wantEmbeddings(gateway, tx);
      },
      { synced: true },
    );
  }
  for (const event of events) {
    // Access in private may rest on membership, which takes the network, and so cannot be asked in the transaction.
    if ("author" in event && event.chat.type === "private") {
      const person = await findPerson(gateway.db, event.author.id);
      if (!person || !isApproved(person)) {
        await commit();
        await refreshMembership(gateway, event.author.id);
      }
    }
    batch.push(withoutSecrets(gateway, event));
  }
  await commit();
}

async function take(gateway: Gateway, desk: Desk, id: string, event: Event): Promise<void> {
  if (event.type === "message") return takeMessage(gateway, desk, id, event);
  if (event.type === "click") return takeClick(gateway, desk, id, event);
  if (event.type === "thumbsDown") return takeThumbsDown(gateway, desk, id, event);
  if (event.type === "arrival") return takeArrival(gateway, desk, id, event);
  if (event.type === "task") return takeTask(gateway, desk, id, event);
  return takeChange(gateway, desk, id, event);
}

/** Clicks take no lane, so that Stop works while the thread is busy. */
async function takeClick(gateway: Gateway, desk: Desk, id: string, click: Click): Promise<void> {
  const { tx } = desk;
  const chat = await presentId(tx, click.chat.id);
  const access = await admit(desk, { ...click.chat, id: chat }, click.author, false);
  if (access.let !== "in") {
    const { words } = await gateway.voices.in(tx, chat, click.author.id);
    return tx.afterCommit(() => void acknowledge(gateway, click, words.access.noAccess));
  }
  await recordEvent(tx, id, click, desk.now);
  const origin = { event: id, chat, thread: click.thread, person: click.author.id };
  await gateway.runs.start("click", click, { id: `click ${id}`, origin, tx });
}

function withoutSecrets({ redact }: Gateway, event: Event): Event {
  if (event.type === "task") return { ...event, order: redactAll(redact, event.order) };
  if (!("text" in event)) return event;
  const quote = event.type === "message" ? event.quote : undefined;
  return { ...event, text: redact(event.text), ...(quote && { quote: { ...quote, text: redact(quote.text) } }) };
}
