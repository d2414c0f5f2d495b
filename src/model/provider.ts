import { z } from "zod";
import { SetupError } from "../core/errors.ts";
import { fold } from "../core/text.ts";
import { OPENAI, PRESETS, type Preset, presetAt, type Quirks, quirks } from "./presets.ts";

export const providerEntry = z.strictObject({
  baseUrl: z.string().optional(),
  apiKey: z.string().optional(),
  preset: z.string().optional(),
  ...quirks.partial().shape,
});

export interface Provider {
  baseUrl: string;
  apiKey?: string;
  quirks: Quirks;
}

/** What the person who wrote a setting calls it. */
type Labels = Record<"baseUrl" | "apiKey" | "preset", string>;

/** A provider as it was typed, checked and completed from its preset. */
export function readProvider(entry: z.infer<typeof providerEntry>, labels: Labels): Provider {
  const { baseUrl: typedUrl, apiKey: typedKey, preset: typedPreset, ...overrides } = entry;
  const url = typedUrl?.trim() ? readUrl(typedUrl, labels) : undefined;
  const named = typedPreset?.trim() ? readPreset(typedPreset, labels) : undefined;
  const preset = named ?? (url ? presetAt(url) : OPENAI);
  const apiKey = typedKey?.trim() || undefined;
  if (apiKey && /[^!-~]/.test(apiKey)) {
    throw new SetupError(`${labels.apiKey} holds a space or another character that no key has. Copy the key again.`);
  }
  const baseUrl = url ? apiRoot(url) : usualUrl(preset, apiKey, labels);
  return { baseUrl, apiKey, quirks: { ...preset.quirks, ...overrides } };
}

function readPreset(typed: string, labels: Labels): Preset {
  const letters = (name: string): string => fold(name).replace(/[\s._-]/g, "");
  const preset = PRESETS.find(({ name }) => letters(name) === letters(typed));
  if (preset) return preset;
  const known = PRESETS.map(({ name }) => name).join(", ");
  throw new SetupError(`${labels.preset} names the unknown preset ${JSON.stringify(typed)}. Use one of: ${known}.`);
}

// These messages do not quote the value: it may hold a password, or be a key in the wrong place.
function readUrl(typed: string, labels: Labels): URL {
  const url = URL.canParse(typed.trim()) ? new URL(typed.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SetupError(`${labels.baseUrl} is not an http or https URL. Write it like http://localhost:11434/v1.`);
  }
  if (url.username || url.password || url.search) {
    throw new SetupError(`${labels.baseUrl} holds a login or a query. Remove it, and put the key in ${labels.apiKey}.`);
  }
  return url;
}

/** People paste the whole endpoint, or only the host of a provider whose path is known. */
function apiRoot(url: URL): string {
  const path = url.pathname.replace(/(\/chat\/completions)?\/*$/, "");
  return url.origin + (path || (presetAt(url).home?.baseUrl.replace(/^\w+:\/\/[^/]+/, "") ?? ""));
}

function usualUrl({ name, home }: Preset, apiKey: string | undefined, labels: Labels): string {
  if (!home) throw new SetupError(`The ${name} preset has no address of its own. Set ${labels.baseUrl}.`);
  if (home.hosted && !apiKey) {
    throw new SetupError(
      `The model has neither a key nor an address. Set ${labels.apiKey}, or ${labels.baseUrl} for a server that needs no key.`,
    );
  }
  return home.baseUrl;
}
