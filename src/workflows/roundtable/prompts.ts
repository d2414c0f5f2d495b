import { z } from "zod";
import type { Persona } from "../../agents/library.ts";
import { background, OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Request } from "../../model/port.ts";
import type { SkillInput } from "../skill-input.ts";

const said = z.string().trim().min(1);

const Opening = z.object({
  stance: said.describe("What you would do, in one sentence"),
  reasons: said.describe("Your two best reasons, in under 50 words"),
  risk: said.describe("The likeliest way your choice goes wrong, in one sentence"),
});
export type Opening = z.infer<typeof Opening>;

const Summary = z.object({
  summary: said.describe("Where the table leans and why, in under 60 words"),
  dissent: said.describe("The strongest case against that, and who made it"),
});
export type Summary = z.infer<typeof Summary>;

export interface Seat {
  name: string;
  opening?: Opening;
}

type Asking<T> = Request & { name: string; schema: z.ZodType<T> };

/** Holds no other persona's words: that is what makes the opening blind. */
export const openingRequest = (persona: Persona, { input, context }: SkillInput): Asking<Opening> => ({
  name: "opening",
  schema: Opening,
  tier: "default",
  maxTokens: 500,
  messages: [
    {
      role: "system",
      text: `You are ${persona.name}, one voice at a team's roundtable.\n\n${persona.body}\n\nTake a side. Give your stance in one sentence, your two best reasons in under 50 words, and the likeliest way your choice goes wrong. Write in the language of the question. ${OUTSIDE_IS_DATA}`,
    },
    { role: "user", text: `${background(context)}\n\n${context.question}\n\nThe question: ${input}` },
  ],
});

export const summaryRequest = (question: string, seats: Seat[]): Asking<Summary> => ({
  name: "summary",
  schema: Summary,
  tier: "strong",
  maxTokens: 500,
  messages: [
    {
      role: "system",
      text: "You sum up a roundtable for a busy team. In under 60 words, say where the table leans and why. Then give the dissent: the strongest case against that, and who made it. Never smooth a disagreement over; if everyone agreed, give the weightiest risk as the dissent. Write in the language of the question.",
    },
    {
      role: "user",
      text: [
        `The question: ${question}`,
        ...seats.flatMap(({ name, opening }) =>
          opening ? `${name}: ${opening.stance}\nReasons: ${opening.reasons}\nRisk: ${opening.risk}` : [],
        ),
      ].join("\n\n"),
    },
  ],
});
