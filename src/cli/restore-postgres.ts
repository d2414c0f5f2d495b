import { inArray } from "drizzle-orm";
import { SetupError } from "../core/errors.ts";
import { wordIndex } from "../memory/search/word-index.ts";
import type { Db } from "../store/db.ts";
import { nameOf } from "../store/postgres/connection.ts";
import { copyTables, tablesInUse } from "../store/postgres/loading.ts";
import { openPostgres } from "../store/postgres/store.ts";
import type { Destination } from "../store/restore.ts";
import { runs } from "../store/schema/runs.ts";
import { indexed } from "../store/schema/search.ts";
import { counted } from "./counted.ts";

const MOST_NAMED = 20;

/** Loads a backup's tables in one transaction. `report` hears how many rows each has, once that is committed. */
export const intoPostgres = (url: string, report: (counts: Map<string, number>) => void): Destination => ({
  admit: refuseUnfinished,
  async load(file) {
    const { db, serve, close } = await openPostgres(url);
    try {
      if (!(await serve("alone")))
        throw new SetupError(`Samovar is running on ${nameOf(url)}. Stop every worker first.`);
      const counts = await db.atomically(async (tx) => {
        const used = await tablesInUse(tx);
        if (used.length > 0) {
          throw new SetupError(
            `${nameOf(url)} is not empty: it has rows in ${used.join(", ")}. Restore into a new database, before any worker starts on it.`,
          );
        }
        return copyTables(file, tx, async (table, rows) => {
          if (table === indexed) await wordIndex(tx).addWords(tx, rows as (typeof indexed.$inferSelect)[]);
        });
      });
      report(counts);
    } finally {
      await close();
    }
  },
});

/** A run's workspace is not in a backup, and the bot that wrote it may yet finish the run itself. */
async function refuseUnfinished(db: Db): Promise<void> {
  const unfinished = await db
    .select()
    .from(runs)
    .where(inArray(runs.status, ["active", "waiting"]))
    .orderBy(runs.order);
  if (unfinished.length === 0) return;
  const lines = unfinished
    .slice(0, MOST_NAMED)
    .map(({ id, name, status, chat }) => `  ${name}, ${status}${chat && ` in ${chat}`}: ${id}`);
  if (unfinished.length > MOST_NAMED) lines.push(`  and ${unfinished.length - MOST_NAMED} more`);
  throw new SetupError(
    [
      `The backup has ${counted(unfinished.length, "unfinished run")}:`,
      ...lines,
      "Let the bot finish them on SQLite, or end them with /stop. A session ends after 30 quiet minutes, or on /new. Then take another backup.",
    ].join("\n"),
  );
}
