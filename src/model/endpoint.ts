import OpenAI from "openai";
import { boundedFetch } from "../core/bounded-fetch.ts";
import type { Quirks } from "./presets.ts";
import type { Provider } from "./provider.ts";
import type { Target } from "./settings.ts";

/** A model that can be called. */
export interface Endpoint extends Target {
  readonly sdk: OpenAI;
  /** Its own copy, corrected by how the model behaves, until the process ends. */
  readonly quirks: Quirks;
}

const REASONS = /(^|[/:])(o\d|gpt-([5-9]|oss))|reason|qwen3|magistral/i;
/** The chat templates of these put the opening tag in the prompt. */
const REASONS_UNTAGGED = /\br1\b|qwq|thinking/i;

export function endpointOf({ label, model, provider }: Target): Endpoint {
  const quirks = { ...provider.quirks };
  if (quirks.reasoning === "auto" && REASONS_UNTAGGED.test(model)) quirks.reasoning = "untagged";
  if (quirks.reasoning === "auto" && REASONS.test(model)) quirks.reasoning = "always";
  return { label, model, provider, sdk: new Sdk(provider), quirks };
}

/** The SDK fills whatever is left unset from process.env, which would send one provider's secrets to another. */
class Sdk extends OpenAI {
  constructor({ baseUrl, apiKey }: Provider) {
    super({
      baseURL: baseUrl,
      apiKey: apiKey ?? "unused",
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      logLevel: "off",
      fetch: boundedFetch,
      // Its retries ignore the abort signal and its timeout ends with the headers, so we do both ourselves.
      maxRetries: 0,
      timeout: 2 ** 31 - 1,
    });
    // No option turns off OPENAI_CUSTOM_HEADERS, which the constructor has just merged into these.
    this._options.defaultHeaders = apiKey ? {} : { Authorization: null };
  }
}
