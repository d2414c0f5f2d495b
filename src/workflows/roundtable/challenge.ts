import { z } from "zod";
import type { Persona } from "../../agents/personas.ts";
import type { Services } from "../../agents/services.ts";
import { numberedList } from "../../model/prompt.ts";
import type { Run } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import { type Minutes, type Present, present, shuffled } from "./minutes.ts";
import { briefing, Confidence, said } from "./opening.ts";

const schemaFor = (options: string[]) =>
  z.object({
    answer: said.describe("Your answer to the strongest argument against you, in under 40 words"),
    convincedBy: z.int().nullable().describe("The number of the argument that changed your mind, or null"),
    option: z.enum(options),
    confidence: Confidence,
  });
export type Challenge = z.infer<ReturnType<typeof schemaFor>>;

const Premortem = z.object({
  failure: said.describe("What went wrong, in under 40 words"),
  sign: said.describe("The earliest sign of it, in one sentence"),
});
export type Premortem = z.infer<typeof Premortem>;

const CHALLENGE =
  "Answer the strongest argument against your position in under 40 words. Keep your option unless one of the numbered arguments has changed your mind, and then give its number. How many hold a view is no argument.";
const PREMORTEM =
  "A year has passed, and the option that you chose has failed badly. Say in under 40 words what went wrong, as you of all people would see it, and what the earliest sign was.";

const own = ({ opening }: Present): string => `You chose: ${opening.option}. ${opening.reasons}`;

/** One round, in which each hears the others unnamed. A table that agrees imagines its failure instead. Fills in `minutes`. */
export async function challenge({ model }: Services, run: Run, table: Persona[], minutes: Minutes): Promise<void> {
  const seats = present(minutes.seats);
  const speakers = seats.flatMap((seat) =>
    table.filter(({ id }) => id === seat.id).map((persona) => ({ seat, persona })),
  );

  if (new Set(seats.map(({ opening }) => opening.option)).size === 1) {
    const told = await run.parallel("pre-mortem", speakers, ({ seat, persona }, step) =>
      model.structured(step, {
        name: "premortem",
        schema: Premortem,
        maxTokens: 300,
        ...briefing(persona, minutes, PREMORTEM, [own(seat)]),
      }),
    );
    for (const [index, seat] of seats.entries()) seat.premortem = resultOf(told[index]);
    return;
  }

  const othersOf = (seat: Present): Present[] =>
    shuffled(
      seats.filter((other) => other !== seat),
      `${run.id} ${seat.id}`,
    );
  const answers = await run.parallel("challenge", speakers, ({ seat, persona }, step) => {
    const others = othersOf(seat).map(
      (other) =>
        `For ${other.opening.option}: ${unnamed(other, `${other.opening.reasons} Risk: ${other.opening.risk}`)}`,
    );
    const told = briefing(persona, minutes, CHALLENGE, [own(seat), `The other arguments:\n${numberedList(others)}`]);
    return model.structured(step, {
      name: "challenge",
      schema: schemaFor(minutes.frame.options),
      maxTokens: 300,
      ...told,
    });
  });
  for (const [index, seat] of seats.entries()) {
    const answer = resultOf(answers[index]);
    const convincer = othersOf(seat)[(answer?.convincedBy ?? 0) - 1];
    // Only an argument for the new option can have changed a mind. Anything else is following the room.
    const changed = answer?.option !== seat.opening.option && convincer?.opening.option === answer?.option;
    seat.challenge = answer && { ...answer, by: changed ? convincer?.name : undefined };
  }
}

/** Personas like to begin with "As the Architect, …". */
const unnamed = ({ name }: Present, text: string): string =>
  text
    .replace(/^(as|speaking as|from) (an?|the) [^,]{1,40}, |^(作为|从)[^，]{1,15}，/i, "")
    .replaceAll(name, "one of us");
