import { z } from "zod";
import { md } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { clip } from "../../core/text.ts";
import type { Outbox } from "../../outbox/outbox.ts";
import { type Action, action, type Call, type Command, type Pressed } from "../../people/call.ts";
import { expectWords } from "../../people/expecting.ts";
import type { Runs } from "../../runs/port.ts";
import { APPROVAL_LASTS, decide, shareWithAdmins } from "./approvals.ts";
import { APPROVAL, CHOICES, openCard } from "./card.ts";
import * as records from "./records.ts";

const LONGEST_NOTE = 2000;
const Choice = z.object({ id: z.string(), choice: z.enum(CHOICES) });

/** The buttons on an approval card, and the commands that add words to a decision. */
export function answering({ runs, outbox }: { runs: Runs; outbox: Outbox }): { action: Action; commands: Command[] } {
  async function press(call: Call, { id, choice }: z.infer<typeof Choice>): Promise<Pressed> {
    const { tx, person, words, now } = call;
    const approval = await records.pendingApproval(tx, id);
    if (!approval) return { notice: words.turn.buttonGone };
    if (now >= approval.askedAt + APPROVAL_LASTS) {
      await decide(runs, call, id, "expired");
      return { notice: words.turn.buttonGone };
    }
    if (choice === "share") return share(call, approval);
    const may = choice === "approve" ? records.mayApprove : records.mayDecline;
    if (!may(person, approval)) return { notice: words.approvals.notYours(approval) };
    if (choice === "edit") return beginEditing(call, approval);
    await decide(runs, call, id, choice === "approve" ? "approved" : "rejected", person);
    return {};
  }

  /** The one that they pressed Edit on, or replied to, or else the only one. */
  async function meant(call: Call): Promise<records.Approval[]> {
    const { tx, person, chat, quoted } = call;

    const card = quoted ? await outbox.replyAt(tx, chat.id, quoted) : undefined;
    const id = Choice.safeParse(card?.content.buttons?.[0]?.[0]?.value).data?.id ?? call.subject;
    const waiting = await records.waitingFor(tx, call.audience, person);
    return waiting.filter((one) => (id ? one.id === id : one.cards.some((shown) => shown.chat === chat.id)));
  }

  const declining = (name: "reject" | "edit"): Command => ({
    name,
    urgent: true,
    async run(call, note): Promise<Reply> {
      const say = call.words.approvals;
      if (name === "edit" && !note) return say.editUsage;
      const [approval, ...others] = await meant(call);
      if (!approval) return say.noneWaiting;
      if (others.length > 0) return say.whichOne(name);
      const ruling = name === "edit" ? "edited" : "rejected";
      await decide(runs, call, approval.id, ruling, call.person, {
        note: clip(note, LONGEST_NOTE),
        event: call.origin.event,
      });
      return md`${say.passedOn}`;
    },
  });

  return {
    action: action({ name: APPROVAL, value: Choice, press }),
    commands: [declining("reject"), declining("edit")],
  };
}

async function beginEditing(call: Call, approval: records.Approval): Promise<Pressed> {
  const { person, words } = call;
  await expectWords(call, "edit", approval.id);
  const canShare = approval.needsAdmin && !approval.shared && !records.mayApprove(person, approval);
  return { card: openCard(words, approval, { editor: person.name, canShare }) };
}

/** What is said in a chat reaches admins outside it only by the asker's own click. */
async function share(call: Call, asked: records.Approval): Promise<Pressed> {
  const { person, words } = call;
  if (person.id !== asked.asker) return { notice: words.approvals.onlyAskerShares(asked) };
  return { card: openCard(words, await shareWithAdmins(call, asked)), notice: words.approvals.shared };
}
