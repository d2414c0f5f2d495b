import { and, eq, gt, inArray } from "drizzle-orm";
import { z } from "zod";
import type { Services } from "../../agents/services.ts";
import { SECOND } from "../../core/clock.ts";
import { clip } from "../../core/text.ts";
import { caseBehind, WOULD_CHANGE } from "../../memory/cases.ts";
import type { Fact } from "../../memory/facts/facts.ts";
import { factsWhere, isLive } from "../../memory/facts/facts.ts";
import { overlap } from "../../memory/terms.ts";
import { numberedList, simplePrompt } from "../../model/prompt.ts";
import { audienceOf } from "../../people/audience.ts";
import type { Scene } from "../../people/voices.ts";
import type { Run } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { readValue, writeValue } from "../../store/values.ts";
import type { Finding } from "./check.ts";

const MOST_WATCHED = 10;
const MOST_LATER = 30;

const Met = z.object({
  fact: z.int().nullable().describe("The number of a fact that meets one of the conditions, or null"),
  condition: z.string().describe('The condition that it meets, or ""'),
});

/** The adopted decisions for which a later fact meets something that would have changed the table's mind. */
export async function reopenedDecisions(
  services: Services,
  run: Run,
  { chat }: Scene,
): Promise<{ id: string; finding: Finding }[]> {
  const { db, clock, model } = services;
  const watched = await run.step("find decisions", async (step) => {
    const audience = await audienceOf(services, chat);
    const decisions = await factsWhere(
      db,
      audience,
      and(eq(facts.scope, chat.id), eq(facts.kind, "decision"), inArray(facts.status, ["current", "verified"])),
    );
    const found = [];
    for (const decision of model.configured ? decisions : []) {
      const conditions = (await caseBehind(db, audience, decision))?.details[WOULD_CHANGE];
      if (!conditions || found.length === MOST_WATCHED) continue;
      // Ids sort by when facts were stored, so each fact is weighed against a decision once.
      const seen = (await readValue(db, `weighed ${decision.id}`)) ?? decision.id;
      const fresh = (
        await factsWhere(db, audience, and(gt(facts.id, seen), gt(facts.time, decision.time - SECOND)))
      ).filter((fact) => isLive(fact, clock.now()));
      const bearing = ({ text }: Fact): number => overlap(text, `${decision.text} ${conditions}`);
      const later = fresh.toSorted((one, other) => bearing(other) - bearing(one)).slice(0, MOST_LATER);
      if (later.length > 0)
        found.push({
          decision,
          conditions,
          later,
          upTo: fresh
            .map(({ id }) => id)
            .sort()
            .at(-1),
        });
      step.trace({ sources: [decision, ...later] });
    }
    return found;
  });

  const judged = await run.parallel("weigh", watched, async ({ decision, conditions, later, upTo }, step) => {
    const listed = numberedList(later.map(({ speakerName, text }) => `${speakerName}: ${text}`));
    const { fact, condition } = await model.structured(step, {
      name: "conditions",
      schema: Met,
      tier: "fast",
      maxTokens: 150,
      messages: simplePrompt(
        "A team made a decision, and noted what would change its mind. Say whether one of the later facts plainly meets one of those conditions.",
        `Decision: ${decision.text}\nConditions:\n${conditions}\n\nLater facts:\n${listed}`,
      ),
    });
    await writeValue(db, `weighed ${decision.id}`, upTo);
    const met = later[(fact ?? 0) - 1];
    if (!met) return undefined;
    const finding: Finding = {
      verdict: "reopened",
      why: `${clip(condition, 200)} — ${met.speakerName}: “${met.text}”`,
      sources: [{ id: met.id, scope: met.scope }],
    };
    return { id: decision.id, finding };
  });
  return judged.flatMap((settled) => resultOf(settled) ?? []);
}
