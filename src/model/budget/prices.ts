import { fold } from "../../core/text.ts";
import type { Model } from "../port.ts";
import type { ModelSettings, Target } from "../settings.ts";
import type { Usage } from "../usage.ts";
import { estimate } from "../usage.ts";
import type { BudgetSettings } from "./settings.ts";

/** Millionths of a dollar, rounded up. Null where the price is not known. */
export type Pricing = (usage: Usage) => number | null;

/** The operator's own prices come first, then the published ones that the price library ships with. */
export async function pricingOf(
  { label, model, provider }: Target,
  { prices, ceiling }: BudgetSettings,
): Promise<Pricing> {
  const own = prices.get(fold(label)) ?? prices.get(fold(model));
  if (own) {
    const { input, output, cached = input } = own;
    return (usage) =>
      Math.ceil(
        (usage.inputTokens - usage.cachedTokens) * input + usage.cachedTokens * cached + usage.outputTokens * output,
      );
  }
  // A server without TLS is taken to be the team's own, and free, unless the operator is counting dollars.
  if (!provider.baseUrl.startsWith("https:") && ceiling.micros === undefined) return () => null;

  const { calcPrice } = await import("@pydantic/genai-prices");
  return ({ inputTokens, cachedTokens, outputTokens }) => {
    const usage = {
      input_tokens: inputTokens,
      cache_read_tokens: Math.min(cachedTokens, inputTokens),
      output_tokens: outputTokens,
    };
    const price = calcPrice(usage, model, { providerApiUrl: provider.baseUrl }) ?? calcPrice(usage, model);
    return price && Math.ceil(price.total_price * 1e6);
  };
}

export const pricer =
  ({ models }: ModelSettings, budget: BudgetSettings): Model["price"] =>
  async (tier, inputTokens, outputTokens) =>
    models ? (await pricingOf(models[tier], budget))(estimate(inputTokens, outputTokens)) : null;
