/** The model that the environment names. Names that are unset stay in the object, to hide the fake model's settings. */
export const realModel = Object.fromEntries(
  [
    "OPENAI_BASE_URL",
    "OPENAI_API_KEY",
    "SAMOVAR_MODEL",
    "SAMOVAR_PROVIDER",
    "SAMOVAR_MODEL_CONCURRENCY",
    "SAMOVAR_MODEL_TIMEOUT",
  ].map((name) => [name, process.env[name]?.trim() || undefined]),
);
