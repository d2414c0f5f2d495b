import { z } from "zod";
import type { Persona } from "../../agents/personas.ts";
import { OUTSIDE_IS_DATA, rulesText } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { asSource } from "../../core/source.ts";
import { clipTokens } from "../../core/text.ts";
import { promptLine, shakyAmong } from "../../memory/citation.ts";
import { evidenceFor } from "../../memory/evidence.ts";
import { notesAbout } from "../../memory/notes.ts";
import { mutualOverlap, termsOf } from "../../memory/terms.ts";
import type { Request } from "../../model/port.ts";
import { promptText, simplePrompt, titledList } from "../../model/prompt.ts";
import { audienceOf } from "../../people/audience.ts";
import { noted } from "../../runs/notes.ts";
import type { Run, Step } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import { type Minutes, type Seat, shuffled } from "./minutes.ts";

export const said = z.string().trim().min(1);
export const Confidence = z.enum(["low", "medium", "high"]);

const schemaFor = (options: string[]) =>
  z.object({
    reasons: said.describe("Your two best reasons, in under 50 words"),
    option: z.enum(options),
    risk: said.describe("A concrete way in which your choice goes wrong, or what you checked and found sound"),
    confidence: Confidence,
    wouldChange: said.describe("The evidence that would change your mind, in one sentence"),
  });
export type Opening = z.infer<ReturnType<typeof schemaFor>>;

const TASK =
  "Take a side. Give your two best reasons in under 50 words, your option, one concrete risk (or what you checked and found sound), your confidence, and what evidence would change your mind.";
const AGAIN =
  "Your first answer could have come from anyone. Argue from your own way of thinking, with specifics: a figure, a case or a mechanism.";

/** What a persona is told of itself and of the question. It holds no other persona's words. */
export function briefing(
  persona: Persona,
  { frame, rules, material }: Minutes,
  task: string,
  more: string[],
): Pick<Request, "messages" | "tier" | "model"> {
  // Models favour what comes first, so each persona gets the options in an order of its own.
  const told = [
    ...material,
    titledList("Known", frame.facts),
    `The question: ${frame.question}`,
    titledList("Options", shuffled(frame.options, `${persona.id} ${frame.question}`)),
  ];
  return {
    tier: persona.tier,
    model: persona.model,
    messages: simplePrompt(
      `You are ${persona.name}, one voice at a team's roundtable.\n\n${persona.body}\n\n${task} Write in the language of the question. ${OUTSIDE_IS_DATA}${rulesText(rules)}`,
      promptText(...told, ...more),
    ),
  };
}

/** A persona recalls by the question and by what it cares about, so that each finds other things. */
async function recollection(services: Services, step: Step, persona: Persona, { frame }: Minutes, unheard: string[]) {
  const { db, clock, voices } = services;
  const { chat, timeZone } = await voices.scene(db, step.origin);
  const audience = await audienceOf(services, chat);
  const topic = `${frame.question} ${frame.options.join(" ")}`;
  const found = await evidenceFor(db, audience, [topic, `${frame.options.join(" ")} ${persona.description}`], {
    limit: 6,
    now: clock.now(),
    explicit: false,
    except: unheard,
  });
  const evidence = found.filter(({ kind }) => kind !== "preference");
  const notes = (await notesAbout(db, audience, topic)).slice(0, 2);
  const lines = [
    ...evidence.map((one) => promptLine(one, timeZone, 100)),
    ...notes.map((note) => `${note.topic}: ${clipTokens(note.text, 300)}`),
  ];
  const sources = [...evidence, ...notes].map(asSource);
  return {
    text: lines.length > 0 ? [`You recall:\n${lines.join("\n")}`] : [],
    sources,
    shaky: shakyAmong(evidence),
    outside: evidence.some((one) => one.outside),
  };
}

const isBare = ({ reasons, risk }: Opening): boolean => termsOf(reasons).length < 4 || termsOf(risk).length < 2;
const copies = (one: Opening, other: Opening): boolean => mutualOverlap(one.reasons, other.reasons) >= 0.8;
const isThin = ({ opening }: Seat, index: number, seats: Seat[]): boolean =>
  opening !== undefined &&
  (isBare(opening) || seats.slice(0, index).some((earlier) => earlier.opening && copies(opening, earlier.opening)));

/**
 * Hears every persona, blind and at once, and those whose opening is thin once more. Fills in `minutes`, and returns
 * why any is absent. `unheard` are the messages that the frame was made from, in which people took sides.
 */
export async function open(
  services: Services,
  run: Run,
  table: Persona[],
  minutes: Minutes,
  unheard: string[],
): Promise<unknown[]> {
  async function hear(name: string, personas: Persona[], more: string[]): Promise<unknown[]> {
    const heard = await run.parallel(name, personas, async (persona, step) => {
      const { text, ...recalled } = await noted(step, "recall", () =>
        recollection(services, step, persona, minutes, unheard),
      );
      step.trace({ reason: `${persona.name} opens blind`, sources: [...minutes.sources, ...recalled.sources] });
      const request = { name: "opening", schema: schemaFor(minutes.frame.options), maxTokens: 500 };
      return {
        ...recalled,
        opening: await services.model.structured(step, {
          ...request,
          ...briefing(persona, minutes, TASK, [...text, ...more]),
        }),
      };
    });
    for (const seat of minutes.seats) {
      const result = resultOf(heard[personas.findIndex(({ id }) => id === seat.id)]);
      if (!result) continue;
      seat.opening = result.opening;
      minutes.sources.push(...result.sources);
      minutes.shaky.push(...result.shaky.filter(({ id }) => !minutes.shaky.some((known) => known.id === id)));
      minutes.outside ||= result.outside;
    }
    return heard.flatMap((settled) => (settled.status === "rejected" ? [settled.reason] : []));
  }

  const failures = await hear("open", table, []);
  if (table.length - failures.length < QUORUM) return failures;
  const thin = minutes.seats.filter(isThin);
  await hear(
    "open again",
    table.filter(({ id }) => thin.some((seat) => seat.id === id)),
    [AGAIN],
  );
  for (const seat of minutes.seats.filter(isThin)) seat.thin = true;
  return failures;
}

export const QUORUM = 2;
