import type { Services } from "../agents/services.ts";
import { backoff, HOUR, MINUTE } from "../core/clock.ts";
import { Failure } from "../core/errors.ts";
import type { Origin } from "../core/origin.ts";
import * as sessions from "../memory/sessions.ts";
import { startAfresh } from "../memory/talk.ts";
import type { Command } from "../people/call.ts";
import { presentId } from "../people/moving.ts";
import { noted } from "../runs/notes.ts";
import type { Run, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { SessionStopHook } from "./hooks.ts";

const MOST_TRIES = 6;

/** Stores a session, with the run that will see to its end. Does only the first time what needs doing once. */
export async function keepSession(
  { runs, clock }: Services,
  tx: Db,
  session: sessions.SessionStart,
  origin: Origin,
): Promise<void> {
  const now = clock.now();
  await sessions.storeSession(tx, { ...session, chat: await presentId(tx, session.chat) }, now);
  const watch = { session: session.id, due: now + sessions.QUIET_FOR };
  await runs.start("session", watch, {
    id: session.id,
    origin: { ...origin, session: session.id, background: true },
    tx,
  });
}

/** Runs a session's stop hooks now, also if they have run before, as when its log has been erased. */
export async function closeSoon(
  { runs, clock }: Pick<Services, "runs" | "clock">,
  tx: Db,
  id: string,
  event: string,
): Promise<void> {
  const session = await sessions.reopenSession(tx, id);
  if (!session) return;
  const origin = { event, chat: session.chat, person: session.person, session: id, background: true };
  await runs.start("session", { session: id, due: clock.now() }, { id: `${id} ${event}`, origin, tx });
}

export function sessionLife(services: Services, hooks: SessionStopHook[]) {
  const { db, clock } = services;
  async function close(run: Run, id: string): Promise<void> {
    for (const hook of hooks) {
      await run.step(hook.name, async (step) => {
        const session = await noted(step, "session", () => sessions.findSession(db, id));
        if (session && session.status !== "closed") await hook.run(step, session);
      });
    }
    await run.step("close", () => sessions.closeSession(db, id));
  }

  /** False if the hooks failed in an expected way, as when the model is down. */
  const tryToClose = (run: Run, id: string): Promise<boolean> =>
    close(run, id).then(
      () => true,
      (error) => (error instanceof Failure ? false : Promise.reject(error)),
    );

  /** Its sleep is durable, so the hooks fire even if the bot was down when the session fell quiet. */
  const watch: Workflow<{ session: string; due: number }> = async (run, { session, due: first }) => {
    for (let due: number | undefined = first; due !== undefined; ) {
      await run.sleep(due);
      due = await run.step("look", async () => {
        const found = await sessions.findSession(db, session);
        const quietAt = found?.status === "open" ? found.lastAt + sessions.QUIET_FOR : 0;
        return quietAt > clock.now() ? quietAt : undefined;
      });
    }
    for (let tries = 1; tries < MOST_TRIES; tries++) {
      if (await tryToClose(run, session)) return;
      await run.sleep(await run.step("put off", async () => clock.now() + backoff(tries, 10 * MINUTE, 6 * HOUR)));
    }
    await close(run, session);
  };

  const newCommand: Command & { after(run: Run): Promise<void> } = {
    name: "new",
    usage: "",
    changes: () => "forGood",
    async run({ tx, chat, thread, origin, now, words, byModel }) {
      await sessions.stopSessions(tx, chat.id, thread, origin.event, now);
      await startAfresh(tx, chat.id, thread, origin.event);
      // No turn follows to run `after`.
      for (const id of byModel ? await sessions.sessionsStoppedBy(tx, chat.id, origin.event) : [])
        await closeSoon(services, tx, id, origin.event);
      return words.memory.newSession;
    },
    // In the thread's lane, so that the next turn finds the log. If this fails, the watch tries again later.
    async after(run) {
      const { chat, event } = run.origin;
      for (const id of await run.step("find sessions", () => sessions.sessionsStoppedBy(db, chat, event)))
        await tryToClose(run, id);
    },
  };

  return { watch, newCommand };
}
