import type { Services } from "../agents/services.ts";
import { fireRules } from "../automation/rules/firing.ts";
import { Blocked, NotAdmitted } from "../core/channel.ts";
import { type Arrival, asMessage } from "../core/event.ts";
import type { ChatId } from "../core/ids.ts";
import { ASIDE, storeMessage } from "../memory/history.ts";
import type { Desk } from "../people/call.ts";
import { type ChatRow, enableChat, findChat, findPerson, isApproved, notePerson } from "../people/directory.ts";
import { presentId } from "../people/moving.ts";
import { recordEvent } from "./events.ts";

/** Stores a webhook or a mail as a bot's message, which is outside content, and shows it to the rules. */
export async function takeArrival(services: Services, desk: Desk, id: string, arrival: Arrival): Promise<void> {
  const { tx, now } = desk;
  const { kind, text, sender } = arrival;
  const chat = await chatFor(desk, await presentId(tx, arrival.chat.id));
  const author = { ...sender, is: "bot" } as const;
  const { role } = await notePerson(tx, author, await findPerson(tx, sender.id));
  if (role === "blocked") throw new Blocked(`An admin has blocked ${sender.id}.`);
  await recordEvent(tx, id, { ...arrival, chat }, now, "fromBot");

  const thread = arrival.routine ? ASIDE.routine : ASIDE.news;
  await storeMessage(tx, id, asMessage({ ...arrival, chat }, { author, text, thread }), false, now);
  const what = { kind, chat: chat.id, person: sender.id, cause: id, text, sources: [{ id, scope: chat.id }] };
  if (!chat.muted) await fireRules(services, tx, what);
}

/** An owner's private chat is open before they have written in it. */
async function chatFor({ tx, now }: Desk, id: ChatId): Promise<ChatRow> {
  const [chat, person] = [await findChat(tx, id), await findPerson(tx, id)];
  if (chat?.status === "enabled") return chat;
  if (!chat && person && isApproved(person)) return enableChat(tx, { id, type: "private" }, person, now);
  throw new NotAdmitted(`The bot is not enabled in ${id}. An admin must first address it there.`);
}
