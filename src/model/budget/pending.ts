import { sql } from "drizzle-orm";
import { type Db, prepared } from "../../store/db.ts";
import { modelCalls } from "../../store/schema/model.ts";
import { type Account, namesOf } from "./accounts.ts";
import { Holds } from "./holds.ts";
import type { BudgetSettings } from "./settings.ts";

// Not as a value, or Postgres could not use the index that holds only these.
const pending = prepared((db) => db.select().from(modelCalls).where(sql`${modelCalls.outcome} = 'pending'`));

/** The accounts as they would stand if the calls under way on every worker turned out free. */
export async function withoutPending(db: Db, settings: BudgetSettings, accounts: Account[]): Promise<Account[]> {
  const holds = new Holds();
  for (const call of await pending(db).all()) {
    holds.add({
      accounts: namesOf(settings, { ...call, person: call.person ?? undefined }, call.startedAt),
      cost: { tokens: call.inputTokens + call.outputTokens, micros: call.micros ?? 0 },
    });
  }
  return accounts.map((account) => holds.without(account));
}
