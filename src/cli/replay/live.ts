import { Failure, SetupError } from "../../core/errors.ts";
import { TERMINAL } from "../../core/ids.ts";
import { plainOf } from "../../core/markdown/write.ts";
import type { Origin } from "../../core/origin.ts";
import { wordsIn } from "../../core/words/index.ts";
import { looseStep, modelBesideBot } from "../../model/beside.ts";
import type { Answered, AnyRequest } from "../../model/calls.ts";
import { targetNamed } from "../../model/settings.ts";
import { newId } from "../../store/id.ts";
import type { Beside } from "../runs/beside.ts";
import { attemptsFor, type Spent, spentOn } from "../runs/spending.ts";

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
  const model = modelBesideBot(settings.model, { db, clock, redact, budget: settings.budget });

  return () => {
    const event = newId();
    return {
      async ask(request, like) {
        // Whoever is at the command line pays, and not the people whose run it was.
        const origin = { event, chat: TERMINAL, person: TERMINAL, background: like?.background, tier: like?.tier };
        const step = looseStep(name, origin);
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
