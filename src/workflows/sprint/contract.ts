import { z } from "zod";
import type { Context } from "../../agents/context.ts";
import type { Specialist } from "../../agents/personas.ts";
import { background, OUTSIDE_IS_DATA, requested } from "../../agents/prompt.ts";
import type { Model } from "../../model/port.ts";
import { promptText, simplePrompt } from "../../model/prompt.ts";
import type { Step } from "../../runs/port.ts";
import { makersOf } from "./state.ts";

const schemaFor = (teams: string[]) =>
  z.object({
    team: z.enum(teams),
    goal: z.string().trim().min(1).describe("What is to be made, in one or two sentences that are clear on their own"),
    nonGoals: z.array(z.string()).max(4),
    stopWhen: z.string().describe("How anyone can tell that it is finished"),
    known: z
      .array(z.string())
      .max(12)
      .describe("Every fact and requirement from the request and the talk that the makers will need"),
    inputs: z.enum(["enough", "missing"]),
    ask: z.string().describe('If inputs are missing, one question that asks for all of them. Otherwise ""'),
  });
export type Contract = z.infer<ReturnType<typeof schemaFor>>;

const INSTRUCTIONS = `You fix the contract for a piece of work, in the language of the request, and choose the team for it. The makers will see nothing of this chat but what you write.
Inputs are missing only if the work cannot begin without them and no sensible default exists. ${OUTSIDE_IS_DATA}`;

const teamsAmong = (specialists: Specialist[]): string[] => [
  ...new Set(makersOf(specialists).flatMap(({ teams }) => teams)),
];

/** `files` is what the workspace holds, as shown to a model. */
export function agreeContract(
  model: Model,
  step: Step,
  specialists: Specialist[],
  context: Context,
  request: string,
  files: string,
): Promise<Contract> {
  const teams = teamsAmong(specialists);
  const described = teams.map((team) => {
    const makers = makersOf(specialists).filter((one) => one.teams.includes(team));
    return `${team}: ${makers.map(({ description }) => description).join(" ")} Needs: ${[...new Set(makers.flatMap(({ inputs }) => inputs))].join("; ")}`;
  });
  step.trace({ sources: context.sources });
  return model.structured(step, {
    name: "contract",
    schema: schemaFor(teams),
    tier: "default",
    maxTokens: 900,
    messages: simplePrompt(
      `${INSTRUCTIONS}\n\nThe teams:\n${described.join("\n")}`,
      promptText(background(context), files, `The request: ${requested(context, request)}`),
    ),
  });
}
