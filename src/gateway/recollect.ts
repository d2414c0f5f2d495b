import type { Section } from "../agents/context.ts";
import { buildContext, type Context, MOST_MESSAGES } from "../agents/context.ts";
import { catalogue } from "../agents/skills/catalogue.ts";
import { skillsFor } from "../agents/skills/finding.ts";
import { compactedSections } from "../automation/compaction.ts";
import { messageOf } from "../core/errors.ts";
import type { Message, Quote } from "../core/event.ts";
import { channelOf } from "../core/ids.ts";
import { redactAll } from "../core/redact.ts";
import { promptLine } from "../memory/citation.ts";
import { compactionOf } from "../memory/compactions.ts";
import { evidenceFor } from "../memory/evidence.ts";
import { answerId, indexMessages, sourceOf, storeMessage, wasForgotten } from "../memory/history.ts";
import { queryVector } from "../memory/search/embeddings.ts";
import { currentSession, type SessionStart } from "../memory/sessions.ts";
import { messageAt, messageById, type Talk, talkBefore } from "../memory/talk.ts";
import type { Audience } from "../people/audience.ts";
import { audienceOf } from "../people/audience.ts";
import { findPerson } from "../people/directory.ts";
import type { Step } from "../runs/port.ts";
import { idAt } from "../store/id.ts";
import type { Gateway } from "./gateway.ts";
import type { Gathered } from "./gather.ts";

const RECALLED = { hits: 6, tokens: 1000, each: 90 };

/** Tokens: for memory and earlier talk, and for the whole context. */
export interface Allowance {
  background: number;
  room: number;
}

export interface Recollected {
  context: Context;
  session: SessionStart;
}

const LEAST_ROOM = 400;

/** Reads everything that a turn may know, through its chat's audience. */
export async function recollect(
  gateway: Gateway,
  step: Step,
  message: Message,
  gathered: Gathered,
  { background, room }: Allowance,
  withSkills: boolean,
): Promise<Recollected> {
  const { db, clock, voices, outbox } = gateway;
  const { event, thread = "" } = step.origin;
  const scene = await voices.scene(db, step.origin);
  const { chat, person } = scene;
  const audience = await audienceOf(gateway, chat);
  const current = await currentSession(db, chat.id, thread, clock.now());

  const read = (): Promise<Talk> =>
    talkBefore(db, audience, { chat: chat.id, thread: message.thread, opens: message.opens }, event, MOST_MESSAGES);
  let talk = await read();
  const rootless = message.thread !== undefined && !talk.root;
  const ourRoot = rootless ? await outbox.replyAt(db, chat.id, thread) : undefined;
  if (rootless && !ourRoot && !current && (await fetchPast(gateway, step, message))) talk = await read();
  const quote: Quote | undefined =
    message.quote ?? (ourRoot && { author: "", ours: true, text: ourRoot.content.markdown });

  const quoted = quote?.post && !quote.ours ? await messageAt(db, audience, chat.id, quote.post) : undefined;
  const ours = quote?.post && quote.ours ? await outbox.replyAt(db, chat.id, quote.post) : ourRoot;
  // Nothing is stored yet of what a draft was made from.
  const answer = ours && !ours.draft ? await messageById(db, audience, chat.id, answerId(ours.event)) : undefined;
  const line = message.opens || talk.root || ourRoot ? "" : thread;
  const session = current ?? {
    id: `${event}+session`,
    chat: chat.id,
    thread,
    line,
    person: person.id,
    firstMessage: event,
  };
  const present = new Map([[person.id, person.name]]);
  for (const { author, authorName } of talk.said) if (author) present.set(author, authorName);
  const subject = [gathered.text, quote?.text, talk.root?.text, talk.said.find((said) => said.author)?.text].join("\n");
  const compaction = current && (await compactionOf(db, audience, current.id));
  if (compaction) talk = { ...talk, said: talk.said.filter(({ id }) => id > compaction.upTo) };
  const inView = [event, ...talk.said.flatMap(({ id }) => (id >= session.firstMessage ? id : []))];
  const sections = [
    ...(compaction ? await compactedSections(db, audience, compaction) : []),
    await recalled(
      gateway,
      step,
      audience,
      scene.timeZone,
      [gathered.text, quote?.text].filter(Boolean).join("\n"),
      inView,
    ),
  ];
  for (const hook of gateway.startHooks)
    sections.push(await hook({ scene, audience, session, present, subject, question: gathered.text, step }));

  const context = buildContext({
    scene,
    now: clock.now(),
    question: {
      id: event,
      text: gathered.text,
      forwardedFrom: message.forwardedFrom ?? null,
      attachments: message.attachments ?? null,
    },
    quote,
    quoteIsOutside: quote !== undefined && ((quoted ?? answer)?.outside ?? true),
    quoteSource: quoted ? sourceOf(quoted) : ours && { id: answerId(ours.event), scope: chat.id },
    files: gathered.files,
    talk,
    sessionFrom: session.firstMessage,
    branch: talk.root || ourRoot ? thread : undefined,
    sections,
    background,
    room: Math.max(room, LEAST_ROOM),
  });
  if (withSkills) {
    const { text, sources } = catalogue(await skillsFor(gateway.library, db, audience), gathered.text);
    context.briefing += `\n\n${text}`;
    context.sources.push(...sources);
  }
  return { context, session };
}

/** Empty when nothing bears on the question, and then the prompt says nothing of memory. */
async function recalled(
  { db, clock, model }: Gateway,
  step: Step,
  audience: Audience,
  timeZone: string,
  question: string,
  except: string[],
): Promise<Section> {
  const vector = await queryVector({ db, clock, model }, step, question);
  const found = await evidenceFor(db, audience, [question], {
    limit: RECALLED.hits,
    now: clock.now(),
    explicit: false,
    vector,
    except,
  });
  return {
    title: "From memory. Cite what you use by its [#id]",
    tokens: RECALLED.tokens,
    items: found.map((evidence) => ({
      text: promptLine({ ...evidence, outside: false }, timeZone, RECALLED.each),
      source: evidence,
      outside: evidence.outside,
      evidence,
    })),
  };
}

/** Stores what a thread held before the bot could hear it. False if there is nothing to be had. */
async function fetchPast(
  { db, clock, channels, redact }: Gateway,
  step: Step,
  { chat, thread = "", post, time }: Message,
): Promise<boolean> {
  const past = await channels
    .get(channelOf(chat.id))
    ?.pastOf?.({ chat: chat.id, thread })
    .catch((error) => step.log.warn({ error: messageOf(error) }, "A thread's past could not be fetched"));
  for (const message of past ?? []) {
    const blocked = (await findPerson(db, message.author.id))?.role === "blocked";
    if (blocked || message.post === post || message.time > time || (await wasForgotten(db, message))) continue;
    const id = idAt(message.time);
    await db.atomically(async (tx) => {
      await storeMessage(tx, id, redactAll(redact, message), false, clock.now());
      await indexMessages(tx, [id]);
    });
  }
  return past !== undefined;
}
