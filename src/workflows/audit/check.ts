import { z } from "zod";
import { withoutRefs } from "../../agents/citing.ts";
import type { ReadPage } from "../../agents/pages.ts";
import { pagesLinkedIn } from "../../agents/pages.ts";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import type { Source } from "../../core/source.ts";
import { asSource } from "../../core/source.ts";
import { clip } from "../../core/text.ts";
import { promptLine } from "../../memory/citation.ts";
import { evidenceFor, evidenceOfFact } from "../../memory/evidence.ts";
import type { Fact } from "../../memory/facts/facts.ts";
import { messageAt } from "../../memory/talk.ts";
import { simplePrompt } from "../../model/prompt.ts";
import type { Audience } from "../../people/audience.ts";
import { noted } from "../../runs/notes.ts";
import type { Step } from "../../runs/port.ts";

const MOST_LATER = 6;

const PAGE_TOKENS = 2000;

const Judgement = z.object({
  verdict: z.enum(["unclear", "holds", "changed"]),
  why: z.string().describe("One short sentence, in the fact's language, naming who or what says so"),
});

export interface Finding {
  /** `unchecked` means that there was nothing to check it against, or no model to read it. */
  verdict: z.infer<typeof Judgement>["verdict"] | "unchecked" | "reopened";
  why: string;
  sources: Source[];
}

export const UNCHECKED: Finding = { verdict: "unchecked", why: "", sources: [] };

/** Holds a fact against what was said since, and against the pages that its speaker pointed to. */
export async function check(
  { db, clock, model }: Services,
  readPage: ReadPage,
  step: Step,
  { audience, timeZone }: { audience: Audience; timeZone: string },
  fact: Fact,
): Promise<Finding> {
  if (!model.configured) return UNCHECKED;
  const { later, pages } = await noted(step, "material", async () => {
    const found = await evidenceFor(db, audience, [fact.text], {
      limit: 30,
      now: clock.now(),
      explicit: true,
      except: [fact.source, step.origin.event],
    });
    const later = found.filter(({ id, time }) => id !== fact.id && time > fact.time).slice(0, MOST_LATER);
    const source = fact.post ? await messageAt(db, audience, fact.scope, fact.post) : undefined;
    const pages = await pagesLinkedIn(
      readPage,
      step,
      source?.text ?? fact.quote,
      Math.min(PAGE_TOKENS, model.contextTokens("fast") / 4),
    );
    return { later, pages };
  });
  if (later.length + pages.length === 0) return UNCHECKED;

  const sources = later.map(asSource);
  step.trace({ sources });
  const told = [
    `Fact: ${promptLine(evidenceOfFact(fact, clock.now()), timeZone, 200)}`,
    "Since then:",
    ...later.map((one) => promptLine(one, timeZone, 150)),
    ...pages,
  ];
  const { verdict, why } = await model.structured(step, {
    name: "audit",
    schema: Judgement,
    tier: "fast",
    maxTokens: 200,
    messages: simplePrompt(
      `Judge from the material alone whether the fact still holds or has changed. If the material does not settle it, say unclear. ${OUTSIDE_IS_DATA}`,
      told.join("\n"),
    ),
  });
  return { verdict, why: clip(withoutRefs(why), 300), sources };
}
