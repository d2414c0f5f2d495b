import { and, desc, gt, gte, inArray, isNotNull, lte, ne, type SQL } from "drizzle-orm";
import type { Services } from "../../agents/services.ts";
import { indented, wordsOf } from "../../agents/transcript.ts";
import { DAY } from "../../core/clock.ts";
import { idsOf } from "../../core/lists.ts";
import { isGreeting, statesSomething } from "../../core/small-talk.ts";
import type { Source } from "../../core/source.ts";
import { asSource } from "../../core/source.ts";
import { estimateTokens } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import type { Said } from "../../memory/history.ts";
import { ASIDE, sourceOf } from "../../memory/history.ts";
import { lessonsFor } from "../../memory/learning/lessons.ts";
import type { Model } from "../../model/port.ts";
import { audienceOf, heard } from "../../people/audience.ts";
import type { ChatRow } from "../../people/directory.ts";
import type { Scene } from "../../people/voices.ts";
import { noted } from "../../runs/notes.ts";
import type { Run, Step } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import { idAt } from "../../store/id.ts";
import { messages } from "../../store/schema/memory.ts";
import type { Manner } from "./points.ts";
import { ANSWER_TOKENS, inParts, type Line, type Point, pointLine, pointsIn } from "./points.ts";

const PART_TOKENS = 8000;
const LINE_TOKENS = 200;
const MOST_MESSAGES = 50_000;
/** The rest is for the answers, for merging them, and for whatever else the day brings. */
const SHARE_OF_BUDGET = 0.6;

export interface Stretch {
  chats: ChatRow[];
  /** By when it was stored, so that a message that arrives late is in the next digest. */
  since: number;
  until: number;
}

export interface Reading {
  points: Point[];
  sources: Source[];
  outside: boolean;
  /** How many messages there were, and how many of them the budget or the model left unread. */
  all: number;
  unread: number;
}

const lineFor = (said: Said, timeZone: string): Line => {
  const { id, chat, thread, post, time } = said;
  return {
    text: `${stamp(time, timeZone).slice(5)} ${said.authorName}: ${indented(wordsOf({ ...said, extract: null }, LINE_TOKENS))}`,
    message: { id, chat, thread, post, time },
  };
};

/** Reads a stretch of talk in parts, side by side, and merges what they hold. A quiet stretch takes no model call. */
export async function readStretch(services: Services, run: Run, scene: Scene, stretch: Stretch): Promise<Reading> {
  const { model } = services;
  const { chat, timeZone } = scene;

  const { parts, all, learned, manner } = await run.step("find the talk", (step) =>
    findTalk(services, step, scene, stretch),
  );

  const read = await run.parallel("read", parts, async (part, step) => {
    step.trace({ sources: part });
    const { lines, outside } = await noted(step, "talk", async () => {
      const talk = (await talkWhere(services, chat, inArray(messages.id, idsOf(part)))).reverse();
      return { lines: talk.map((one) => lineFor(one, timeZone)), outside: talk.some((one) => one.outside) };
    });
    return { points: lines.length > 0 ? await pointsIn(model, step, "talk", lines, manner) : [], outside };
  });
  const [failed] = read.filter((settled) => settled.status === "rejected");
  if (failed && read.every(({ status }) => status === "rejected")) throw failed.reason;
  const sources = parts.filter((_, index) => resultOf(read[index])).flat();

  const lists = read.map((settled) => resultOf(settled)?.points ?? []).filter((points) => points.length > 0);

  return {
    points: await mergeAll(model, run, lists, manner),
    sources: [...sources, ...learned],
    outside: read.some((settled) => resultOf(settled)?.outside),
    all,
    unread: all - sources.length,
  };
}

const partTokens = (model: Model): number => Math.min(PART_TOKENS, model.contextTokens("fast") / 2 - ANSWER_TOKENS);

/** As far as `chat` may hear it now. Newest first. */
const talkWhere = async (services: Services, chat: ChatRow, which: SQL | undefined): Promise<Said[]> =>
  services.db
    .select()
    .from(messages)
    .where(and(which, ne(messages.thread, ASIDE.routine), heard(messages.id, messages.chat)))
    .orderBy(desc(messages.id))
    .limit(MOST_MESSAGES)
    .all(await audienceOf(services, chat));

/** The latest talk that the budget allows, cut into parts that each fit one call, and how those calls are to write. */
async function findTalk(
  services: Services,
  step: Step,
  { chat, timeZone, language }: Scene,
  { chats, since, until }: Stretch,
) {
  const { db, model } = services;
  const inStretch = and(
    gte(messages.id, idAt(since - DAY)),
    gt(messages.time, since - DAY),
    gt(messages.storedAt, since),
    lte(messages.storedAt, until),
  );
  const found = await talkWhere(
    services,
    chat,
    and(inArray(messages.chat, idsOf(chats)), isNotNull(messages.author), inStretch),
  );
  const talk = found.filter(
    ({ id, text, addressed }) =>
      !isGreeting(text) && id !== step.origin.event && !(addressed && (text.startsWith("/") || !statesSomething(text))),
  );
  const tokensOf = (one: Said): number => estimateTokens(lineFor(one, timeZone).text) + 2;
  const [affordable = []] = inParts(talk, (await model.room(step.origin, "fast")).left * SHARE_OF_BUDGET, tokensOf);
  const byChat = chats.map(({ id }) => affordable.filter((one) => one.chat === id).reverse());
  const lessons = await lessonsFor(db, await audienceOf(services, chat), step.origin.skill ?? "");
  const learned = lessons.map(asSource);
  step.trace({ sources: learned });
  return {
    all: talk.length,
    learned,
    manner: { language, lessons: lessons.map(({ text }) => text) },
    parts: byChat.flatMap((some) => inParts(some, partTokens(model), tokensOf)).map((part) => part.map(sourceOf)),
  };
}

async function mergeAll(model: Model, run: Run, read: Point[][], manner: Manner): Promise<Point[]> {
  const tokens = partTokens(model);
  let lists = read;
  while (lists.length > 1) {
    // Two lists always go together, so that each round leaves fewer.
    const groups = inParts(lists, tokens, (points) =>
      Math.min(tokens / 2, estimateTokens(points.map((point) => pointLine(point).text).join())),
    );
    const merged = await run.parallel("merge", groups, (group, step) =>
      pointsIn(model, step, "points", group.flat().map(pointLine), manner),
    );
    lists = merged.map((settled, index) => resultOf(settled) ?? groups[index]?.flat().slice(-30) ?? []);
  }
  return lists[0] ?? [];
}
