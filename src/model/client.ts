import type { Clock } from "../core/clock.ts";
import { Failure } from "../core/errors.ts";
import type { Db } from "../store/db.ts";
import { attempts } from "./attempts.ts";
import { chat } from "./chat.ts";
import { type Endpoint, endpointOf } from "./endpoint.ts";
import type { Model, Tier } from "./port.ts";
import { GENERIC } from "./presets.ts";
import type { ModelSettings, Target } from "./settings.ts";
import { structured } from "./structured.ts";
import { transcription } from "./transcription.ts";

/** Marks the calls that an earlier process left pending as lost, so create it once, under the data folder's lock. */
export function openAiModel(settings: ModelSettings, { db, clock }: { db: Db; clock: Clock }): Model {
  const { models } = settings;
  const ask = attempts(settings, db, clock);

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
  const voice = models?.transcription && endpointOf(models.transcription);
  const forVoice = (): Endpoint[] => (voice?.quirks.transcription ? [voice] : []);

  return {
    configured: models !== undefined,
    chat: (step, request) => chat(ask(step, forTier(request.tier)), request),
    structured: (step, request) => structured(ask(step, forTier(request.tier)), request),
    async transcribe(step, audio) {
      if (models && forVoice().length === 0) throw new Failure({ kind: "unsupported", input: "voice" });
      return ask(step, forVoice())((endpoint) => transcription(endpoint, audio));
    },
    contextTokens: (tier) => (models?.[tier].provider ?? GENERIC).quirks.contextTokens,
    takes: (input) =>
      input === "voice" ? forVoice().length > 0 : forTier("default").some(({ quirks }) => quirks.vision),
  };
}
