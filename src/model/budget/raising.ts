import { z } from "zod";
import type { Shortfall } from "../../core/budget.ts";
import type { Trouble } from "../../core/errors.ts";
import type { ChatId } from "../../core/ids.ts";
import { md, paragraphs } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import type { Words } from "../../core/words/index.ts";
import { type DeskDeps, deskAt } from "../../outbox/desk.ts";
import { action } from "../../people/call.ts";
import { findChat, findPerson, isOwner, owners } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { type Account, raise } from "./accounts.ts";

const RAISE = "raise";

export const raiseAction = action({
  name: RAISE,
  needs: "owner",
  value: z.string(),
  async press({ tx, card, words }, account) {
    await raise(tx, account);
    const buttons = card.buttons?.map((row) => row.filter((button) => button.action !== RAISE));
    const page = paragraphs(card, md`✓ ${words.budget.raised}`);
    return {
      card: { ...card, ...page, buttons: buttons?.filter((row) => row.length > 0) },
      notice: words.budget.raised,
    };
  },
});

/** Adds the way to more budget, if that is what was lacking: the button, or where no owner can press it, whom to ask. */
export async function withRaise(db: Db, chat: ChatId, words: Words, trouble: Trouble, reply: Reply): Promise<Reply> {
  if (trouble.kind !== "overBudget") return reply;
  // A private chat has the id of its person.
  const alone = await findPerson(db, chat);
  if (alone && !isOwner(alone)) {
    // An owner who has not been heard from has no name yet.
    const names = (await owners(db)).flatMap(({ id, name }) => (name === id ? [] : name));
    return { ...reply, ...paragraphs(reply, words.budget.askOwner(names)) };
  }
  const [first = [], ...rest] = reply.buttons ?? [];
  return { ...reply, buttons: [[...first, raiseAction.button(words.budget.raise, trouble.account)], ...rest] };
}

/** Hears, in the transaction that found it, that a daily budget is nearly spent or has refused a call. */
export type Alarm = (tx: Db, event: string, account: Account, shortfall: Shortfall, refused: boolean) => Promise<void>;

/** Each owner hears of each limit once. */
export const warnOwners =
  (deps: DeskDeps): Alarm =>
  async (tx, event, { whose = "" }, shortfall, refused) => {
    const name = (await findPerson(tx, whose))?.name ?? (await findChat(tx, whose))?.title ?? "";
    for (const { id } of await owners(tx)) {
      await deskAt(deps, tx, event).tell(
        `budget ${shortfall.account} ${shortfall.limit} ${id}`,
        { chat: id },
        (words) => ({
          ...words.budget.warning(shortfall, name, refused),
          buttons: [[raiseAction.button(words.budget.raise, shortfall.account)]],
        }),
      );
    }
  };
