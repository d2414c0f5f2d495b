import { z } from "zod";
import { rulesText } from "../../agents/prompt.ts";
import { Failure } from "../../core/errors.ts";
import type { Model } from "../../model/port.ts";
import { simplePrompt } from "../../model/prompt.ts";
import type { Step } from "../../runs/port.ts";
import { finalOption, type Minutes, present, tally } from "./minutes.ts";
import { said } from "./opening.ts";

const Summary = z.object({
  why: said.describe("Why the table came out as it did, in under 35 words"),
  wouldChange: said.describe("The evidence that should overturn it, in under 20 words"),
  nextStep: said.describe("One concrete action, in under 15 words"),
});
export type Summary = z.infer<typeof Summary>;

const INSTRUCTIONS =
  "You sum up a roundtable for a busy team, in the language of its question. The vote is counted already, and is not yours to change. Say in under 35 words why it came out so, without smoothing a disagreement over. Then give the evidence that should overturn it, and one concrete next step.";

/** Undefined if the model gives nothing usable: the tally and the dissent stand without it. */
export async function sumUp(model: Model, step: Step, minutes: Minutes): Promise<Summary | undefined> {
  const { sides, winner } = tally(minutes);
  const positions = present(minutes.seats).map((seat) => {
    const { opening, challenge, premortem } = seat;
    const later = [challenge?.answer, premortem && `If it fails: ${premortem.failure}`].filter(Boolean).join(" ");
    return `${seat.name}, for ${finalOption(seat)}: ${opening.reasons} Risk: ${opening.risk} Would change for: ${opening.wouldChange} ${later}`;
  });
  const vote = `Vote: ${sides.map(({ option, seats }) => `${option} ${seats.length}`).join(", ")}. Result: ${winner ?? "an even split"}`;
  try {
    return await model.structured(step, {
      name: "summary",
      schema: Summary,
      tier: "strong",
      maxTokens: 400,
      messages: simplePrompt(
        INSTRUCTIONS + rulesText(minutes.rules),
        [`The question: ${minutes.frame.question}`, ...positions, vote].join("\n\n"),
      ),
    });
  } catch (error) {
    if (error instanceof Failure && error.trouble.kind === "badAnswer") return undefined;
    throw error;
  }
}
