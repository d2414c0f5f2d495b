import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { chunked } from "../../core/lists.ts";
import { lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Button } from "../../core/reply.ts";
import { firstWord, glimpse } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { type Action, type Answer, action, type Call, type Command } from "../../people/call.ts";
import { isAdmin } from "../../people/directory.ts";
import { expectWords } from "../../people/expecting.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { caseBehind, DISSENT } from "../cases.ts";
import { citationOf, type Linking, placeName } from "../citation.ts";
import { evidenceOfFact } from "../evidence.ts";
import { dropNotices } from "../notices.ts";
import { isRefTo, refOf } from "../refs.ts";
import { overlap } from "../terms.ts";
import { addFact, changeFact, dropFact, type Fact, factsAmong, factsWhere, isLive, supersede } from "./facts.ts";
import { LONGEST_FACT, refusalOf, withoutSecret } from "./gate.ts";
import { readFact } from "./remember.ts";

const MOST_LISTED = 8;
const REVISE = "revise";
const Revision = z.object({
  id: z.string(),
  choice: z.enum(["confirm", "correct", "drop"]),
  list: z.string().optional(),
});

export const mayRevise = ({ person }: Pick<Call, "person">, { speaker }: Fact): boolean =>
  speaker === person.id || speaker === person.linked || isAdmin(person);

const button = (label: string, value: z.infer<typeof Revision>): Button => ({ label, action: REVISE, value });

/** `number` tells the rows of one card apart. */
export const auditButtons = ({ facts: say }: Words, id: string, number?: number): Button[] =>
  (
    [
      [say.stillTrue, "confirm"],
      [say.changed, "correct"],
      [say.drop, "drop"],
    ] as const
  ).map(([label, choice]) => button(number ? `${label} ${number}` : label, { id, choice }));

/** `/decisions`, and the ways in which a fact's speaker or an admin confirms, corrects or drops it. */
export function revising(linking: Linking): { commands: Command[]; actions: Action[] } {
  async function decisions(call: Call, topic: string): Promise<Answer> {
    const { tx, audience, words, now } = call;
    const all = (
      await factsWhere(tx, audience, and(eq(facts.kind, "decision"), ne(facts.status, "superseded")))
    ).filter((fact) => isLive(fact, now) && (!topic || overlap(topic, `${fact.subject} ${fact.text}`) > 0));
    const shown = all.slice(0, MOST_LISTED);
    if (shown.length === 0) return words.facts.noDecisions;
    const listed = [];
    const behind = [];
    for (const [index, fact] of shown.entries()) {
      const record = await caseBehind(tx, audience, fact);
      const dissent = record?.details[DISSENT];
      listed.push(
        md`${index + 1}. ${await citationOf(linking, call, evidenceOfFact(fact, now))}`,
        dissent && md`    _${words.roundtable.dissent}: ${glimpse(dissent, 150)}_`,
      );
      if (record) behind.push(record);
    }
    const buttons = shown.flatMap(({ id }, index) => [
      button(`${words.facts.correct} ${index + 1}`, { id, choice: "correct", list: topic }),
      button(`${words.facts.drop} ${index + 1}`, { id, choice: "drop", list: topic }),
    ]);
    return {
      ...paragraphs(
        md`**${words.facts.decisions}**`,
        lines(...listed),
        all.length > shown.length && words.facts.older(all.length - shown.length),
      ),
      buttons: chunked(buttons, 4),
      sources: [...shown, ...behind],
    };
  }

  const reviseAction = action({
    name: REVISE,
    value: Revision,
    async press(call, { id, choice, list }) {
      const { tx, words, person, card, now } = call;
      const [fact] = await factsAmong(tx, call.audience, [id]);
      if (!fact || fact.status === "superseded") return { notice: words.turn.buttonGone };
      if (!mayRevise(call, fact)) return { notice: words.memory.notYours };
      if (choice === "correct") {
        await expectWords(call, "correct", id);
        await call.tell(`correct ${call.origin.event}`, call.origin, () => words.facts.sayWhatHolds(person.name));
        return {};
      }
      if (choice === "drop") await dropFact(call, fact);
      else
        await changeFact(call, fact, {
          status: "verified",
          confidence: "high",
          checkedAt: now,
          until: isLive(fact, now) ? fact.until : null,
        });
      await dropNotices(tx, { about: id });
      if (list !== undefined) return { card: await decisions(call, list) };
      const buttons = card.buttons?.filter(([first]) => Revision.safeParse(first?.value).data?.id !== id);
      return {
        card: { ...paragraphs(card, words.facts.settled(choice, person.name, glimpse(fact.text, 60))), buttons },
      };
    },
  });

  const correctCommand: Command = {
    name: "correct",
    screen: withoutSecret,
    async run(call, args) {
      const { tx, person, chat, origin, words } = call;
      const [ref, rest] = firstWord(args);
      const expected = await factsAmong(tx, call.audience, [call.subject ?? ""]);
      const named = await factCalled(call, ref);
      const [old] = named ? [named] : expected;
      const read = await readFact(named ? rest : args, call);
      if (!old || !read.text) return words.facts.correctUsage;
      if (!mayRevise(call, old)) return md`${words.memory.notYours}`;
      const refusal = refusalOf(read.text);
      if (refusal) return words.facts.refused(refusal, LONGEST_FACT);

      if (old.scope === chat.id) return replace(call, old, read, origin.event);
      // What is typed here would be heard elsewhere, so they see where first.
      const choice = (label: string, sure: boolean): Button =>
        replaceAction.button(label, { id: old.id, text: read.text, event: origin.event, person: person.id, sure });
      return {
        ...words.facts.replaceIn(old.text, read.text, await placeName(call, old.scope)),
        buttons: [[choice(words.facts.correct, true), choice(words.control.keep, false)]],
        sources: [old],
      };
    },
  };

  const dropCommand: Command = {
    name: "drop",
    async run(call, args) {
      const fact = await factCalled(call, args);
      if (!fact) return call.words.facts.dropUsage;
      if (!mayRevise(call, fact)) return md`${call.words.memory.notYours}`;
      await dropFact(call, fact);
      return { ...call.words.facts.settled("drop", call.person.name, glimpse(fact.text, 60)), sources: [fact] };
    },
  };

  return {
    commands: [{ name: "decisions", usage: "[TOPIC]", run: decisions }, correctCommand, dropCommand],
    actions: [reviseAction, replaceAction],
  };
}

async function factCalled({ tx, audience }: Call, ref: string): Promise<Fact | undefined> {
  if (!/^#?\w{5}$/.test(ref)) return undefined;
  return (await factsWhere(tx, audience, ne(facts.status, "superseded"), 100_000)).find(({ id }) => isRefTo(ref, id));
}

async function replace(
  call: Call,
  old: Fact,
  read: Awaited<ReturnType<typeof readFact>>,
  source: string,
): Promise<Answer> {
  const { person, chat, origin, words } = call;
  const here = old.scope === chat.id;
  const fact = await addFact(call, {
    ...read,
    kind: old.kind,
    subject: old.subject,
    scope: old.scope,
    time: Math.max(call.now, old.time),
    speaker: person.id,
    speakerName: person.name,
    source,
    quote: read.text,
    thread: here ? call.thread : "",
    post: here ? (origin.post ?? null) : null,
  });
  await supersede(call, fact, old);
  return {
    ...paragraphs(words.facts.remembered(fact, refOf(fact.id)), words.facts.replaces(old)),
    sources: [fact, old],
  };
}

const replaceAction = action({
  name: "replace",
  value: z.object({ id: z.string(), text: z.string(), event: z.string(), person: z.string(), sure: z.boolean() }),
  async press(call, { id, text, event, person, sure }) {
    if (call.person.id !== person) return { notice: call.words.control.onlyThemselves };
    const [old] = await factsAmong(call.tx, call.audience, [id]);
    if (!sure || !old || old.status === "superseded") return { card: call.words.control.kept };
    return { card: await replace(call, old, await readFact(text, call), event) };
  },
});
