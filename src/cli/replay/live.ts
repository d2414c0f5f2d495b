import { Failure, SetupError } from "../../core/errors.ts";
import { TERMINAL } from "../../core/ids.ts";
import { plainOf } from "../../core/markdown/write.ts";
import type { Origin } from "../../core/origin.ts";
import { wordsIn } from "../../core/words/index.ts";
import type { Answered, AnyRequest } from "../../model/calls.ts";
import { openAiModel } from "../../model/client.ts";
import { targetNamed } from "../../model/settings.ts";
import type { Step } from "../../runs/port.ts";
import { newId } from "../../store/id.ts";
import type { Beside } from "../runs/beside.ts";
import { attemptsFor, type Spent, spentOn } from "../runs/spending.ts";
import { SILENT } from "./sealed.ts";

/** Whoever is at the command line pays, and not the people whose run it was. */
const PAYER = TERMINAL;

/** Some calls whose cost is wanted as one sum. Together they have one run's budget. */
export interface Tab {
  /** `like` is the origin of the recorded run, which decides the tier of background work. */
  ask(request: AnyRequest, like?: Origin): Promise<Answered>;
  spent(): Promise<Spent>;
}

/** The real model, within the installation's budgets. `named` are checked before anything is spent. */
export function liveModel(
  { settings, db, clock, redact }: Beside,
  name: "replay" | "eval",
  named: string[],
): () => Tab {
  if (!settings.model.models)
    throw new SetupError("This asks a model, and none is set up. Set OPENAI_API_KEY and SAMOVAR_MODEL in .env.");
  for (const label of named) {
    try {
      targetNamed(settings.model, label);
    } catch {
      throw new SetupError(`No provider is set up for "${label}". Name one from samovar.yaml, as in local::qwen3:8b.`);
    }
  }
  // Only the bot can reach the owners, and it warns them at its own next call.
  const deps = { db, clock, redact, budget: settings.budget, alarm: async () => {}, besideBot: true };
  const model = openAiModel(settings.model, deps);

  return () => {
    const event = newId();
    return {
      async ask(request, like) {
        const origin = { event, chat: PAYER, person: PAYER, background: like?.background, tier: like?.tier };
        const signal = new AbortController().signal;
        const step: Step = { key: newId(), run: { id: event, name }, origin, signal, log: SILENT, trace() {} };
        try {
          return "schema" in request
            ? { value: await model.structured(step, request) }
            : { completion: await model.chat(step, { ...request, onText: undefined }) };
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          const { trouble } = error;
          // These say nothing of the answer, and every later call would meet them too.
          if (trouble.kind !== "overBudget" && trouble.kind !== "modelKey") return { trouble };
          throw new SetupError(plainOf(wordsIn("en", "/", "@bot").trouble(trouble)));
        }
      },
      spent: async () => spentOn(await attemptsFor(db, [event])),
    };
  };
}
