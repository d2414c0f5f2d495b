import { inArray, sql } from "drizzle-orm";
import { type Amount, type BudgetKind, type Shortfall, UNITS } from "../../core/budget.ts";
import { DAY } from "../../core/clock.ts";
import type { Origin } from "../../core/origin.ts";
import { dayOf } from "../../core/time.ts";
import { arg, args, type Db, prepared } from "../../store/db.ts";
import { accounts, limits } from "../../store/schema/budgets.ts";
import type { BudgetSettings } from "./settings.ts";

/** Seven people asking thirty questions each take about a million tokens a day, and a sprint up to half a million. */
const DEFAULTS: Record<Exclude<BudgetKind, "background">, Amount> = {
  run: { tokens: 500_000, micros: 5e6 },
  person: { tokens: 1_000_000, micros: 8e6 },
  chat: { tokens: 2_000_000, micros: 12e6 },
  day: { tokens: 3_000_000, micros: 15e6 },
};

/** Shares of a limit. At the first, owners are warned and context is trimmed; at the second, tiers drop. */
export const NEAR = 0.8;
export const NEARER = 0.9;

/** One budget that a call counts against, as it stands. */
export interface Account {
  kind: BudgetKind;
  name: string;
  /** The person or chat. */
  whose?: string;
  /** With today's raises. */
  limit: Amount;
  /** Reservations included. */
  spent: Amount;
}

export type Payer = Pick<Origin, "event" | "chat" | "person" | "background">;

const FOUR = ["0", "1", "2", "3"].map((name) => arg(name));
const SIX = [...FOUR, arg("4"), arg("5")];
const readAccounts = prepared((db) => db.select().from(accounts).where(inArray(accounts.name, FOUR)));
const readLimits = prepared((db) => db.select().from(limits).where(inArray(limits.name, SIX)));

/** The run's account first and the day's last. Nobody's own budget pays for background work. */
export function namesOf(
  settings: BudgetSettings,
  payer: Payer,
  now: number,
): Pick<Account, "kind" | "name" | "whose">[] {
  const { event, chat, person = "", background = false } = payer;
  const today = dayOf(now, settings.timeZone);
  return [
    { kind: "run", name: `run ${event}${background ? " background" : ""}` },
    background
      ? { kind: "background", name: `${today} background` }
      : { kind: "person", name: `${today} person ${person}`, whose: person },
    { kind: "chat", name: `${today} chat ${chat}`, whose: chat },
    { kind: "day", name: `${today} day` },
  ];
}

/** In the order of `namesOf`. */
export async function accountsOf(db: Db, settings: BudgetSettings, payer: Payer, now: number): Promise<Account[]> {
  const { chat, person = "" } = payer;
  const wanted = namesOf(settings, payer, now);
  const rows = await readAccounts(db).all({ ...wanted.map(({ name }) => name) });
  const set = await readLimits(db).all({ ...["run", "person", "chat", "day", `person ${person}`, `chat ${chat}`] });

  function limitOf(kind: BudgetKind, whose: string | undefined, unit: keyof Amount): number {
    if (kind === "background") return Math.floor(limitOf("day", undefined, unit) / 2);
    const chosen = [`${kind} ${whose}`, kind]
      .map((name) => set.find((row) => row.name === name)?.[unit])
      .find((limit) => limit != null);
    const ceiling = kind === "day" ? settings.ceiling[unit] : undefined;
    return Math.min(chosen ?? ceiling ?? DEFAULTS[kind][unit], ceiling ?? Number.POSITIVE_INFINITY);
  }
  return wanted.map((account) => {
    const { tokens = 0, micros = 0, raises = 0 } = rows.find(({ name }) => name === account.name) ?? {};
    const limit = (unit: keyof Amount): number => limitOf(account.kind, account.whose, unit) * (1 + raises);
    return { ...account, limit: { tokens: limit("tokens"), micros: limit("micros") }, spent: { tokens, micros } };
  });
}

/** The unit in which `more` would take an account past that share of its limit. What is free passes no limit. */
export const passedBy = ({ spent, limit }: Account, more: Amount, share = 1): keyof Amount | undefined =>
  UNITS.find((unit) => more[unit] > 0 && spent[unit] + more[unit] > limit[unit] * share);

/** How the tightest of the accounts stands. */
export const outlookOf = (all: Account[]): { share: number; tokensLeft: number } => ({
  share: Math.max(...all.flatMap(({ spent, limit }) => UNITS.map((unit) => spent[unit] / (limit[unit] || 1)))),
  tokensLeft: Math.min(...all.map(({ spent, limit }) => limit.tokens - spent.tokens)),
});

export function shortfallOf(
  account: Account,
  unit: keyof Amount,
  { timeZone }: BudgetSettings,
  now: number,
): Shortfall {
  const tomorrow = dayOf(Date.parse(dayOf(now, timeZone)) + DAY, "UTC");
  return {
    budget: account.kind,
    account: account.name,
    unit,
    limit: account.limit[unit],
    resets: `${tomorrow} 00:00 (${timeZone})`,
  };
}

const add = prepared((db) =>
  db
    .insert(accounts)
    .values(FOUR.map((name) => ({ name, ...args("tokens", "micros") })))
    .onConflictDoUpdate({
      target: accounts.name,
      set: { tokens: sql`${accounts.tokens} + excluded.tokens`, micros: sql`${accounts.micros} + excluded.micros` },
    }),
);

export async function charge(db: Db, to: Pick<Account, "name">[], amount: Amount): Promise<void> {
  await add(db).run({ ...to.map(({ name }) => name), ...amount });
}

export async function raise(db: Db, name: string): Promise<void> {
  await db
    .insert(accounts)
    .values({ name, tokens: 0, micros: 0, raises: 1 })
    .onConflictDoUpdate({ target: accounts.name, set: { raises: sql`${accounts.raises} + 1` } });
}

/** A unit that is left out stays as it was, and a null one goes back to the general limit. */
export async function setLimit(db: Db, name: string, amount: Omit<typeof limits.$inferInsert, "name">): Promise<void> {
  await db
    .insert(limits)
    .values({ name, ...amount })
    .onConflictDoUpdate({ target: limits.name, set: amount });
}
