import { eq } from "drizzle-orm";
import type { Clock } from "../core/clock.ts";
import type { Step } from "../runs/port.ts";
import { args, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { modelCalls } from "../store/schema/model.ts";

export interface Usage {
  inputTokens: number;
  /** A part of `inputTokens`. */
  cachedTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  estimated: boolean;
}

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, estimated: false };

export const estimate = (inputTokens: number, outputTokens: number): Usage => ({
  inputTokens,
  cachedTokens: 0,
  outputTokens,
  estimated: true,
});

interface Ledger {
  /** Records an attempt before it is made. Until it is settled, and for good if it is lost, it counts as `worstCase`. */
  reserve(step: Step, model: string, worstCase: Usage): Promise<Reservation>;
}

interface Reservation {
  settle(outcome: "answered" | "failed", usage: Usage): Promise<void>;
}

const insertPending = prepared((db) =>
  db.insert(modelCalls).values({
    ...args("id", "event", "run", "workflow", "step", "chat", "person", "background", "model", "startedAt"),
    ...args("inputTokens", "cachedTokens", "outputTokens", "estimated"),
    outcome: "pending",
  }),
);

export function ledger(db: Db, clock: Clock): Ledger {
  const swept = db.update(modelCalls).set({ outcome: "lost" }).where(eq(modelCalls.outcome, "pending")).execute();
  // A failure here is reported by the first call, which waits for it.
  swept.catch(() => {});

  return {
    async reserve({ key, run, origin }, model, worstCase) {
      const id = newId();
      await swept;
      await insertPending(db).run({
        id,
        event: origin.event,
        run: run.id,
        workflow: run.name,
        step: key,
        chat: origin.chat,
        person: origin.person ?? null,
        background: origin.background ?? false,
        model,
        startedAt: clock.now(),
        ...worstCase,
      });
      return {
        async settle(outcome, usage) {
          await db
            .update(modelCalls)
            .set({ outcome, endedAt: clock.now(), ...usage })
            .where(eq(modelCalls.id, id));
        },
      };
    },
  };
}
