import { realModel } from "../support/real-model.ts";

export const env = realModel;
if (!env.OPENAI_BASE_URL || !env.SAMOVAR_MODEL) {
  throw new Error("The live tests need a real model. Set OPENAI_BASE_URL and SAMOVAR_MODEL: see docs/live-model.md.");
}
