import { type Finding, failed, failureOf, note, ok } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { troubleOf } from "../../core/errors.ts";
import { listModels } from "../../model/listing.ts";
import { GENERIC, OPENAI, PRESETS, type Preset, presetAt } from "../../model/presets.ts";
import { serverFailure } from "../../model/probe.ts";
import { type Provider, readProvider } from "../../model/provider.ts";
import { counted } from "../counted.ts";
import { choose, type } from "./ask.ts";
import type { Session } from "./session.ts";

/** A model server as it was typed. */
export interface Server {
  preset: Preset;
  baseUrl?: string;
  apiKey?: string;
  /** The models that it names, once it has been asked. */
  models: string[];
}

const LABELS = { baseUrl: "The address", apiKey: "The key", preset: "The provider" };
const TITLES: Record<string, string> = {
  openai: "OpenAI",
  deepseek: "DeepSeek",
  openrouter: "OpenRouter",
  ollama: "Ollama",
  generic: "Another OpenAI-compatible server",
};

export function serverIn({ OPENAI_BASE_URL: typed, OPENAI_API_KEY: apiKey, SAMOVAR_PROVIDER: name }: Env): Server {
  const byAddress = typed === undefined ? OPENAI : URL.canParse(typed) ? presetAt(new URL(typed)) : GENERIC;
  const preset = PRESETS.find((each) => each.name === name?.toLowerCase()) ?? byAddress;
  // An address with a login or a query in it must not be shown.
  const baseUrl = typed === undefined ? preset.home?.baseUrl : /[@?]/.test(typed) ? undefined : typed;
  return { preset, baseUrl, apiKey, models: [] };
}

/** Leaves unset what Samovar would tell by itself. */
export function variablesOf({ preset, baseUrl = "", apiKey }: Server): Env {
  const known = preset === GENERIC || (URL.canParse(baseUrl) && presetAt(new URL(baseUrl)) === preset);
  return {
    OPENAI_BASE_URL: baseUrl === OPENAI.home?.baseUrl ? undefined : baseUrl,
    OPENAI_API_KEY: apiKey,
    SAMOVAR_PROVIDER: known ? undefined : preset.name,
  };
}

/** Asks until a server answers. Undefined if the person wants none for now. */
export async function askServer(session: Session, present: Server): Promise<Server | undefined> {
  const titles = Object.fromEntries(PRESETS.map(({ name }) => [name, TITLES[name] ?? name]));
  const chosen = await choose<string>("Who provides the model?", { ...titles, none: "Skip this" }, present.preset.name);
  const preset = PRESETS.find(({ name }) => name === chosen);
  if (!preset) return undefined;

  const usual = { preset, baseUrl: preset.home?.baseUrl, models: [] };
  let server = await askDetails(session, preset === present.preset ? present : usual);
  for (;;) {
    const findings = await session.check("Asking the server", async () => {
      const found = await reach(server);
      server = found.server;
      return [found.finding];
    });
    if (!failed(findings)) return server;
    const next = await choose("What now?", {
      correct: "Correct it",
      again: "Check again",
      other: "Choose another provider",
    });
    if (next === "other") return askServer(session, present);
    if (next === "correct") server = await askDetails(session, server);
  }
}

async function askDetails(session: Session, { preset, baseUrl: before, apiKey: key }: Server): Promise<Server> {
  const hosted = preset.home?.hosted ?? false;
  const question = { message: "The server's address", initialValue: before, placeholder: "https://llm.example.com/v1" };
  const baseUrl = hosted && before === preset.home?.baseUrl ? before : withScheme(await type(question));
  // A key is never taken along to another server.
  const apiKey = await session.askSecret("API key", hostOf(baseUrl) === hostOf(before) ? key : undefined, {
    optional: !hosted,
  });
  return { preset, baseUrl, apiKey, models: [] };
}

const hostOf = (url = ""): string => (URL.canParse(url) ? new URL(url).host : url);

const withScheme = (typed: string): string =>
  typed.includes("://") ? typed : `${/^(localhost|[\d.]+|\[.*])(:|\/|$)/i.test(typed) ? "http" : "https"}://${typed}`;

async function reach(server: Server): Promise<{ server: Server; finding: Finding }> {
  const typed = readProvider({ baseUrl: server.baseUrl, apiKey: server.apiKey, preset: server.preset.name }, LABELS);
  // People leave out the /v1.
  const others: Provider[] =
    new URL(typed.baseUrl).pathname === "/" ? [{ ...typed, baseUrl: `${typed.baseUrl}/v1` }] : [];
  for (const provider of [typed, ...others]) {
    const { baseUrl } = provider;
    try {
      const models = await listModels(provider);
      const finding = ok(`${baseUrl} offers ${counted(models.length, "model")}.`);
      if (models.length > 0) return { server: { ...server, baseUrl, models }, finding };
    } catch (error) {
      return { server, finding: serverFailure(provider, troubleOf(error)) ?? failureOf(error) };
    }
  }
  return { server: { ...server, baseUrl: typed.baseUrl }, finding: note("The server answers, but lists no models.") };
}
