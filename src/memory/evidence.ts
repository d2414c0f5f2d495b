import { statesSomething } from "../core/small-talk.ts";
import type { Audience } from "../people/audience.ts";
import type { Db } from "../store/db.ts";
import { type Case, casesAmong, casesLike, caseText, type Outline, outlineOf } from "./cases.ts";
import { edgesAt } from "./edges.ts";
import { type Fact, factsAmong, factsTakenFrom, statusOf } from "./facts/facts.ts";
import type { Said } from "./history.ts";
import { recall } from "./search/recall.ts";

/** Something from memory that an answer can rest on and cite. It is plain JSON, and so also a `Source`. */
export interface Evidence {
  id: string;
  scope: string;
  kind: "message" | "case" | Fact["kind"];
  text: string;
  authorName: string;
  time: number;
  thread: string;
  post: string | null;
  outside: boolean;
  /** Of a fact, or of the fact that a message gave. */
  status?: Fact["status"];
  subject?: string;
  /** Facts of other people's that contradict it. */
  against?: string[];
  /** Of a case. */
  outline?: Outline;
}

const LONGEST_TEXT = 1000;
const LONGEST_CHAIN = 10;

export const evidenceOfFact = (fact: Fact, now: number): Evidence => {
  const { id, scope, kind, text, speakerName: authorName, time, thread, post, subject } = fact;
  return {
    id,
    scope,
    kind,
    text,
    authorName,
    time,
    thread,
    post,
    subject,
    outside: false,
    status: statusOf(fact, now),
  };
};

export const evidenceOfMessage = ({
  id,
  chat,
  text,
  extract,
  authorName,
  time,
  thread,
  post,
  outside,
}: Said): Evidence => ({
  id,
  scope: chat,
  kind: "message",
  authorName,
  time,
  thread,
  post,
  text: [text, extract].filter(Boolean).join(" ").slice(0, LONGEST_TEXT).toWellFormed(),
  outside: outside || extract !== null,
});

const evidenceOfCase = (record: Case): Evidence => ({
  id: record.id,
  scope: record.scope,
  kind: "case",
  text: caseText(record),
  outline: outlineOf(record),
  authorName: record.authorName,
  time: record.time,
  thread: "",
  post: null,
  outside: record.outside,
});

/** What `/search`, the search tool and each turn recall: the hits, best first, each followed by what is one hop away. */
export async function evidenceFor(
  db: Db,
  audience: Audience,
  queries: string[],
  options: Parameters<typeof recall>[3],
): Promise<Evidence[]> {
  const { now } = options;
  const hits = await recall(db, audience, queries, options);
  const alike = options.explicit ? (await casesLike(db, audience, "postmortem", queries.join(" "))).slice(0, 2) : [];
  const said = hits.flatMap((hit) => (hit.kind === "message" ? hit.item.id : []));
  const distilled = await factsTakenFrom(db, audience, said);

  const found = new Map<string, Evidence>();
  const add = (evidence: Evidence): unknown => found.has(evidence.id) || found.set(evidence.id, evidence);
  for (const hit of hits) {
    const own = hit.kind === "fact" ? [hit.item] : distilled.filter(({ source }) => source === hit.item.id);
    for (const fact of own.filter(({ id }) => !found.has(id)))
      for (const one of await around(db, audience, fact, now)) add(one);
    if (hit.kind === "fact") continue;
    // A question that was put to the bot is no evidence of anything.
    if (hit.item.addressed && !hit.item.extract && !statesSomething(hit.item.text)) continue;
    // A message that is no more than its fact would only say it twice.
    if (own.some(({ quote }) => quote.length > hit.item.text.length * 0.8)) continue;
    add({
      ...evidenceOfMessage(hit.item),
      status: own.some(({ status }) => status === "superseded") ? "superseded" : undefined,
    });
  }
  for (const record of alike) add(evidenceOfCase(record));
  return [...found.values()];
}

/** A fact as it now stands, then whatever contradicts it, caused it or recorded it, and last its older self. */
async function around(db: Db, audience: Audience, hit: Fact, now: number): Promise<Evidence[]> {
  let fact = hit;
  let edges = await edgesAt(db, [fact.id]);
  for (let hops = 0; fact.status === "superseded" && hops < LONGEST_CHAIN; hops++) {
    const [newer] = await factsAmong(
      db,
      audience,
      edges.flatMap(({ from, type, to }) => (type === "supersedes" && to === fact.id ? from : [])),
    );
    if (!newer) break;
    fact = newer;
    edges = await edgesAt(db, [fact.id]);
  }
  const across = (wanted: string): string[] =>
    edges.flatMap(({ from, type, to }) => (type !== wanted ? [] : from === fact.id ? to : from));
  const against = (await factsAmong(db, audience, across("contradicts"))).filter(
    ({ status }) => status !== "superseded",
  );
  const causes = await factsAmong(db, audience, across("causedBy"));
  return [
    { ...evidenceOfFact(fact, now), against: against.map(({ id }) => id) },
    ...against.map((other) => ({ ...evidenceOfFact(other, now), against: [fact.id] })),
    ...causes.map((cause) => evidenceOfFact(cause, now)),
    ...(await casesAmong(db, audience, across("decidedIn"))).map(evidenceOfCase),
    ...(fact === hit ? [] : [evidenceOfFact(hit, now)]),
  ];
}
