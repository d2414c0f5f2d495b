import { z } from "zod";
import { quotable } from "../core/yaml.ts";

/** Where OpenAI-compatible servers differ. A provider in samovar.yaml may override any of these. */
export const quirks = z.object({
  /** The `response_format` that the server accepts. */
  json: z.enum(["json_schema", "json_object", "none"]),
  /** The server enforces a schema without showing it to the model, so the prompt has to. */
  schemaInPrompt: z.boolean(),
  tokenField: z.enum(["max_completion_tokens", "max_tokens"]),
  contextTokens: quotable(z.int().positive()),
  vision: z.boolean(),
  transcription: z.boolean(),
  /** `auto` goes by the model's name and its answers. `untagged` reasoning ends in `</think>` but opens with no tag. */
  reasoning: z.enum(["auto", "always", "untagged"]),
  /** Added to the output cap of a model that reasons. */
  reasoningTokens: quotable(z.int().nonnegative()),
  /** The field in which the server wants reasoning back along with tool calls. */
  reasoningBack: z.enum(["none", "reasoning_content", "reasoning"]),
  /** Chat templates may insist that the user and the assistant take turns. */
  alternateRoles: z.boolean(),
});

export type Quirks = z.infer<typeof quirks>;

export interface Preset {
  name: string;
  /** Where the provider usually is, and whether it is a hosted one, which always needs a key. */
  home?: { baseUrl: string; hosted: boolean };
  quirks: Quirks;
}

const documented: Quirks = {
  json: "json_schema",
  schemaInPrompt: false,
  tokenField: "max_completion_tokens",
  contextTokens: 32_000,
  vision: true,
  transcription: true,
  reasoning: "auto",
  reasoningTokens: 8192,
  reasoningBack: "none",
  alternateRoles: false,
};

const local: Quirks = {
  ...documented,
  schemaInPrompt: true,
  tokenField: "max_tokens",
  // The window cannot be set through /v1, and a stock Ollama cuts a longer prompt without saying so.
  contextTokens: 4096,
  transcription: false,
  alternateRoles: true,
};

export const GENERIC: Preset = { name: "generic", quirks: documented };

export const OPENAI: Preset = {
  name: "openai",
  home: { baseUrl: "https://api.openai.com/v1", hosted: true },
  quirks: { ...documented, contextTokens: 128_000 },
};

export const PRESETS: readonly Preset[] = [
  OPENAI,
  {
    name: "deepseek",
    home: { baseUrl: "https://api.deepseek.com", hosted: true },
    quirks: {
      ...documented,
      json: "json_object",
      tokenField: "max_tokens",
      contextTokens: 128_000,
      vision: false,
      transcription: false,
      reasoning: "always",
      reasoningBack: "reasoning_content",
      alternateRoles: true,
    },
  },
  {
    name: "openrouter",
    home: { baseUrl: "https://openrouter.ai/api/v1", hosted: true },
    quirks: {
      ...documented,
      // A request may be routed to a host that ignores `response_format`.
      schemaInPrompt: true,
      tokenField: "max_tokens",
      transcription: false,
      reasoningBack: "reasoning",
    },
  },
  { name: "ollama", home: { baseUrl: "http://127.0.0.1:11434/v1", hosted: false }, quirks: local },
  { name: "llama.cpp", home: { baseUrl: "http://127.0.0.1:8080/v1", hosted: false }, quirks: local },
  GENERIC,
];

/** A hosted provider is known by its host, and a local server by its usual port. */
export function presetAt(url: URL): Preset {
  const found = PRESETS.find(({ home }) => {
    if (!home) return false;
    const usual = new URL(home.baseUrl);
    if (home.hosted) return url.hostname === usual.hostname;
    // Anything may listen on 8080, so that port is a hint only on this machine.
    return url.port === usual.port && (url.port !== "8080" || /^(localhost|127\.0\.0\.1|\[::1])$/.test(url.hostname));
  });
  return found ?? GENERIC;
}
