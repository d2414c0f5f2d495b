import { ne } from "drizzle-orm";
import { casesAmong } from "../../memory/cases.ts";
import { edgesAt, linkedTopics, topicNode } from "../../memory/edges.ts";
import { factsAmong, factsWhere } from "../../memory/facts/facts.ts";
import { notesFor } from "../../memory/notes.ts";
import { facts } from "../../store/schema/knowledge.ts";
import type { Node } from "../drawing.ts";
import { linkGraph } from "../drawing.ts";
import type { Html } from "../html.ts";
import { href, section } from "../html.ts";
import type { View } from "../view.ts";

const MOST_NODES = 14;
const TOPIC = topicNode("");

const topicOf = (id: string): Node => {
  const topic = id.slice(TOPIC.length);
  return { id, label: topic, href: href("memory", { topic }), kind: "topic" };
};

/** The topics that come up most, joined where one fact or note names both. */
export async function topicGraph(view: View): Promise<Html | false> {
  const { tx, audience } = view;
  const named = [
    ...(await factsWhere(tx, audience, ne(facts.status, "superseded"), 500)).map(({ subject, text }) => [
      subject,
      ...linkedTopics(text),
    ]),
    ...(await notesFor(tx, audience)).map(({ topic, text }) => [topic, ...linkedTopics(text)]),
  ].map((topics) => topics.filter(Boolean).map(topicNode));
  const mentions = new Map<string, number>();
  for (const topic of named.flat()) mentions.set(topic, (mentions.get(topic) ?? 0) + 1);
  const nodes = [...mentions]
    .sort(([, one], [, other]) => other - one)
    .slice(0, MOST_NODES)
    .map(([id]) => topicOf(id));
  const links = new Map(
    named.flatMap(([from = "", ...others]) => others.map((to) => [`${from} ${to}`, { from, to }] as const)),
  );
  return nodes.length > 1 && section(view.say.links, linkGraph(nodes, [...links.values()]));
}

/** An edge is drawn only where the viewer may hear both of its ends. A topic's name is part of what links to it. */
export async function graphAround(view: View, centre: Node | string): Promise<Html | false> {
  const { tx, audience, say } = view;
  const middle = typeof centre === "string" ? topicOf(topicNode(centre)) : centre;
  const edges = await edgesAt(tx, [middle.id]);
  const ends = [...new Set(edges.flatMap(({ from, to }) => [from, to]))].filter((id) => id !== middle.id);
  const item = (id: string, label: string, to: string): Node => ({ id, label, href: to, kind: "item" });
  const around = [
    ...ends.filter((id) => id.startsWith(TOPIC)).map(topicOf),
    ...(await notesFor(tx, audience))
      .filter(({ id, slug }) => ends.includes(id) && topicNode(slug) !== middle.id)
      .map(({ id, topic }) => ({ ...topicOf(topicNode(topic)), id })),
    ...(await factsAmong(tx, audience, ends)).map(({ id, text }) => item(id, text, href("memory", { fact: id }))),
    ...(await casesAmong(tx, audience, ends)).map(({ id, trigger }) => item(id, trigger, "decisions")),
  ].slice(0, MOST_NODES);
  const links = edges.map((edge) => ({ ...edge, label: edge.type === "about" ? undefined : say.edges[edge.type] }));
  return around.length > 0 && section(say.links, linkGraph([middle, ...around], links, middle.id));
}
