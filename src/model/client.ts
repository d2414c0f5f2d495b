import { Failure } from "../core/errors.ts";
import type { Redact } from "../core/redact.ts";
import type { Step } from "../runs/port.ts";
import { attempts } from "./attempts.ts";
import { NEAR, NEARER } from "./budget/accounts.ts";
import { pricer } from "./budget/prices.ts";
import { traced } from "./calls.ts";
import { chat } from "./chat.ts";
import { embedding } from "./embedding.ts";
import { type Endpoint, endpointOf } from "./endpoint.ts";
import { type LedgerDeps, ledger } from "./ledger.ts";
import type { Model, Request, Tier } from "./port.ts";
import { GENERIC } from "./presets.ts";
import type { ModelSettings, Target } from "./settings.ts";
import { targetNamed } from "./settings.ts";
import { structured } from "./structured.ts";
import { transcription } from "./transcription.ts";

const BELOW: Record<Tier, Tier> = { strong: "default", default: "fast", fast: "fast" };
const SHORTEST_ANSWER = 256;
const LONGEST_ANSWER = 4096;
/** A reservation counts a token for each byte, and a prompt is planned at four bytes to a token. */
const BYTES_PER_TOKEN = 4;

/** Unless `besideBot`, marks pending calls as lost, so create it once, under the data folder's lock. */
export function openAiModel(settings: ModelSettings, deps: LedgerDeps & { redact: Redact }): Model {
  const { models } = settings;
  const { clock, redact } = deps;
  const calls = ledger(deps);
  const ask = attempts(settings, calls, clock);

  // Tiers that name one model share what is learned about it.
  const opened = new Map<string, Endpoint>();
  const open = (target: Target): Endpoint => {
    const endpoint = opened.get(target.label) ?? endpointOf(target);
    opened.set(target.label, endpoint);
    return endpoint;
  };
  const forTier = (tier: Tier): Endpoint[] => [
    ...new Set([models?.[tier], models?.fallback].flatMap((target) => (target ? open(target) : []))),
  ];
  const forRequest = ({ model }: Request, tier: Tier): Endpoint[] =>
    models && model ? [open(targetNamed(settings, model))] : forTier(tier);
  const voice = models?.transcription && endpointOf(models.transcription);
  const forVoice = (): Endpoint[] => (voice?.quirks.transcription ? [voice] : []);
  // It has no fallback, since the vectors of two models cannot be compared.
  const embedders = settings.embedding ? [endpointOf(settings.embedding)] : [];

  const contextTokens = (tier: Tier): number => (models?.[tier].provider ?? GENERIC).quirks.contextTokens;
  const tierOf = ({ origin }: Step, { tier, pinned }: Request): Tier =>
    origin.background && !pinned ? (origin.tier ?? "fast") : tier;
  const withoutSecrets = <T extends Request>(request: T): T => ({
    ...request,
    messages: request.messages.map((message) => ({ ...message, text: redact(message.text) })),
  });

  return {
    configured: models !== undefined,
    embeds: settings.embedding?.label,
    chat: (step, request) =>
      traced(step, withoutSecrets(request), (safe) =>
        chat(ask(step, forRequest(request, tierOf(step, request))), safe),
      ),
    async structured(step, request) {
      const tier = tierOf(step, request);
      // Code checks a structured answer, so near a limit a cheaper model may give it.
      const drops =
        models?.[tier].label !== models?.[BELOW[tier]].label && (await calls.outlook(step.origin)).share >= NEARER;
      if (drops) step.trace({ reason: `dropped to the ${BELOW[tier]} tier near a budget's limit` });
      return traced(step, withoutSecrets(request), (safe) =>
        structured(ask(step, forRequest(request, drops ? BELOW[tier] : tier)), safe),
      );
    },
    async transcribe(step, audio) {
      if (models && forVoice().length === 0) throw new Failure({ kind: "unsupported", input: "voice" });
      return ask(step, forVoice())((endpoint) => transcription(endpoint, audio));
    },
    embed: (step, texts, options) =>
      ask(
        step,
        embedders,
        options?.once ? 1 : undefined,
      )((endpoint) =>
        embedding(
          endpoint,
          texts.map((text) => redact(text)),
        ),
      ),
    async room(origin, tier) {
      const { share, tokensLeft } = await calls.outlook(origin);
      const window = contextTokens(tier);
      const answer = Math.floor(Math.min(LONGEST_ANSWER, window / 4, Math.max(SHORTEST_ANSWER, tokensLeft / 4)));
      return {
        prompt: Math.min(window - answer, (tokensLeft - answer) / BYTES_PER_TOKEN),
        answer,
        left: tokensLeft,
        tight: share >= NEAR,
      };
    },
    price: pricer(settings, deps.budget),
    contextTokens,
    takes: (input) =>
      input === "voice" ? forVoice().length > 0 : forTier("default").some(({ quirks }) => quirks.vision),
  };
}
