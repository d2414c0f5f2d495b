import { and, eq, inArray, lt, lte, min, sql } from "drizzle-orm";
import { type Clock, HOUR, MINUTE } from "../../core/clock.ts";
import { Failure } from "../../core/errors.ts";
import { clipTokens } from "../../core/text.ts";
import type { Model } from "../../model/port.ts";
import type { Step } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { messages } from "../../store/schema/memory.ts";
import { indexed, shelves } from "../../store/schema/search.ts";
import { MONTH_MARKS } from "./marks.ts";
import type { Shelf } from "./shelves.ts";
import { type Space, spaceOf, startSpace, storeVectors } from "./vectors.ts";
import { wordIndex } from "./word-index.ts";

interface Deps {
  db: Db;
  clock: Clock;
  model: Model;
}

/** In tokens. Small local models refuse more than 512. */
export const LONGEST_TEXT = 400;
/** A batch that is refused for its size is halved. */
const BATCH = 32;
const BATCHES_IN_A_RUN = 16;
const REST = { afterFailure: 5 * MINUTE, forBudget: HOUR };

/** About nothing that a team is likely to ask, and unlike each other. */
const UNRELATED = [
  "Odile: The tide left a line of kelp along the shingle.",
  "Barnaby: Basalt forms when lava cools quickly.",
  "Ines: A bassoon has a double reed.",
  "Tomas: Medieval scribes ruled their parchment with lead.",
  "阿澜: 骆驼的睫毛能挡住风沙。",
  "老邱: 土星的光环主要由冰粒组成。",
];

const behind = lt(shelves.embeddedTo, shelves.lastItem);

/** When there is next something to embed, if there is anything. */
export async function nextDue({ db, model }: Deps): Promise<number | undefined> {
  if (!model.embeds) return undefined;
  const [next] = await db
    .select({ at: min(shelves.embedAfter) })
    .from(shelves)
    .where(behind);
  return next?.at ?? undefined;
}

/** Embeds a few batches. When the model fails or a budget runs short, the shelves concerned rest for a while. */
export async function embedSome(deps: Deps, step: Step): Promise<void> {
  const { db, clock, model } = deps;
  if (!model.embeds) return;
  let space = await spaceOf(db);
  if (space && space.model !== model.embeds) await db.update(shelves).set({ embeddedTo: 0 });

  for (let batches = 0; batches < BATCHES_IN_A_RUN; batches++) {
    // The shortest backlog first, so that a large import does not hold up today's talk elsewhere.
    const [shelf] = await db
      .select()
      .from(shelves)
      .where(and(behind, lte(shelves.embedAfter, clock.now())))
      .orderBy(sql`${shelves.lastItem} - ${shelves.embeddedTo}`)
      .limit(1);
    if (!shelf) return;
    const charged = { ...step, origin: { ...step.origin, chat: shelf.scope } };
    const rest = (time: number, which = eq(shelves.key, shelf.key)) =>
      db
        .update(shelves)
        .set({ embedAfter: clock.now() + time })
        .where(which);
    try {
      // The last of a budget is left for work that cannot wait until tomorrow.
      if ((await model.room(charged.origin, "fast")).tight) await rest(REST.forBudget);
      else if (space?.model !== model.embeds) space = await openSpace(deps, charged, model.embeds);
      else if (!(await embedBatch(deps, charged, shelf, space))) space = undefined;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      await (error.trouble.kind === "overBudget"
        ? rest(REST.forBudget)
        : rest(REST.afterFailure, lte(shelves.embedAfter, clock.now())));
    }
  }
}

async function openSpace({ db, model }: Deps, step: Step, name: string): Promise<Space> {
  const unrelated = await model.embed(step, UNRELATED);
  return db.atomically((tx) => startSpace(tx, name, unrelated));
}

/** False if the vectors are of another size than those stored: the server has put another model under the same name. */
async function embedBatch({ db, model }: Deps, step: Step, shelf: Shelf, space: Space): Promise<boolean> {
  const keys = await wordIndex(db).keysAfter(db, shelf.key, MONTH_MARKS, shelf.embeddedTo, BATCH);
  const rows = await db
    .select({
      key: indexed.key,
      name: sql<string | null>`coalesce(${messages.authorName}, ${facts.speakerName})`,
      text: sql<string | null>`coalesce(${messages.text} || coalesce(' ' || ${messages.extract}, ''), ${facts.text})`,
    })
    .from(indexed)
    .leftJoin(messages, eq(messages.id, indexed.id))
    .leftJoin(facts, eq(facts.id, indexed.id))
    .where(inArray(indexed.key, keys));
  const worded = rows.filter(({ text }) => text?.trim());
  const texts = worded.map(({ name, text }) => clipTokens(name ? `${name}: ${text}` : `${text}`, LONGEST_TEXT));
  const vectors = texts.length > 0 ? await embedAllowed(model, step, texts) : [];
  if (vectors.some((vector) => vector && vector.length !== space.centre.length)) return false;

  const made = new Map<number, Float32Array>();
  worded.forEach(({ key }, at) => void (vectors[at] && made.set(key, vectors[at])));
  const last = keys.at(-1) ?? 0;
  await db.atomically(async (tx) => {
    await storeVectors(tx, space, made);
    const embeddedTo = keys.length < BATCH ? Math.max(last, shelf.lastItem) : last;
    await tx.update(shelves).set({ embeddedTo }).where(eq(shelves.key, shelf.key));
  });
  return true;
}

const isRefusal = (error: unknown): boolean => error instanceof Failure && error.trouble.kind === "modelRefused";

/** A text that the provider refuses gets no vector, so that it does not hold up all that follow it. */
async function embedAllowed(model: Model, step: Step, texts: string[]): Promise<(Float32Array | undefined)[]> {
  try {
    return await model.embed(step, texts);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (texts.length > 1) {
      const half = texts.length >> 1;
      return [
        ...(await embedAllowed(model, step, texts.slice(0, half))),
        ...(await embedAllowed(model, step, texts.slice(half))),
      ];
    }
    // This throws if the provider refuses everything, and the text is then tried again later.
    await model.embed(step, UNRELATED.slice(0, 1));
    return [undefined];
  }
}
