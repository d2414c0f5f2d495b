import { type Clock, SECOND, within } from "../../core/clock.ts";
import { Failure } from "../../core/errors.ts";
import { clipTokens } from "../../core/text.ts";
import type { Model } from "../../model/port.ts";
import type { Runs, Step, Workflow } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { embedSome, LONGEST_TEXT, nextDue } from "./backlog.ts";
import { spaceOf } from "./vectors.ts";

export interface EmbeddingDeps {
  db: Db;
  clock: Clock;
  model: Model;
  runs: Runs;
}

/** Somebody is waiting, and word search can answer alone. */
const PATIENCE = 2 * SECOND;
/** The lane of the runs that embed, and the chat that they are filed under. Each call is charged to a real chat. */
const EMBEDDING = "embedding";

/**
 * The embedding of a query, for `recall`. Undefined if there is no embedding model, nothing is embedded with it yet,
 * or it is down, slow or over budget. Call it outside any transaction.
 */
export async function queryVector(
  { db, clock, model }: Omit<EmbeddingDeps, "runs">,
  step: Step,
  query: string,
): Promise<Float32Array | undefined> {
  if (!model.embeds || !query.trim() || (await spaceOf(db))?.model !== model.embeds) return undefined;
  const late = new AbortController();
  const hurried = { ...step, signal: AbortSignal.any([step.signal, late.signal]) };
  try {
    const made = await within(clock, PATIENCE, model.embed(hurried, [clipTokens(query, LONGEST_TEXT)], { once: true }));
    if (!made)
      step.log.warn({ model: model.embeds }, "The embedding model was too slow, so the search went by words alone");
    return made?.[0];
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  } finally {
    late.abort();
  }
}

/** Sees to it that whatever lacks a vector gets one. Call it at start-up, and whenever something has been indexed. */
export async function wantEmbeddings({ model, runs }: Pick<EmbeddingDeps, "model" | "runs">, tx?: Db): Promise<void> {
  if (!model.embeds) return;
  // The first may have finished looking already, but a second has yet to begin.
  if ((await runs.unfinished({ chat: EMBEDDING }, tx)).filter(({ lane }) => lane).length > 1) return;
  const id = `embed ${newId()}`;
  await runs.start("embed", null, { id, origin: originOf(id), lane: EMBEDDING, tx });
}

const originOf = (event: string) => ({ event, chat: EMBEDDING, background: true });

/** The backlog is kept in the database, so a run does a short stretch of it and leaves the rest to the next. */
export const embeddingWorkflows = (deps: EmbeddingDeps): { embed: Workflow; embedLater: Workflow<{ at: number }> } => ({
  async embed(run) {
    await run.step("embed", (step) => embedSome(deps, step));
    await run.step("go on", async () => {
      const at = await nextDue(deps);
      if (at === undefined) return;
      if (at <= deps.clock.now()) return wantEmbeddings(deps);
      const id = `embed at ${at}`;
      await deps.runs.start("embedLater", { at }, { id, origin: originOf(id) });
    });
  },
  async embedLater(run, { at }) {
    await run.sleep(at);
    await run.step("go on", () => wantEmbeddings(deps));
  },
});
