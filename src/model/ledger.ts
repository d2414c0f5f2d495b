import { eq } from "drizzle-orm";
import type { Amount, Shortfall } from "../core/budget.ts";
import type { Clock } from "../core/clock.ts";
import { Failure } from "../core/errors.ts";
import type { Origin } from "../core/origin.ts";
import type { Step } from "../runs/port.ts";
import { arg, args, changes, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { modelCalls } from "../store/schema/model.ts";
import {
  type Account,
  accountsOf,
  charge,
  NEAR,
  namesOf,
  outlookOf,
  passedBy,
  shortfallOf,
} from "./budget/accounts.ts";
import { type Hold, Holds, type Tried } from "./budget/holds.ts";
import { withoutPending } from "./budget/pending.ts";
import { type Pricing, pricingOf } from "./budget/prices.ts";
import type { Alarm } from "./budget/raising.ts";
import type { BudgetSettings } from "./budget/settings.ts";
import type { Target } from "./settings.ts";
import type { Usage } from "./usage.ts";

export interface LedgerDeps {
  db: Db;
  clock: Clock;
  budget: BudgetSettings;
  alarm: Alarm;
  /** This process does not hold the data folder's lock, so the calls that are pending may still be under way. */
  besideBot?: boolean;
}

export interface Ledger {
  /** How the tightest budget stands, leaving out the calls under way. */
  outlook(origin: Origin): Promise<{ share: number; tokensLeft: number }>;
  /**
   * Records an attempt before it is made, or fails as `overBudget`. Until it is settled, and for good if it is lost,
   * it counts as `worstCase`.
   */
  reserve(step: Step, target: Target, worstCase: Usage): Promise<Reservation>;
}

interface Reservation {
  settle(outcome: "answered" | "failed", usage: Usage): Promise<void>;
}

/** Nobody says when a call on another worker ends, so whoever waits for its room looks again this often. */
const LOOK_AGAIN_MS = 250;

const COUNTS = ["inputTokens", "cachedTokens", "outputTokens", "micros"] as const;

const insertPending = prepared((db) =>
  db.insert(modelCalls).values({
    ...args("id", "event", "run", "workflow", "skill", "step", "chat", "person", "background", "model", "startedAt"),
    ...args(...COUNTS, "estimated"),
    outcome: "pending",
  }),
);

const settleCall = prepared((db) =>
  db
    .update(modelCalls)
    .set(changes(modelCalls, ...COUNTS, "estimated", "outcome", "endedAt"))
    .where(eq(modelCalls.id, arg("id"))),
);

const costOf = (usage: Usage, pricing: Pricing): Amount => ({
  tokens: usage.inputTokens + usage.outputTokens,
  micros: pricing(usage) ?? 0,
});

export function ledger({ db, clock, budget, alarm, besideBot }: LedgerDeps): Ledger {
  // Workers write off each other's calls only once they are dead.
  const shared = db.kind === "postgres";
  const swept =
    besideBot || shared
      ? Promise.resolve()
      : db.update(modelCalls).set({ outcome: "lost" }).where(eq(modelCalls.outcome, "pending")).execute();
  // A failure here is reported by the first call, which waits for it.
  swept.catch(() => {});
  const holds = new Holds();
  const withoutHolds = async (within: Db, accounts: Account[]): Promise<Account[]> =>
    shared && accounts.length > 0
      ? withoutPending(within, budget, accounts)
      : accounts.map((account) => holds.without(account));

  /** Checks and charges in one transaction, so that calls made at once cannot each see the same room. */
  async function tryToReserve(
    tx: Db,
    { origin }: Step,
    hold: Hold,
    call: Record<string, unknown> & { startedAt: number },
  ): Promise<Tried | { shortfall: Shortfall }> {
    const { cost } = hold;
    const accounts = await accountsOf(tx, budget, origin, call.startedAt);
    const full = accounts.filter((account) => passedBy(account, cost));
    for (const account of (await withoutHolds(tx, full)).toReversed()) {
      const unit = passedBy(account, cost);
      if (!unit) continue;
      const shortfall = shortfallOf(account, unit, budget, clock.now());
      if (account.kind !== "run") await alarm(tx, origin.event, account, shortfall, true);
      return { shortfall };
    }
    const crowded = full[0]?.name;
    if (crowded) return { crowded, turn: shared ? clock.sleep(LOOK_AGAIN_MS) : holds.nextTurn(crowded) };
    await charge(tx, accounts, cost);
    await insertPending(tx).run(call);
    // The next transaction may run before this one is committed, and must find the hold with the charge.
    holds.add(hold);
    return { hold };
  }

  async function warnIfNear(tx: Db, event: string, accounts: Account[], cost: Amount): Promise<void> {
    const near = accounts.filter((account) => account.kind !== "run" && passedBy(account, cost, NEAR));
    for (const account of await withoutHolds(tx, near)) {
      const unit = passedBy(account, cost, NEAR);
      if (unit) await alarm(tx, event, account, shortfallOf(account, unit, budget, clock.now()), false);
    }
  }

  return {
    outlook: async (origin) => outlookOf(await withoutHolds(db, await accountsOf(db, budget, origin, clock.now()))),
    async reserve(step, target, worstCase) {
      const { event, chat, person = null, skill = null, background = false } = step.origin;
      const pricing = await pricingOf(target, budget);
      const reserved = costOf(worstCase, pricing);
      const id = newId();
      const call = {
        id,
        event,
        chat,
        person,
        skill,
        background,
        run: step.run.id,
        workflow: step.run.name,
        step: step.key,
      };
      const row = { ...call, ...worstCase, micros: pricing(worstCase), model: target.label };
      await swept;

      // Room that is only reserved will mostly come free, so it is waited for and is no reason to refuse.
      const hold = await holds.acquire(async () => {
        step.signal.throwIfAborted();
        const startedAt = clock.now();
        const wanted = { accounts: namesOf(budget, step.origin, startedAt), cost: reserved };
        const tried = await db
          .atomically((tx) => tryToReserve(tx, step, wanted, { ...row, startedAt }))
          .catch((error) => {
            holds.undo(wanted);
            throw error;
          });
        if ("shortfall" in tried) throw new Failure({ kind: "overBudget", ...tried.shortfall });
        return tried;
      });

      return {
        settle: (outcome, usage) =>
          db
            .atomically(async (tx) => {
              const cost = costOf(usage, pricing);
              await warnIfNear(tx, event, await accountsOf(tx, budget, step.origin, clock.now()), cost);
              await charge(tx, hold.accounts, {
                tokens: cost.tokens - reserved.tokens,
                micros: cost.micros - reserved.micros,
              });
              const counts = { ...usage, micros: pricing(usage) };
              await settleCall(tx).run({ id, outcome, endedAt: clock.now(), ...counts });
              holds.release(hold);
            })
            .finally(() => holds.release(hold)),
      };
    },
  };
}
