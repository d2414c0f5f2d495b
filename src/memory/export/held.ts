import { and, asc, eq, gt } from "drizzle-orm";
import type { ChatId } from "../../core/ids.ts";
import { type Audience, heard } from "../../people/audience.ts";
import { arg, type Db, prepared } from "../../store/db.ts";
import { cases, edges, facts, instructions } from "../../store/schema/knowledge.ts";
import { messages, nextSteps, notes, profileEntries, sessionLogs } from "../../store/schema/memory.ts";
import { statusOf } from "../facts/facts.ts";
import type { Said } from "../history.ts";

const PAGE = 2000;

type Table =
  | typeof facts
  | typeof notes
  | typeof cases
  | typeof sessionLogs
  | typeof nextSteps
  | typeof instructions
  | typeof profileEntries;

/** Everything but talk that an audience may hear, oldest first. */
export async function heldFor(db: Db, audience: Audience, now: number) {
  const all = <T extends Table>(table: T) =>
    db
      .select()
      .from(table as Table)
      .where(heard(table.id, table.scope))
      .orderBy(asc(table.id))
      .all(audience) as Promise<T["$inferSelect"][]>;
  const items = {
    facts: (await all(facts)).map((fact) => ({ ...fact, status: statusOf(fact, now) })),
    notes: await all(notes),
    cases: await all(cases),
    sessions: await all(sessionLogs),
    steps: await all(nextSteps),
    instructions: await all(instructions),
    profiles: await all(profileEntries),
  };
  const ids = new Set(Object.values(items).flatMap((rows) => rows.map(({ id }) => id)));
  // An edge has no scope of its own. A topic is named in the item that is about it, and any other end must be heard.
  const links = (await db.select().from(edges)).filter(
    ({ from, to }) => ids.has(from) && (ids.has(to) || to.startsWith("topic:")),
  );
  return { ...items, links };
}

export type Held = Awaited<ReturnType<typeof heldFor>>;

const after = prepared((db) =>
  db
    .select()
    .from(messages)
    .where(and(eq(messages.chat, arg("chat")), gt(messages.id, arg("after")), heard(messages.id, messages.chat)))
    .orderBy(asc(messages.id))
    .limit(PAGE),
);

/** What the audience may hear of a chat's talk, oldest first, a page at a time. */
export async function* talkIn(db: Db, audience: Audience, chat: ChatId): AsyncGenerator<Said[]> {
  for (let last = "", more = true; more; ) {
    const said = await after(db).all({ ...audience, chat, after: last });
    yield said;
    last = said.at(-1)?.id ?? last;
    more = said.length === PAGE;
  }
}
