export const BUDGETS = ["run", "person", "chat", "background", "day"] as const;
export type BudgetKind = (typeof BUDGETS)[number];

export interface Amount {
  tokens: number;
  /** Millionths of a US dollar. */
  micros: number;
}

export const UNITS = ["tokens", "micros"] as const;

/** A limit that is near, or that a call would pass. */
export interface Shortfall {
  budget: BudgetKind;
  /** The account that Raise for today adds to. */
  account: string;
  unit: keyof Amount;
  limit: number;
  /** When it starts afresh, with the time zone. */
  resets: string;
}

export const tokensText = (tokens: number): string => Math.round(tokens).toLocaleString("en");
export const dollarsText = (micros: number): string => `$${(micros / 1e6).toFixed(micros > 0 && micros < 1e4 ? 4 : 2)}`;
