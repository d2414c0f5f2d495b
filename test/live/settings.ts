// Names that are unset here stay in the object, so that they hide the scripted model's settings.
export const env = Object.fromEntries(
  [
    "OPENAI_BASE_URL",
    "OPENAI_API_KEY",
    "SAMOVAR_MODEL",
    "SAMOVAR_PROVIDER",
    "SAMOVAR_MODEL_CONCURRENCY",
    "SAMOVAR_MODEL_TIMEOUT",
  ].map((name) => [name, process.env[name]?.trim() || undefined]),
);
if (!env.OPENAI_BASE_URL || !env.SAMOVAR_MODEL) {
  throw new Error("The live tests need a real model. Set OPENAI_BASE_URL and SAMOVAR_MODEL: see docs/live-model.md.");
}
