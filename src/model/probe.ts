import { z } from "zod";
import { type Finding, failure, ok, warning } from "../core/checkup.ts";
import { SECOND } from "../core/clock.ts";
import { Failure, type Trouble, troubleOf } from "../core/errors.ts";
import { TERMINAL } from "../core/ids.ts";
import { parseJson } from "../core/json.ts";
import { redactor } from "../core/redact.ts";
import type { Step } from "../runs/port.ts";
import { newId } from "../store/id.ts";
import { type Books, looseStep, modelBesideBot } from "./beside.ts";
import type { Model, Request } from "./port.ts";
import type { Provider } from "./provider.ts";
import type { ModelSettings, Target } from "./settings.ts";

interface Probe {
  /** What the model does if it passes, and what it does not if it fails. */
  passes: string;
  fails: string;
  fix: string;
  run(model: Model, step: Step): Promise<unknown>;
}

const asking = (text: string): Request => ({ tier: "default", messages: [{ role: "user", text }], maxTokens: 200 });
const City = z.object({ city: z.string() });
const WEATHER = {
  name: "get_weather",
  description: "Gives the weather in a city.",
  parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
};

const ANSWERS: Probe = {
  passes: "answers",
  fails: "does not answer",
  fix: "Check the model's name, the server's address, and that the account has credit.",
  run: (model, step) => model.chat(step, asking("Say OK.")),
};

const CALLS_TOOLS: Probe = {
  passes: "calls tools",
  fails: "does not call tools",
  fix: "Choose a model that supports tool calls. Start a llama.cpp server with --jinja.",
  async run(model, step) {
    const request = { ...asking(`Call ${WEATHER.name} for Oslo. Do not answer in words.`), tools: [WEATHER] };
    const [call] = (await model.chat(step, request)).toolCalls;
    if (call?.name !== WEATHER.name || !City.safeParse(parseJson(call.arguments)).success)
      throw new Failure({ kind: "badAnswer" });
  },
};

const GIVES_JSON: Probe = {
  passes: "gives JSON that fits a schema",
  fails: "does not give JSON that fits a schema",
  fix: "Choose another model, or name its provider in samovar.yaml with `json: json_object` or `json: none`. See docs/models.md.",
  run: (model, step) => model.structured(step, { ...asking("Name Norway's capital."), name: "capital", schema: City }),
};

const EMBEDS: Probe = {
  passes: "makes embeddings",
  fails: "does not make embeddings",
  fix: "Set SAMOVAR_MODEL_EMBEDDING to an embedding model of that server, or unset it.",
  run: (model, step) => model.embed(step, ["Oslo"]),
};

/** Tries one model with a few small real calls, made and charged as the bot's own are. */
export async function probe(
  settings: ModelSettings,
  target: Target,
  use: "chat" | "embedding",
  books: Books,
): Promise<Finding[]> {
  // Without the fallback, which would answer for a model that cannot.
  const alone = { ...settings, models: { fast: target, default: target, strong: target }, embedding: target };
  const model = modelBesideBot(alone, { ...books, redact: redactor([]) });

  async function attempt({ passes, fails, fix, run }: Probe): Promise<Finding> {
    const origin = { event: newId(), chat: TERMINAL, person: TERMINAL };
    const step = { ...looseStep("probe", origin), signal: AbortSignal.timeout(settings.timeoutMs) };
    try {
      await run(model, step);
      return ok(`${target.label} ${passes}.`);
    } catch (error) {
      if (step.signal.aborted) {
        const text = `${target.label} gave no answer in ${settings.timeoutMs / SECOND} s.`;
        return failure(text, "Choose a faster model, or raise SAMOVAR_MODEL_TIMEOUT.");
      }
      const trouble = troubleOf(error);
      if (trouble.kind === "overBudget") {
        const text = `${target.label} was not tried, since the ${trouble.budget} budget has no room.`;
        return warning(text, "Raise it with /budget or SAMOVAR_DAILY_TOKENS and SAMOVAR_DAILY_USD, or wait a day.");
      }
      const detail = "detail" in trouble ? ` (${trouble.detail})` : "";
      // Once it has answered, a server error is about what was asked: llama.cpp refuses tools with status 500.
      const ofServer = run === ANSWERS.run || trouble.kind === "modelKey";
      return (
        (ofServer && serverFailure(target.provider, trouble)) || failure(`${target.label} ${fails}${detail}.`, fix)
      );
    }
  }

  const first = await attempt(use === "chat" ? ANSWERS : EMBEDS);
  if (use === "embedding" || first.grade !== "ok") return [first];
  return [first, await attempt(CALLS_TOOLS), await attempt(GIVES_JSON)];
}

/** The troubles that lie with a server, whichever of its models is asked. */
export function serverFailure({ baseUrl, apiKey }: Provider, trouble: Trouble): Finding | undefined {
  if (trouble.kind === "modelKey") {
    const text = `${baseUrl} ${apiKey ? "refused the key" : "needs a key"}.`;
    return failure(
      text,
      "Copy the key again from the provider. It goes in OPENAI_API_KEY, or its apiKey in samovar.yaml.",
    );
  }
  if (trouble.kind !== "modelDown") return undefined;
  return failure(
    `${baseUrl} does not answer: ${trouble.detail}.`,
    "Check the address, and that the server is running.",
  );
}
