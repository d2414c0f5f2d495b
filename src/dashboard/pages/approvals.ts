import { and, desc, ne } from "drizzle-orm";
import { html } from "hono/html";
import { stamp } from "../../core/time.ts";
import { placeName } from "../../memory/citation.ts";
import { heard } from "../../people/audience.ts";
import { findPerson } from "../../people/directory.ts";
import { approvals } from "../../store/schema/tools.ts";
import { closedCard, openCard } from "../../tools/approvals/card.ts";
import { mayApprove, waitingFor } from "../../tools/approvals/records.ts";
import { buttons, byline, cards, folded, prose } from "../html.ts";
import type { Page } from "../view.ts";

export const approvalsPage: Page = async (view) => {
  const { tx, audience, person, say, words } = view;
  const waiting = (await waitingFor(tx, audience, person)).map((approval) => {
    const card = openCard(words, approval);
    // An edit is a conversation with the model, and stays in the chat.
    const choices = (card.buttons?.flat() ?? []).filter(({ label }) => label !== words.approvals.edit);
    const whole = card.files && folded(say.inFull, html`<pre>${approval.shown}</pre>`);
    return html`${prose(card)}${whole}${buttons(view, mayApprove(person, approval) ? choices : choices.slice(1))}`;
  });
  const settled = await tx
    .select()
    .from(approvals)
    .where(and(ne(approvals.status, "pending"), heard(approvals.id, approvals.chat)))
    .orderBy(desc(approvals.askedAt))
    .limit(30)
    .all(audience);
  const past = [];
  for (const approval of settled) {
    const by = (await findPerson(tx, approval.decidedBy ?? ""))?.name ?? "";
    const when = byline(stamp(approval.askedAt, view.timeZone), await placeName(view, approval.chat));
    past.push(html`${prose(closedCard(words, approval, by))}${when}`);
  }
  return {
    title: say.pages.approvals,
    body: html`${cards(waiting, say.noApprovals)}${past.length > 0 && html`<h2>${say.decided}</h2>${cards(past, say.noApprovals)}`}`,
  };
};
