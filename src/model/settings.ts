import { z } from "zod";
import { SECOND } from "../core/clock.ts";
import type { Env } from "../core/env.ts";
import { Failure, SetupError } from "../core/errors.ts";
import { fold } from "../core/text.ts";
import type { Tier } from "./port.ts";
import { type Provider, providerEntry, readProvider } from "./provider.ts";

/** The model's keys of samovar.yaml. */
export const modelFile = z.object({
  providers: z
    .record(z.string().regex(/^[\w.-]+$/, "A provider's name is made of letters, digits, _, . and -"), providerEntry)
    .nullish(),
});

/** One model of one provider. */
export interface Target {
  /** As the settings name it, with its provider if it has one. */
  label: string;
  /** As the provider names it. */
  model: string;
  provider: Provider;
}

export interface ModelSettings {
  /** Absent when no model is set up. */
  models?: Record<Tier, Target> & { fallback?: Target; transcription?: Target };
  /** Search can use it without any other model. */
  embedding?: Target;
  /** For the models that personas name: those of `samovar.yaml`, and under "" that of the environment. */
  providers: Map<string, Provider>;
  /** The most calls at once. May be infinite. */
  concurrency: number;
  /** For one attempt, from the request to the last token. */
  timeoutMs: number;
  /** Every key, for redaction. */
  secrets: string[];
}

const LONGEST_TIMEOUT_SECONDS = 86_400;
/** `local::qwen3:8b`. Model names hold `/`, `:` and `@`, and even `::`, but never right after their first word. */
const WITH_PROVIDER = /^([\w.-]+)\s*::\s*(.*)$/;

export function readModelSettings(env: Env, file: z.infer<typeof modelFile>): ModelSettings {
  const entries = Object.entries(file.providers ?? {});
  const providers = new Map(entries.map(([name, entry]) => [fold(name), fileProvider(name, entry)]));
  const keys = [env.OPENAI_API_KEY, ...entries.map(([, entry]) => entry.apiKey)];
  return {
    models: readModels((variable) => readTarget(env, providers, variable)),
    embedding: readTarget(env, providers, "SAMOVAR_MODEL_EMBEDDING"),
    providers:
      env.SAMOVAR_MODEL?.trim() && !WITH_PROVIDER.test(env.SAMOVAR_MODEL.trim())
        ? new Map([...providers, ["", envProvider(env)]])
        : providers,
    concurrency: readConcurrency(env.SAMOVAR_MODEL_CONCURRENCY),
    timeoutMs: readTimeout(env.SAMOVAR_MODEL_TIMEOUT),
    secrets: [...new Set(keys.flatMap((key) => key?.trim() || []))],
  };
}

function readTarget(env: Env, providers: Map<string, Provider>, variable: string): Target | undefined {
  const typed = env[variable]?.trim();
  if (!typed) return undefined;
  const [, prefix, model] = WITH_PROVIDER.exec(typed) ?? [];
  if (!prefix) return { label: typed, model: typed, provider: envProvider(env) };
  const provider = providers.get(fold(prefix));
  if (!provider) {
    throw new SetupError(`${variable} names the unknown provider "${prefix}". Add it to providers in samovar.yaml.`);
  }
  if (!model) throw new SetupError(`${variable} names a provider but no model. Write it like ${prefix}::qwen3:8b.`);
  return { label: `${fold(prefix)}::${model}`, model, provider };
}

function readModels(target: (variable: string) => Target | undefined): ModelSettings["models"] {
  const main = target("SAMOVAR_MODEL");
  if (!main) return undefined;
  const voice = target("SAMOVAR_MODEL_TRANSCRIPTION");
  return {
    default: main,
    fast: target("SAMOVAR_MODEL_FAST") ?? main,
    strong: target("SAMOVAR_MODEL_STRONG") ?? main,
    fallback: target("SAMOVAR_MODEL_FALLBACK"),
    transcription: voice ? transcribing(voice) : whisperBeside(main),
  };
}

/** Whoever names a transcription model knows better than the preset. */
const transcribing = ({ provider, ...target }: Target): Target => ({
  ...target,
  provider: { ...provider, quirks: { ...provider.quirks, transcription: true } },
});

function whisperBeside({ label, model, provider }: Target): Target | undefined {
  if (!provider.quirks.transcription) return undefined;
  return { label: `${label.slice(0, -model.length)}whisper-1`, model: "whisper-1", provider };
}

const envProvider = (env: Env): Provider =>
  readProvider(
    { baseUrl: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY, preset: env.SAMOVAR_PROVIDER },
    { baseUrl: "OPENAI_BASE_URL", apiKey: "OPENAI_API_KEY", preset: "SAMOVAR_PROVIDER" },
  );

function fileProvider(name: string, entry: z.infer<typeof providerEntry>): Provider {
  const label = (key: string): string => `providers.${name}.${key} in samovar.yaml`;
  // Without either, its key would go to OpenAI.
  if (!entry.baseUrl?.trim() && !entry.preset?.trim()) {
    throw new SetupError(`The provider "${name}" in samovar.yaml has no address. Give it a baseUrl or a preset.`);
  }
  return readProvider(entry, { baseUrl: label("baseUrl"), apiKey: label("apiKey"), preset: label("preset") });
}

function readConcurrency(typed: string | undefined): number {
  const limit = Number(typed?.trim() || 8);
  if (Number.isInteger(limit) && limit >= 0) return limit || Number.POSITIVE_INFINITY;
  throw new SetupError("SAMOVAR_MODEL_CONCURRENCY is not a whole number of calls. Use one like 8, or 0 for no limit.");
}

function readTimeout(typed: string | undefined): number {
  const seconds = Number(typed?.trim() || 120);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return Math.ceil(seconds * SECOND);
  throw new SetupError(
    `SAMOVAR_MODEL_TIMEOUT is not a number of seconds above 0 and up to ${LONGEST_TIMEOUT_SECONDS}. Use one like 120.`,
  );
}

/** The model that a persona's file names, written as in the settings. */
export function targetNamed({ providers }: ModelSettings, label: string): Target {
  const [, prefix = "", model = label] = WITH_PROVIDER.exec(label) ?? [];
  const provider = providers.get(fold(prefix));
  if (!provider) throw new Failure({ kind: "modelRefused", detail: `no provider is set up for ${label}` });
  return { label, model, provider };
}
