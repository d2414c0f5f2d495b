import { z } from "zod";
import type { Amount } from "../../core/budget.ts";
import type { Env } from "../../core/env.ts";
import { readVariable } from "../../core/env.ts";
import { fold } from "../../core/text.ts";
import { quotable } from "../../core/yaml.ts";
import { microsOf, tokensOf } from "./amounts.ts";

const perMillion = quotable(z.number().nonnegative());
const Price = z.strictObject({ input: perMillion, output: perMillion, cached: perMillion.optional() });

/** US dollars for a million tokens. */
export type Price = z.infer<typeof Price>;

export const budgetFile = z.object({ prices: z.record(z.string(), Price).nullish() });

export interface BudgetSettings {
  /** The operator's ceilings for a day, which `/budget` cannot go above. */
  ceiling: Partial<Amount>;
  /** By folded model name. */
  prices: Map<string, Price>;
  /** Where the day begins and ends. */
  timeZone: string;
}

export const CEILING_VARIABLES = { tokens: "SAMOVAR_DAILY_TOKENS", micros: "SAMOVAR_DAILY_USD" };

export function readBudgetSettings(env: Env, file: z.infer<typeof budgetFile>, timeZone: string): BudgetSettings {
  return {
    ceiling: {
      tokens: readVariable(env, CEILING_VARIABLES.tokens, tokensOf, "Use a number such as 3000000 or 3m."),
      micros: readVariable(env, CEILING_VARIABLES.micros, microsOf, "Use a number such as 15 or 7.50."),
    },
    prices: new Map(Object.entries(file.prices ?? {}).map(([model, price]) => [fold(model), price])),
    timeZone,
  };
}
