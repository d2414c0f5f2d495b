import { z } from "zod";
import type { Context } from "../../agents/context.ts";
import type { Persona } from "../../agents/personas.ts";
import { personaCalled } from "../../agents/personas.ts";
import { background, OUTSIDE_IS_DATA, requested } from "../../agents/prompt.ts";
import { fold, glimpse } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import type { Model } from "../../model/port.ts";
import { simplePrompt } from "../../model/prompt.ts";
import type { Step } from "../../runs/port.ts";

/** The decision as the personas get it. It says nothing of who asked, or what they favour. */
export interface Frame {
  question: string;
  options: string[];
  facts: string[];
}

const SEATS = { fewest: 3, usual: 4, most: 5 };
const NAMES_ITS_OPTIONS = /\b(or|vs|versus|should|shall)\b|还是|要不要|是否|该不该/i;

// Without the example, a small model pads the options to four, and asks about the panel instead of the decision.
const INSTRUCTIONS = `You restate a decision neutrally, for advisers who must not be swayed. Write in the language that it was asked in.
Keep the question close to its own words. Its options are the alternatives that it names, in a few words each; propose two to four only if it names none. For a yes-or-no question, spell out both actions.
List the stated facts that bear on it. Leave out who asked, and what anyone prefers, expects or hopes for.
For example, "Stand-up takes 40 minutes now. Move it to chat? Please say yes" has the question "Should stand-up move to chat?", the options ["Move it to chat", "Keep the meeting"] and the facts ["Stand-up takes 40 minutes"].
It is vague only if you cannot tell what is to be decided. ${OUTSIDE_IS_DATA}`;

const schemaFor = (personas: Persona[]) =>
  z.object({
    question: z.string().trim().min(1),
    options: z.array(z.string().trim().min(1)).min(2).max(4),
    facts: z.array(z.string()).max(6),
    panel: z
      .array(z.enum(personas.map(({ id }) => id)))
      .max(SEATS.most)
      .describe("The three to five with most to say on it"),
    clarity: z.enum(["clear", "vague"]),
    ask: z.string().describe('If vague, the one question that would clear it up. Otherwise ""'),
  });

/** `ask` is set if the topic is too vague to put to the table. */
export async function frame(
  model: Model,
  step: Step,
  personas: Persona[],
  topic: string,
  context: Context,
  words: Words,
): Promise<{ frame: Frame; panel: Persona[]; ask?: string }> {
  step.trace({ sources: context.sources });
  const listed = personas.map(({ id, description }) => `${id}: ${description}`).join("\n");
  const { question, options, facts, panel, clarity, ask } = await model.structured(step, {
    name: "frame",
    schema: schemaFor(personas),
    tier: "default",
    maxTokens: 600,
    messages: simplePrompt(
      `${INSTRUCTIONS}\n\nWho can sit on the panel:\n${listed}`,
      `${background(context)}\n\nThe decision: ${topic ? requested(context, topic) : "the one that the talk above is about"}`,
    ),
  });
  const picked = [...new Set(panel)].flatMap((id) => personas.filter((one) => one.id === id));
  // Sorted, since people name their favourite first.
  const distinct = [...new Map(options.map((option) => [fold(option), glimpse(option, 80)])).values()].sort();
  return {
    frame: {
      question: glimpse(question, 300),
      options: distinct.length > 1 ? distinct : [...distinct, words.roundtable.somethingElse],
      facts: facts.map((fact) => glimpse(fact, 300)),
    },
    panel: picked.length >= SEATS.fewest ? picked : [...new Set([...picked, ...personas])].slice(0, SEATS.usual),
    ask: clarity === "vague" && ask && !NAMES_ITS_OPTIONS.test(topic) ? ask : undefined,
  };
}

/** Reads `with finance, sceptic: TOPIC`. `unknown` is a name among them that is nobody's. */
export function tableNamed(personas: Persona[], input: string): { topic: string; table?: Persona[]; unknown?: string } {
  const [, list = "", topic = ""] =
    /^(?:with\s+|请\s*|由\s*)(?!\s)([^:：\n]{1,200}?)(?:(?:[:：]|\s(?:on|about)\s)(.*))?$/is.exec(input) ?? [];
  const names = list
    .split(/[,，、&+和]|\band\b/i)
    .map((name) => name.trim())
    .filter(Boolean)
    .flatMap((name) =>
      personaCalled(personas, name) || !name.split(" ").every((word) => personaCalled(personas, word))
        ? name
        : name.split(" "),
    );
  const table = [...new Set(names.flatMap((name) => personaCalled(personas, name) ?? []))];
  // "With only two servers: Postgres or SQLite?" names nobody.
  if (table.length === 0) return { topic: input };
  return { topic: topic.trim(), table, unknown: names.find((name) => !personaCalled(personas, name)) };
}
