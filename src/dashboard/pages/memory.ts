import type { SQL } from "drizzle-orm";
import { eq, inArray, ne } from "drizzle-orm";
import { html } from "hono/html";
import { md } from "../../core/markdown/write.ts";
import { glimpse } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import { citationOf, placeName } from "../../memory/citation.ts";
import { isTheirs } from "../../memory/control/items.ts";
import { slugOf, topicNode } from "../../memory/edges.ts";
import { evidenceOfMessage } from "../../memory/evidence.ts";
import { factsWhere } from "../../memory/facts/facts.ts";
import type { Note } from "../../memory/notes.ts";
import { notesAbout, notesFor } from "../../memory/notes.ts";
import { recall } from "../../memory/search/recall.ts";
import { findChat } from "../../people/directory.ts";
import { edges, facts } from "../../store/schema/knowledge.ts";
import type { Html } from "../html.ts";
import { anchor, byline, cards, folded, form, prose, textField } from "../html.ts";
import type { Page, Shown, View } from "../view.ts";
import { factCard, factPage, forgetForm } from "./facts.ts";
import { graphAround, topicGraph } from "./links.ts";

const MOST_LISTED = 30;
const LONGEST_QUERY = 500;

export const memoryPage: Page = async (view) => {
  const { say, query } = view;
  if (query.fact) return factPage(view, query.fact);
  if (query.topic) return topicPage(view, query.topic);
  const asked = query.q?.trim().slice(0, LONGEST_QUERY);
  const box = html`<form role="search" action="memory"><input type="search" name="q" value="${asked}" aria-label="${say.search}" placeholder="${say.searchHint}"><button>${say.search}</button></form>`;
  return { title: say.pages.memory, body: html`${box}${asked ? await hitsFor(view, asked) : await latest(view)}` };
};

async function factCards(view: View, which: SQL | undefined): Promise<Html[]> {
  const found = await factsWhere(view.tx, view.audience, which, MOST_LISTED);
  return Promise.all(found.map((fact) => factCard(view, fact)));
}

const noteCard = async (view: View, { topic, text, scope }: Note): Promise<Html> =>
  html`${anchor(topic, "memory", { topic })}${byline(glimpse(text, 140), await placeName(view, scope))}`;

async function latest(view: View): Promise<Html> {
  const { tx, audience, say } = view;
  const written = (await notesFor(tx, audience)).filter(({ author }) => author !== null).slice(0, MOST_LISTED);
  return html`${await topicGraph(view)}
<h2>${say.notes}</h2>${cards(await Promise.all(written.map((note) => noteCard(view, note))), say.noNotes)}
<h2>${say.latestFacts}</h2>${cards(await factCards(view, ne(facts.status, "superseded")), say.noFacts)}`;
}

async function hitsFor(view: View, asked: string): Promise<Html> {
  const { tx, audience, now } = view;
  const listed = [];
  for (const note of (await notesAbout(tx, audience, asked)).slice(0, 5)) listed.push(await noteCard(view, note));
  for (const hit of await recall(tx, audience, [asked], { limit: MOST_LISTED, now, explicit: true })) {
    if (hit.kind === "fact") listed.push(await factCard(view, hit.item));
    else {
      const cited = await citationOf(view.gateway, view, evidenceOfMessage(hit.item), 400);
      listed.push(html`${prose(cited)}${isTheirs(view, hit.item) && forgetForm(view, hit.item.id)}`);
    }
  }
  return cards(listed, view.say.noHits);
}

async function topicPage(view: View, topic: string): Promise<Shown | undefined> {
  const { tx, audience, say } = view;
  const about = await factCards(
    view,
    inArray(
      facts.id,
      tx
        .select({ id: edges.from })
        .from(edges)
        .where(eq(edges.to, topicNode(topic))),
    ),
  );
  const pages = [];
  for (const note of await notesFor(tx, audience)) {
    if (note.slug !== slugOf(topic) || note.author === null) continue;
    const place = await placeName(view, note.scope);
    const editing = form(
      view,
      { command: "note", args: `set ${note.topic}:`, chat: note.scope },
      say.save,
      textField(say.heardIn(place), note.text),
    );
    const isEditable = (await findChat(tx, note.scope))?.status === "enabled";
    pages.push(
      html`<section>${prose(md`${note.text}`)}${byline(note.authorName, stamp(note.time, view.timeZone), place)}${isEditable && folded(say.change, editing)}${isTheirs(view, note) && forgetForm(view, note.id)}</section>`,
    );
  }
  const graph = await graphAround(view, topic);
  if (pages.length + about.length === 0 && !graph) return undefined;
  return { title: topic, body: html`${pages}${graph}${cards(about, say.noFacts)}` };
}
