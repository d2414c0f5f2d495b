import { factsAmong } from "../memory/facts/facts.ts";
import { relate } from "../memory/facts/relating.ts";
import { numberedList, simplePrompt } from "../model/prompt.ts";
import { audienceOf } from "../people/audience.ts";
import { noted } from "../runs/notes.ts";
import type { Workflow } from "../runs/port.ts";
import { Candidate } from "./extraction.ts";
import type { Services } from "./services.ts";

/** Finds what a fact from `/remember` replaces or contradicts, once the command has long since answered. */
export const compare =
  (services: Services): Workflow<{ fact: string; known: string[] }> =>
  (run, input) =>
    run.step("compare", async (step) => {
      const { db, clock, model, voices } = services;
      const { chat, timeZone } = await voices.scene(db, run.origin);
      const audience = await audienceOf(services, chat);
      const [[fact], known] = await noted(step, "facts", () =>
        Promise.all([factsAmong(db, audience, [input.fact]), factsAmong(db, audience, input.known)]),
      );
      if (!fact || known.length === 0) return;
      step.trace({ sources: [fact, ...known] });
      const listed = numberedList(known.map((one) => `${one.speakerName}: ${one.text}`));
      const { known: number, relation } = await model.structured(step, {
        name: "comparison",
        schema: Candidate.pick({ known: true, relation: true }),
        tier: "fast",
        maxTokens: 60,
        messages: simplePrompt(
          "Say whether the new fact replaces, contradicts or was caused by one of the known facts. If both can simply be true, answer null.",
          `Known facts:\n${listed}\n\nNew, from ${fact.speakerName}: ${fact.text}`,
        ),
      });
      await db.atomically(async (tx) => {
        const both = await factsAmong(tx, audience, [fact.id, known[(number ?? 0) - 1]?.id ?? ""]);
        const other = both.find(({ id }) => id !== fact.id);
        if (other && relation && both.length === 2)
          await relate({ tx, now: clock.now(), timeZone }, fact, other, relation);
      });
    });
