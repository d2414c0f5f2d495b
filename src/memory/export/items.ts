import type { Edge } from "../edges.ts";
import type { Held } from "./held.ts";
import { bullets, inline, literal, page, section } from "./markdown.ts";
import { linkTo, type Page } from "./pages.ts";
import type { Talk } from "./talk.ts";
import type { Vault } from "./vault.ts";

/** How an edge reads from its start, and from its end. */
const RELATIONS: Record<Edge["type"], [string, string]> = {
  about: ["About", "Mentioned in"],
  supersedes: ["Supersedes", "Superseded by"],
  contradicts: ["Contradicts", "Contradicted by"],
  causedBy: ["Caused by", "Led to"],
  decidedIn: ["Decided in", "Decided"],
};

export function groupedBy<T>(items: T[], keyOf: (item: T) => string | null): (key: string) => T[] {
  const groups = new Map<string | null, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return (key) => groups.get(key) ?? [];
}

const unlinked = (text: string): string => text.replaceAll(/\[\[(?:[^[\]|]*\|)?|]]/g, "");

export const factPage = ({ pages }: Vault, { id, text }: Held["facts"][number]): Page =>
  pages.of("Facts", id, unlinked(text));

const casePage = ({ pages }: Vault, { id, trigger }: Held["cases"][number]): Page =>
  pages.of("Cases", id, unlinked(trigger));

export const sessionPage = (vault: Vault, { id, scope, time }: Held["sessions"][number]): Page =>
  vault.pages.of("Sessions", id, `${vault.day(time)} ${vault.chat(scope).title}`);

/** A page for each fact, case and session log. */
export function writeItems(vault: Vault, held: Held, { cited }: Talk): void {
  const pages = new Map([
    ...held.facts.map((fact) => [fact.id, factPage(vault, fact)] as const),
    ...held.cases.map((record) => [record.id, casePage(vault, record)] as const),
    ...held.sessions.map((log) => [log.id, sessionPage(vault, log)] as const),
    ...held.notes.filter(({ current }) => current).map((note) => [note.id, vault.topic(note.topic)] as const),
  ]);
  // Topics are named first as people wrote them, since an edge knows only the folded form.
  for (const { subject } of held.facts) if (subject) vault.topic(subject);
  const texts = new Map(held.facts.map(({ id, text }) => [id, vault.linked(text)]));
  const outgoing = groupedBy(held.links, ({ from }) => from);
  const incoming = groupedBy(held.links, ({ to }) => to);
  const stepsOf = groupedBy(held.steps, ({ session }) => session);

  function relation(label: string, node: string): string | undefined {
    const other = node.startsWith("topic:") ? vault.topic(node.slice("topic:".length)) : pages.get(node);
    return other && `${label}: ${linkTo(other)}`;
  }
  const relationsOf = (id: string): (string | undefined)[] => [
    ...outgoing(id).map(({ type, to }) => relation(RELATIONS[type][0], to)),
    ...incoming(id).map(({ type, from }) => relation(RELATIONS[type][1], from)),
  ];

  for (const fact of held.facts) {
    const { id, kind, status, confidence, time, until } = fact;
    const own = factPage(vault, fact);
    const properties = {
      type: "fact",
      kind,
      status,
      confidence,
      date: vault.day(time),
      until: until === null ? undefined : vault.day(until),
    };
    const origin = `Said by ${vault.person(fact.speaker, fact.speakerName)} in ${linkTo(vault.chat(fact.scope))}, ${cited.get(fact.source) ?? vault.stamp(time)}`;
    const quote = fact.quote && fact.quote !== fact.text && literal(fact.quote).replaceAll(/^/gm, "> ");
    vault.put(own, page(properties, fact.subject || kind, texts.get(id), quote, bullets([origin, ...relationsOf(id)])));
  }

  for (const record of held.cases) {
    const { id, kind, scope, author, authorName, time, details } = record;
    const own = casePage(vault, record);
    const origin = `Recorded by ${vault.person(author, authorName)} in ${linkTo(vault.chat(scope))}`;
    const sections = Object.entries(details).map(([heading, text]) => section(inline(heading), vault.linked(text)));
    vault.put(
      own,
      page(
        { type: "case", kind, date: vault.day(time) },
        own.title,
        bullets([origin, ...relationsOf(id)]),
        ...sections,
      ),
    );
  }

  for (const log of held.sessions) {
    const own = sessionPage(vault, log);
    const listed = (texts: string[]): string => bullets(texts.map((text) => vault.linked(text)));
    const steps = stepsOf(log.id).map(({ done, text, owner, ownerName, due }) => {
      const who = ownerName ? `${owner ? vault.person(owner, ownerName) : inline(ownerName)}, ` : "";
      return `[${done ? "x" : " "}] ${vault.linked(text)} (${who}due ${vault.day(due)})`;
    });
    const parts = [
      vault.linked(log.summary),
      bullets([`In ${linkTo(vault.chat(log.scope))}`, ...relationsOf(log.id)]),
      section("Decisions", listed(log.decisions)),
      section("Open questions", listed(log.openQuestions)),
      section("Next steps", bullets(steps)),
    ];
    vault.put(own, page({ type: "session", date: vault.day(log.time) }, own.title, ...parts));
  }
}
