import { describe, expect, it } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { modelFile, readModelSettings } from "../../src/model/settings.ts";

const read = (env, file = {}) => readModelSettings(env, modelFile.parse(file));
const keyed = { SAMOVAR_MODEL: "m", OPENAI_API_KEY: "sk-secret" };

describe("model settings", () => {
  it("has no model, and no error, without SAMOVAR_MODEL", () => {
    expect(read({ SAMOVAR_MODEL: " ", OPENAI_API_KEY: "sk-secret" })).toEqual({
      models: undefined,
      providers: new Map(),
      concurrency: 8,
      timeoutMs: 120_000,
      secrets: ["sk-secret"],
    });
  });

  it("fills the tiers from the main model", () => {
    expect(read({ ...keyed, SAMOVAR_MODEL_STRONG: " big " }).models).toMatchObject({
      default: { model: "m", provider: { baseUrl: "https://api.openai.com/v1" } },
      fast: { model: "m" },
      strong: { model: "big" },
      fallback: undefined,
      transcription: { model: "whisper-1" },
    });
  });

  it.each([
    [" HTTPS://API.DeepSeek.com/ ", "https://api.deepseek.com", { json: "json_object", vision: false }],
    ["https://openrouter.ai", "https://openrouter.ai/api/v1", { reasoningBack: "reasoning" }],
    ["http://gpu-box:11434/", "http://gpu-box:11434/v1", { contextTokens: 4096, tokenField: "max_tokens" }],
    ["http://localhost:8080/v1/chat/completions/", "http://localhost:8080/v1", { alternateRoles: true }],
    ["http://gateway:8080/v1/", "http://gateway:8080/v1", { alternateRoles: false, vision: true }],
    ["https://api.deepseek.com.example/v1", "https://api.deepseek.com.example/v1", { json: "json_schema" }],
  ])("knows the provider at %s", (typed, baseUrl, quirks) => {
    const { models } = read({ SAMOVAR_MODEL: "m", OPENAI_BASE_URL: typed });
    expect(models.default.provider).toMatchObject({ baseUrl, quirks });
  });

  it.each([
    [" DeepSeek", "https://api.deepseek.com"],
    ["Open Router", "https://openrouter.ai/api/v1"],
    ["LLAMA-CPP", "http://127.0.0.1:8080/v1"],
  ])("sends the key of SAMOVAR_PROVIDER=%s to that provider", (name, baseUrl) => {
    expect(read({ ...keyed, SAMOVAR_PROVIDER: name }).models.default.provider.baseUrl).toBe(baseUrl);
  });

  it("takes a provider from the file, with its overrides and its own key", () => {
    const { models, secrets } = read(
      { ...keyed, SAMOVAR_MODEL_FAST: "local::hf.co/qwen3:8b", SAMOVAR_MODEL_STRONG: "ft:gpt-4o:acme::7p4" },
      {
        providers: { Local: { preset: "ollama", contextTokens: 16_384 }, spare: { preset: "deepseek", apiKey: "k2" } },
      },
    );
    expect(models.fast).toMatchObject({
      model: "hf.co/qwen3:8b",
      provider: { apiKey: undefined, quirks: { contextTokens: 16_384, tokenField: "max_tokens" } },
    });
    expect(models.strong).toMatchObject({ model: "ft:gpt-4o:acme::7p4", provider: { apiKey: "sk-secret" } });
    expect(secrets).toEqual(["sk-secret", "k2"]);
  });

  it("reads 0 as no limit, and fractions of a second", () => {
    expect(read({ SAMOVAR_MODEL_CONCURRENCY: " 0 ", SAMOVAR_MODEL_TIMEOUT: "1.5" })).toMatchObject({
      concurrency: Number.POSITIVE_INFINITY,
      timeoutMs: 1500,
    });
  });

  it("refuses a misspelt quirk", () => {
    expect(modelFile.safeParse({ providers: { a: { preset: "ollama", contextToken: 1 } } }).success).toBe(false);
  });

  it.each([
    [{ OPENAI_API_KEY: "" }, {}, /Set OPENAI_API_KEY, or OPENAI_BASE_URL/],
    [{ OPENAI_API_KEY: "sk-secret\nmore" }, {}, /OPENAI_API_KEY holds a space/],
    [{ OPENAI_BASE_URL: "localhost:11434" }, {}, /OPENAI_BASE_URL is not an http/],
    [{ OPENAI_BASE_URL: "https://me:sk-secret@host/v1" }, {}, /holds a login/],
    [{ SAMOVAR_PROVIDER: "acme" }, {}, /unknown preset "acme". Use one of: openai, /],
    [{ SAMOVAR_PROVIDER: "generic" }, {}, /Set OPENAI_BASE_URL/],
    [{ SAMOVAR_MODEL_FALLBACK: "home::m" }, {}, /SAMOVAR_MODEL_FALLBACK names the unknown provider "home"/],
    [{ SAMOVAR_MODEL: "home::" }, { home: { preset: "ollama" } }, /no model/],
    [{}, { home: { apiKey: "sk-secret" } }, /"home" in samovar.yaml has no address/],
    [{}, { home: { baseUrl: "nope" } }, /providers.home.baseUrl in samovar.yaml/],
    [{ SAMOVAR_MODEL_CONCURRENCY: "-1" }, {}, /SAMOVAR_MODEL_CONCURRENCY/],
    [{ SAMOVAR_MODEL_CONCURRENCY: "many" }, {}, /SAMOVAR_MODEL_CONCURRENCY/],
    [{ SAMOVAR_MODEL_TIMEOUT: "0" }, {}, /SAMOVAR_MODEL_TIMEOUT/],
    [{ SAMOVAR_MODEL_TIMEOUT: "1e12" }, {}, /SAMOVAR_MODEL_TIMEOUT/],
  ])("stops start-up at %j %j, in one line with no secret", (env, providers, message) => {
    const start = () => read({ ...keyed, ...env }, { providers });
    expect(start).toThrow(SetupError);
    expect(start).toThrow(message);
    expect(start).not.toThrow(/\n|sk-secret/);
  });
});
