import { hash } from "node:crypto";
import { desc } from "drizzle-orm";
import { SetupError } from "../../core/errors.ts";
import { fold } from "../../core/text.ts";
import type { Call } from "../../model/calls.ts";
import { type RunRecord, recordsOf } from "../../runs/replay/record.ts";
import { runs } from "../../store/schema/runs.ts";
import type { Beside } from "./beside.ts";

export type Recording = RunRecord<Call>;

const MOST_NAMED = 8;

/** The first characters of a run's own id are the same for hours, so this is a digest. */
export const shortId = (id: string): string => hash("sha256", id).slice(0, 8);

/** A name as typed, without its case, its quotes or its spacing. */
export const plain = (typed: string): string =>
  fold(typed)
    .replaceAll(/\s+/g, " ")
    .replaceAll(/^[\s"'“”‘’`]+|[\s"'“”‘’`]+$/g, "");

/** The run with that id, short or full, or with a part of it that no other has. `family` is all that its event caused. */
export async function runCalled(
  { db, settings }: Beside,
  typed: string,
): Promise<{ run: Recording; family: Recording[] }> {
  const wanted = plain(typed);
  const all = wanted
    ? await db.select({ id: runs.id, event: runs.event }).from(runs).orderBy(desc(runs.startedAt))
    : [];
  const ways = [
    (id: string) => plain(id) === wanted,
    (id: string) => /^[\da-f]+$/.test(wanted) && shortId(id).startsWith(wanted),
    (id: string) => plain(id).includes(wanted),
  ];
  for (const fits of ways) {
    const found = all.filter(({ id }) => fits(id));
    if (found.length > 1) {
      const named = found.slice(0, MOST_NAMED).map(({ id }) => `\n  ${shortId(id)}  ${id}`);
      throw new SetupError(`${found.length} runs fit "${wanted}". Give one's short id:${named.join("")}`);
    }
    const family = found[0] ? await recordsOf<Call>(db, found[0].event) : [];
    const run = family.find(({ id }) => id === found[0]?.id);
    if (run) return { run, family };
  }
  throw new SetupError(
    `No run has the id "${wanted}". samovar runs lists them; a trace is kept for ${settings.traceDays} days.`,
  );
}
