import { eq, inArray, or } from "drizzle-orm";
import { idsOf, mapInTurn } from "../core/lists.ts";
import { bullets, lines, md, paragraphs } from "../core/markdown/write.ts";
import type { Text } from "../core/reply.ts";
import type { Answer, Call, Command } from "../people/call.ts";
import { peopleCalled } from "../people/lookup.ts";
import type { Step } from "../runs/port.ts";
import { edges, facts } from "../store/schema/knowledge.ts";
import { citationOf, type Linking } from "./citation.ts";
import { linkedTopics, slugOf, topicNode } from "./edges.ts";
import { type Evidence, evidenceFor, evidenceOfFact } from "./evidence.ts";
import { factsWhere } from "./facts/facts.ts";
import { notesFor } from "./notes.ts";
import { entryText, profileOf } from "./profiles.ts";
import { type EmbeddingDeps, queryVector } from "./search/embeddings.ts";

const MOST_HITS = 8;
const MOST_FACTS = 15;

const cited = async (linking: Linking, call: Call, evidence: Evidence[]): Promise<Text> =>
  bullets(await mapInTurn(evidence, (one) => citationOf(linking, call, one)));

/** `vector` is the query's embedding, where one could be had. */
export const searchCommand = (
  linking: Linking & EmbeddingDeps,
  vector?: Float32Array,
): Command & { readied(step: Step, args: string): Promise<Command> } => ({
  name: "search",
  readied: async (step, args) => searchCommand(linking, await queryVector(linking, step, args)),
  async run(call, args) {
    const { tx, audience, words, now } = call;
    if (!args) return words.recall.searchUsage;
    const found = (await evidenceFor(tx, audience, [args], { limit: MOST_HITS, now, explicit: true, vector })).slice(
      0,
      MOST_HITS,
    );
    return found.length > 0 ? { ...(await cited(linking, call, found)), sources: found } : words.recall.nothing;
  },
});

/** What is known of a topic or a person, and how it changed. */
export const aboutCommand = (linking: Linking): Command => ({
  name: "about",
  usage: "X",
  async run(call, args): Promise<Answer> {
    const { tx, audience, words, now } = call;
    const topic = linkedTopics(args)[0] ?? args;
    if (!topic) return words.recall.aboutUsage;
    const notes = (await notesFor(tx, audience)).filter(
      ({ slug, author }) => slug === slugOf(topic) && author !== null,
    );
    const people = await peopleCalled(tx, topic);
    const profile = [];
    for (const { id } of people) profile.push(...(await profileOf(tx, audience, id)));

    const linked = tx
      .select({ id: edges.from })
      .from(edges)
      .where(eq(edges.to, topicNode(topic)));
    const theirs = inArray(facts.speaker, idsOf(people));
    const filed = await factsWhere(tx, audience, or(inArray(facts.id, linked), theirs), MOST_FACTS);
    const recalled = await evidenceFor(tx, audience, [topic], { limit: 20, now, explicit: true });
    const known = new Map(
      [...filed.map((fact) => evidenceOfFact(fact, now)), ...recalled.filter(({ kind }) => kind !== "message")].map(
        (one) => [one.id, one],
      ),
    );
    const latest = [...known.values()].slice(0, MOST_FACTS).sort((one, other) => other.time - one.time);
    const isPast = ({ status }: Evidence): boolean => status === "superseded" || status === "expired";
    const talk = recalled
      .filter(({ kind, text }) => kind === "message" && !text.startsWith("/"))
      .slice(0, latest.length > 0 ? 2 : 5);

    const sources = [...notes, ...profile, ...latest, ...talk];
    if (sources.length === 0) return words.recall.nothing;
    const section = async (title: string, evidence: Evidence[]): Promise<Text | false> =>
      evidence.length > 0 && lines(md`_${title}_`, await cited(linking, call, evidence));
    const related = new Set(
      [...notes, ...latest]
        .flatMap((one) => [...linkedTopics(one.text), ("subject" in one && one.subject) || topic])
        .map(slugOf),
    );
    related.delete(slugOf(topic));
    const page = paragraphs(
      md`**${topic}**`,
      ...notes.map((note) => note.text),
      profile.length > 0 && bullets(profile.map(entryText)),
      await section(
        words.recall.holdsNow,
        latest.filter((one) => !isPast(one)),
      ),
      await section(words.recall.heldBefore, latest.filter(isPast)),
      await section(words.recall.fromTalk, talk),
      related.size > 0 && words.recall.related([...related]),
    );
    return { ...page, sources };
  },
});
