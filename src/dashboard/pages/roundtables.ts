import { and, eq } from "drizzle-orm";
import { html } from "hono/html";
import { stamp } from "../../core/time.ts";
import { placeName } from "../../memory/citation.ts";
import type { Work } from "../../memory/works.ts";
import { worksWhere } from "../../memory/works.ts";
import { works } from "../../store/schema/knowledge.ts";
import { finalOption, tally } from "../../workflows/roundtable/minutes.ts";
import type { Html } from "../html.ts";
import { anchor, badge, byline, cards, fields, prose } from "../html.ts";
import type { Page, Shown, View } from "../view.ts";

export const roundtablesPage: Page = async (view) => {
  const { tx, audience, say, query } = view;
  const which = and(eq(works.kind, "roundtable"), query.id ? eq(works.id, query.id) : undefined);
  const held = (await worksWhere(tx, audience, which, 100)).filter((work) => work.kind === "roundtable");
  if (query.id) return held[0] && tablePage(view, held[0]);
  const listed = [];
  for (const work of held)
    listed.push(
      html`${anchor(work.record.frame.question, "roundtables", { id: work.id })}${await outcomeOf(view, work)}`,
    );
  return { title: say.pages.roundtables, body: cards(listed, say.noRoundtables) };
};

async function outcomeOf(view: View, { record, scope, time, status }: Work<"roundtable">): Promise<Html> {
  const { say } = view;
  const votes = tally(record).sides.flatMap(({ option, seats }) =>
    seats.length > 0 ? `${option} ${seats.length}` : [],
  );
  const verdict = record.adopted
    ? badge(say.adopted(record.adopted), "good")
    : status === "pending"
      ? badge(say.undecided, "warn")
      : badge(say.notAdopted);
  return byline(verdict, votes.join(" : "), stamp(time, view.timeZone), await placeName(view, scope));
}

async function tablePage(view: View, work: Work<"roundtable">): Promise<Shown> {
  const { roundtable: say } = view.words;
  const { frame, seats, summary } = work.record;
  const { winner } = tally(work.record);
  const positions = seats.map(({ name, opening, challenge, premortem, thin }) => {
    if (!opening) return html`<li><h3>${name}</h3>${byline(say.absentMark)}</li>`;
    const option = finalOption({ id: "", name, opening, challenge });
    return html`<li><h3>${name}</h3>${byline(badge(option, option === winner ? "good" : "warn"), say.confidences[opening.confidence], thin && say.thinMark)}${fields(
      [
        [say.stance, option !== opening.option && opening.option],
        [say.reasons, opening.reasons],
        [say.risk, opening.risk],
        [say.wouldChange, opening.wouldChange],
        [say.challenged, challenge?.answer],
        [say.afterwards, challenge && challenge.option !== opening.option && say.moved(challenge.option, challenge.by)],
        [say.premortem, premortem && `${premortem.failure} ${premortem.sign}`],
      ],
    )}</li>`;
  });
  const result = fields([
    [say.summary, summary?.why],
    [say.wouldChange, summary?.wouldChange],
    [say.nextStep, summary?.nextStep],
    [say.known, frame.facts.join("\n")],
  ]);
  return {
    title: frame.question,
    body: html`${await outcomeOf(view, work)}<section>${prose(winner ? say.recommendation(winner) : say.split)}${result}</section><ul class="cards columns">${positions}</ul>`,
  };
}
