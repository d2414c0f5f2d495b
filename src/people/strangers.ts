import { z } from "zod";
import type { Message } from "../core/event.ts";
import type { Reply } from "../core/reply.ts";
import type { Words } from "../core/words/index.ts";
import { action, type Desk } from "./call.ts";
import { findPerson, owners, type PersonRow, setRole } from "./directory.ts";
import { pair } from "./pairing.ts";

const cardKey = (stranger: string, owner: string): string => `knock ${stranger} ${owner}`;

/** Answers a stranger's private message, whose text is not kept. True if it was the pairing code. */
export async function receiveStranger(desk: Desk, stranger: PersonRow, message: Message): Promise<boolean> {
  const { tx, tell } = desk;
  const to = { chat: stranger.id, thread: message.thread };
  if (await pair(desk, stranger, message)) return true;
  const toAsk = await owners(tx);
  if (toAsk.length === 0) {
    if (/^\/?pair\b/i.test(message.text))
      await tell(`wrong code ${message.key}`, to, (words) => words.access.wrongCode);
    else await tell(`unpaired ${stranger.id}`, to, (words) => words.access.unpaired);
  } else if (stranger.role === "none") {
    await setRole(tx, stranger.id, "waiting");
    await tell(`stranger ${stranger.id} ${message.key}`, to, (words) => words.access.stranger);
    for (const owner of toAsk) {
      const card = (words: Words): Reply => ({
        ...words.access.knock(stranger),
        buttons: [
          [
            knockAction.button(words.access.approve, { person: stranger.id, role: "approved" }),
            knockAction.button(words.access.reject, { person: stranger.id, role: "rejected" }),
          ],
        ],
      });
      // Someone who lost their access may knock again, and then the old card opens anew.
      await desk.retell(cardKey(stranger.id, owner.id), owner.id, card);
      await tell(cardKey(stranger.id, owner.id), { chat: owner.id }, card);
    }
  }
  return false;
}

/** Closes every owner's card about a stranger who was waiting, and tells the stranger if they are in. */
export async function settleKnock(desk: Desk, stranger: PersonRow, by: PersonRow, letIn: boolean): Promise<void> {
  for (const owner of await owners(desk.tx)) {
    await desk.retell(cardKey(stranger.id, owner.id), owner.id, (words) =>
      words.access.knockSettled(stranger, by, letIn),
    );
  }
  if (letIn) await desk.tell(`let in ${stranger.id} ${desk.now}`, { chat: stranger.id }, (words) => words.access.letIn);
}

export const knockAction = action({
  name: "knock",
  needs: "admin",
  value: z.object({ person: z.string(), role: z.enum(["approved", "rejected"]) }),
  async press(call, { person, role }) {
    const stranger = await findPerson(call.tx, person);
    if (stranger?.role !== "waiting") return { notice: call.words.turn.buttonGone };
    await setRole(call.tx, person, role);
    await settleKnock(call, stranger, call.person, role === "approved");
    return {};
  },
});
