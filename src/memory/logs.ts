import { and, asc, desc, eq } from "drizzle-orm";
import { paragraphs } from "../core/markdown/write.ts";
import type { Source } from "../core/source.ts";
import { fold } from "../core/text.ts";
import { stamp } from "../core/time.ts";
import { type Audience, heard } from "../people/audience.ts";
import type { Command } from "../people/call.ts";
import type { Db } from "../store/db.ts";
import { nextSteps, sessionLogs } from "../store/schema/memory.ts";
import type { Writing } from "./facts/facts.ts";
import type { Undertaking } from "./next-steps.ts";
import { addStep, openStepsIn, stepText } from "./next-steps.ts";
import type { Session } from "./sessions.ts";
import { recordSources } from "./sources.ts";

const MOST_LOGS_SHOWN = 10;

export interface LogEntry {
  summary: string;
  decisions: string[];
  openQuestions: string[];
  nextSteps: Undertaking[];
  outside: boolean;
}

export const hasLog = async (db: Db, session: string): Promise<boolean> =>
  (await db.select({ id: sessionLogs.id }).from(sessionLogs).where(eq(sessionLogs.id, session)).get()) !== undefined;

/** A next step that is open already is not added again. */
export async function appendLog(
  writing: Writing,
  audience: Audience,
  session: Session,
  entry: LogEntry,
  from: Source[],
): Promise<void> {
  const { tx, now } = writing;
  if (await hasLog(tx, session.id)) return;
  const { chat: scope, line, lastAt: time } = session;
  await tx.insert(sessionLogs).values({ ...entry, id: session.id, scope, time });
  await recordSources(tx, session.id, from, now);

  const known = new Set((await openStepsIn(tx, audience, scope, line, time)).map((step) => fold(step.text)));
  for (const step of entry.nextSteps) {
    if (!step.text.trim() || known.has(fold(step.text))) continue;
    known.add(fold(step.text));
    await addStep(
      writing,
      { scope, line, session: session.id, person: session.person, time, outside: entry.outside },
      step,
      [{ id: session.id, scope }],
    );
  }
}

export const logCommand: Command = {
  name: "log",
  usage: "",
  bare: /^\d+$/,
  async run({ tx, audience, chat, words, timeZone }, args) {
    const logs = await tx
      .select()
      .from(sessionLogs)
      .where(and(eq(sessionLogs.scope, chat.id), heard(sessionLogs.id, sessionLogs.scope)))
      .orderBy(desc(sessionLogs.id))
      .limit(Math.min(Math.max(Number.parseInt(fold(args), 10) || 1, 1), MOST_LOGS_SHOWN))
      .all(audience);
    if (logs.length === 0) return words.memory.noLog;
    const pages = [];
    for (const log of logs.toReversed()) {
      const steps = await tx.select().from(nextSteps).where(eq(nextSteps.session, log.id)).orderBy(asc(nextSteps.id));
      const listed = steps.map((step) => `${step.done ? "✓ " : ""}${stepText(step, timeZone)}`);
      pages.push(words.memory.log({ ...log, when: stamp(log.time, timeZone), nextSteps: listed }));
    }
    return { ...paragraphs(...pages), sources: logs };
  },
};
