import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { tokensText } from "../../core/budget.ts";
import { glimpse } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import { runs } from "../../store/schema/runs.ts";
import { chatCalled } from "../search.ts";
import type { Beside } from "./beside.ts";
import { plain, shortId } from "./ids.ts";
import { attemptsFor, dollarsOf, type Spent, spentByRun } from "./spending.ts";
import { costText, table, timeText } from "./text.ts";

type Row = typeof runs.$inferSelect;

export interface Filter {
  chat?: string;
  status?: Row["status"];
  name?: string;
  limit: number;
  json?: boolean;
}

/** Where the inputs of different workflows hold the words that started them. */
const Words = z.union([
  z.object({ message: z.object({ text: z.string() }) }).transform(({ message }) => message.text),
  z.object({ input: z.string() }).transform(({ input }) => input),
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ specialist: z.object({ name: z.string() }) }).transform(({ specialist }) => specialist.name),
  z
    .object({ task: z.object({ exposure: z.object({ typed: z.array(z.string()) }) }) })
    .transform(({ task }) => task.exposure.typed[0] ?? ""),
]);

export const aboutOf = ({ input }: Row): string => Words.safeParse(input).data ?? "";

export const titleOf = ({ name, origin: { skill } }: Row): string =>
  skill && skill !== name ? `${name} (${skill})` : name;

/** A run as `--json` prints it. */
export const summaryOf = (run: Row, { tokens, micros }: Spent) => ({
  id: shortId(run.id),
  fullId: run.id,
  name: run.name,
  skill: run.origin.skill ?? null,
  status: run.status,
  chat: run.chat,
  person: run.person,
  event: run.event,
  parent: run.parent,
  about: aboutOf(run),
  started: new Date(run.startedAt).toISOString(),
  ms: run.endedAt === null ? null : run.endedAt - run.startedAt,
  tokens,
  usd: dollarsOf(micros),
  trouble: run.trouble,
});

/** `samovar runs`. */
export async function listRuns({ db, settings, print, printJson }: Beside, filter: Filter): Promise<void> {
  const chat = filter.chat === undefined ? undefined : (await chatCalled(db, filter.chat.trim())).id;
  const name = filter.name === undefined ? undefined : plain(filter.name).replace(/^\//, "");
  const where = and(chat ? eq(runs.chat, chat) : undefined, filter.status && eq(runs.status, filter.status));
  const found: Row[] = [];
  // A run's skill is inside its origin, which queries do not look into.
  for (
    let offset = 0, size = Math.max(filter.limit, 500), more = true;
    more && found.length < filter.limit;
    offset += size
  ) {
    const page = await db
      .select()
      .from(runs)
      .where(where)
      .orderBy(desc(runs.startedAt), desc(runs.order))
      .limit(size)
      .offset(offset);
    found.push(...page.filter((run) => !name || run.name === name || run.origin.skill === name));
    more = page.length === size;
  }
  const shown = found.slice(0, filter.limit);
  const attempts = await attemptsFor(
    db,
    shown.map(({ event }) => event),
  );
  if (filter.json) return printJson(shown.map((run) => summaryOf(run, spentByRun(attempts, run.id))));
  if (shown.length === 0) return print(where || name ? "No run fits that." : "There are no runs yet.");

  const rows = shown.map((run) => {
    const { tokens, micros } = spentByRun(attempts, run.id);
    return [
      shortId(run.id),
      stamp(run.startedAt, settings.defaults.timeZone),
      titleOf(run),
      run.status,
      run.endedAt === null ? "-" : timeText(run.endedAt - run.startedAt),
      tokens ? tokensText(tokens) : "-",
      costText(micros),
      run.chat || "-",
      glimpse(aboutOf(run), 40),
    ];
  });
  print(table([["ID", "STARTED", "NAME", "STATUS", "TOOK", "TOKENS", "COST", "CHAT", "ABOUT"], ...rows]));
}
