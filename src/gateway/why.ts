import { and, desc, eq, inArray, lt, ne } from "drizzle-orm";
import type { Services } from "../agents/services.ts";
import { md, paragraphs } from "../core/markdown/write.ts";
import type { Text } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import { glimpse } from "../core/text.ts";
import { stamp } from "../core/time.ts";
import { factsAmong } from "../memory/facts/facts.ts";
import { answerId, sourceOf } from "../memory/history.ts";
import { costOf } from "../model/cost.ts";
import { heard } from "../people/audience.ts";
import type { Call, Command } from "../people/call.ts";
import { events } from "../store/schema/events.ts";
import { messages, notes, sources } from "../store/schema/memory.ts";

const MOST_LISTED = 5;
const LONGEST_QUOTE = 60;

/** Explains the message that it replies to, or else the last one in the thread that was not a command. */
export const whyCommand = (services: Services): Command => ({
  name: "why",
  usage: "",
  async run(call) {
    const { tx, audience, words } = call;
    const event = await eventMeant(services, call);
    if (!event) return words.why.unknown;
    const said = await tx
      .select()
      .from(messages)
      .where(and(eq(messages.id, event.id), heard(messages.id, messages.chat)))
      .get(audience);
    const woken = event.reason ? words.why.reasons[event.reason] : words.why.change;
    const reason = event.type === "click" ? words.why.click : woken;
    const answered = await tx
      .select()
      .from(sources)
      .where(eq(sources.item, answerId(event.id)));
    const drawnOn = new Set(answered.flatMap((source) => source.ids).filter((id) => id !== event.id));
    const listed = answered.length > 0 ? await listSources(call, [...drawnOn]) : undefined;
    const text = paragraphs(
      said && words.why.about(said.authorName, glimpse(said.text, LONGEST_QUOTE)),
      reason,
      listed?.text,
      words.why.cost(await costOf(tx, event.id)),
    );
    return { ...text, sources: [...(said ? [sourceOf(said)] : []), ...(listed?.sources ?? [])] };
  },
});

async function eventMeant(
  { outbox }: Services,
  { tx, chat, thread, quoted, origin }: Call,
): Promise<typeof events.$inferSelect | undefined> {
  const inChat = eq(events.chat, chat.id);
  if (quoted) {
    const ours = await outbox.replyAt(tx, chat.id, quoted);
    return tx
      .select()
      .from(events)
      .where(and(inChat, ours ? eq(events.id, ours.event) : eq(events.post, quoted)))
      .get();
  }
  const inThread = thread ? eq(events.thread, thread) : undefined;
  return tx
    .select()
    .from(events)
    .where(and(inChat, inThread, lt(events.id, origin.event), ne(events.reason, "command")))
    .orderBy(desc(events.id))
    .limit(1)
    .get();
}

/** Only what this audience may still hear is named. */
async function listSources(
  { tx, audience, words, timeZone }: Call,
  ids: string[],
): Promise<{ text: Text; sources: Source[] }> {
  if (ids.length === 0) return { text: words.why.noSources, sources: [] };
  const fromNotes = await tx
    .select()
    .from(notes)
    .where(and(inArray(notes.id, ids), heard(notes.id, notes.scope)))
    .all(audience);
  const fromTalk = await tx
    .select()
    .from(messages)
    .where(and(inArray(messages.id, ids), ne(messages.authorName, ""), heard(messages.id, messages.chat)))
    .orderBy(desc(messages.id))
    .all(audience);
  const fromFacts = await factsAmong(tx, audience, ids);
  const listed = [
    ...fromFacts.map(
      (fact) => md`${fact.speakerName}, ${stamp(fact.time, timeZone)}: “${glimpse(fact.text, LONGEST_QUOTE)}”`,
    ),
    ...fromNotes.map((note) => words.why.note(note.topic)),
    ...fromTalk.map(
      (said) => md`${said.authorName}, ${stamp(said.time, timeZone)}: “${glimpse(said.text, LONGEST_QUOTE)}”`,
    ),
  ].slice(0, MOST_LISTED);
  const sources = [...fromFacts, ...fromNotes, ...fromTalk.map(sourceOf)].slice(0, MOST_LISTED);
  return { text: words.why.sources(listed, ids.length - listed.length), sources };
}
