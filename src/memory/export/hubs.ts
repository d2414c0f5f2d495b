import { slugOf } from "../edges.ts";
import { entryText } from "../profiles.ts";
import type { Held } from "./held.ts";
import { factPage, groupedBy, sessionPage } from "./items.ts";
import { bullets, literal, page, section } from "./markdown.ts";
import { linkTo, type Shelf } from "./pages.ts";
import type { Talk } from "./talk.ts";
import type { Vault } from "./vault.ts";

type Fact = Held["facts"][number];

/** The pages that gather others. Each kind is written once nothing more can link to a new one of that kind. */
export function writeHubs(vault: Vault, held: Held, talk: Talk): void {
  const listed = (facts: Fact[]): string =>
    bullets(
      facts
        .toSorted((a, b) => b.time - a.time)
        .map(
          (fact) =>
            `${vault.day(fact.time)} ${linkTo(factPage(vault, fact))}${fact.status === "current" ? "" : ` (${fact.status})`}`,
        ),
    );
  const decisions = listed(held.facts.filter(({ kind }) => kind === "decision"));
  vault.folder.put("Decisions.md", page({ type: "index" }, "Decisions", decisions || "None yet."));
  writeTopics(vault, held, listed);
  writePeople(vault, held, talk, listed);
  writeChats(vault, held, talk);

  const shelf = (name: Shelf): string =>
    section(name, bullets([...vault.pages.on(name).values()].map((one) => linkTo(one)).sort()));
  const intro = `[[Decisions]] lists what was decided. Times are in ${literal(vault.timeZone)}.`;
  vault.folder.put(
    "Memory.md",
    page({ type: "index" }, "Memory", intro, ...(["Notes", "Cases", "Chats", "People"] as const).map(shelf)),
  );
}

function writeTopics(vault: Vault, held: Held, listed: (facts: Fact[]) => string): void {
  const notes = held.notes
    .filter(({ current }) => current)
    .map(({ topic, text, scope, author, authorName, time }) => ({
      slug: slugOf(topic),
      text: `${vault.linked(text)}\n\n— ${vault.person(author, authorName)} in ${linkTo(vault.chat(scope))}, ${vault.day(time)}`,
    }));
  const notesOn = groupedBy(notes, ({ slug }) => slug);
  const linksTo = groupedBy(held.links, ({ to }) => to);
  const facts = new Map(held.facts.map((fact) => [fact.id, fact]));
  for (const [slug, own] of vault.pages.on("Notes")) {
    const about = linksTo(`topic:${slug}`).flatMap(({ from }) => facts.get(from) ?? []);
    vault.put(
      own,
      page({ type: "note" }, own.title, ...notesOn(slug).map(({ text }) => text), section("Facts", listed(about))),
    );
  }
}

function writePeople(vault: Vault, held: Held, { spokenIn }: Talk, listed: (facts: Fact[]) => string): void {
  const profileOf = groupedBy(held.profiles, ({ person }) => person);
  const factsOf = groupedBy(held.facts, ({ speaker }) => speaker);
  for (const [id, own] of vault.pages.on("People")) {
    const parts = [
      literal(id),
      section(
        "Profile",
        bullets(profileOf(id).map((entry) => `${literal(entryText(entry))} (${linkTo(vault.chat(entry.scope))})`)),
      ),
      section("Facts", listed(factsOf(id))),
      section("Chats", bullets([...(spokenIn.get(id) ?? [])].map((chat) => linkTo(vault.chat(chat))))),
    ];
    vault.put(own, page({ type: "person" }, own.title, ...parts));
  }
}

function writeChats(vault: Vault, held: Held, { months }: Talk): void {
  const logsOf = groupedBy(held.sessions, ({ scope }) => scope);
  const instructionsOf = groupedBy(held.instructions, ({ scope }) => scope);
  for (const { scope } of held.instructions) vault.chat(scope);
  for (const [id, own] of vault.pages.on("Chats")) {
    const parts = [
      literal(id),
      section("Instructions", bullets(instructionsOf(id).map(({ text }) => literal(text)))),
      section("Talk", bullets((months.get(id) ?? []).map((month) => linkTo(month)))),
      section("Sessions", bullets(logsOf(id).map((log) => linkTo(sessionPage(vault, log))))),
    ];
    vault.put(own, page({ type: "chat" }, own.title, ...parts));
  }
}
