import { eq } from "drizzle-orm";
import { html } from "hono/html";
import { dayOf } from "../../core/time.ts";
import { caseBehind, DISSENT, WOULD_CHANGE } from "../../memory/cases.ts";
import { citationOf, placeName } from "../../memory/citation.ts";
import { evidenceOfFact } from "../../memory/evidence.ts";
import type { Fact } from "../../memory/facts/facts.ts";
import { factsAmong, factsWhere, statusOf } from "../../memory/facts/facts.ts";
import { auditButtons, mayRevise } from "../../memory/facts/revising.ts";
import { refOf } from "../../memory/refs.ts";
import { facts } from "../../store/schema/knowledge.ts";
import type { Html } from "../html.ts";
import {
  anchor,
  badge,
  buttons,
  byline,
  cards,
  fields,
  folded,
  form,
  href,
  prose,
  section,
  textField,
} from "../html.ts";
import type { Page, Shown, View } from "../view.ts";
import { graphAround } from "./links.ts";

const STATUS_TONES = { verified: "good", unverified: "warn", expired: "bad", superseded: "" };

export async function factCard(view: View, fact: Fact): Promise<Html> {
  const status = statusOf(fact, view.now);
  return html`${anchor(fact.text, "memory", { fact: fact.id })}${byline(
    status !== "current" && badge(view.words.facts.statuses[status], STATUS_TONES[status]),
    view.say.kinds[fact.kind],
    fact.speakerName,
    dayOf(fact.time, view.timeZone),
    await placeName(view, fact.scope),
  )}`;
}

export const decisionsPage: Page = async (view) => {
  const { tx, audience, say, words } = view;
  const listed = [];
  for (const fact of await factsWhere(tx, audience, eq(facts.kind, "decision"), 100)) {
    const details = (await caseBehind(tx, audience, fact))?.details;
    const grounds = fields([
      [words.roundtable.dissent, details?.[DISSENT]],
      [words.roundtable.wouldChange, details?.[WOULD_CHANGE]],
    ]);
    listed.push(html`${await factCard(view, fact)}${grounds}`);
  }
  return { title: say.pages.decisions, body: cards(listed, say.noDecisions) };
};

/** One fact: where it comes from, what it is linked to, and the ways to change it. */
export async function factPage(view: View, id: string): Promise<Shown | undefined> {
  const { tx, audience, say, words, now } = view;
  const [fact] = await factsAmong(tx, audience, [id]);
  if (!fact) return undefined;
  const source = await citationOf(view.gateway, view, { ...evidenceOfFact(fact, now), text: fact.quote }, 1000);
  const choices = auditButtons(words, id).filter(({ label }) => label !== words.facts.changed);
  const changing =
    mayRevise(view, fact) &&
    section(
      say.change,
      fact.status !== "superseded" && [
        form(view, { command: "correct", args: refOf(id) }, words.facts.correct, textField(say.whatHolds, fact.text)),
        buttons(view, choices),
      ],
      forgetForm(view, id),
    );
  const graph = await graphAround(view, { id, label: fact.text, href: href("memory", { fact: id }), kind: "item" });
  return { title: fact.text, body: html`${section(say.source, prose(source))}${graph}${changing}` };
}

/** It cannot be undone, so it takes two clicks. */
export const forgetForm = (view: View, id: string): Html =>
  folded(
    view.words.control.forget,
    html`<p>${view.say.forGood}</p>`,
    form(view, { button: { action: "forget", value: { id } } }, view.say.forgetForGood),
  );
