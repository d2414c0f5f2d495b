import { z } from "zod";
import { sayStep } from "../../agents/answer.ts";
import type { ReadPage } from "../../agents/pages.ts";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { idsOf } from "../../core/lists.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import { glimpse } from "../../core/text.ts";
import { overlap, termsOf } from "../../memory/terms.ts";
import type { Work } from "../../memory/works.ts";
import { markWork } from "../../memory/works.ts";
import { promptText, simplePrompt } from "../../model/prompt.ts";
import type { Workflow } from "../../runs/port.ts";
import { button } from "./card.ts";
import { QUORUM } from "./opening.ts";
import { readLinks, sit } from "./roundtable.ts";

const Weighing = z.object({
  kind: z.enum(["evidence", "pushback"]),
  facts: z.array(z.string()).max(4).describe("The new facts, stated neutrally, without what anyone prefers"),
});

const INSTRUCTIONS = `Someone has answered a panel's decision. It is evidence only if it reports a fact, figure, source or requirement that the panel did not have. Disagreement, rank, feelings and repetition are pushback. ${OUTSIDE_IS_DATA}`;

/** The same table on the same question, but only for something that it did not know. */
export const anotherRound =
  (services: Services, readPage: ReadPage): Workflow<{ work: Work<"roundtable">; text: string }> =>
  async (run, { work: { id, asker, record: minutes }, text }) => {
    const { db, model, outbox, library, voices } = services;
    const { chat, words } = await voices.scene(db, run.origin);
    const pages = await readLinks(services, readPage, run, text);
    const sources = [...minutes.sources, { id: run.origin.event, scope: chat.id }];

    const { facts, table } = await run.step(
      "weigh",
      async (step) => {
        step.trace({ sources });
        const known = JSON.stringify([minutes.frame, minutes.seats]);
        const { kind, facts: found } =
          pages.length === 0 && (overlap(text, known) === 1 || termsOf(text).length < 2)
            ? { kind: "pushback", facts: [] }
            : await model.structured(step, {
                name: "weighing",
                schema: Weighing,
                tier: "default",
                maxTokens: 300,
                messages: simplePrompt(
                  INSTRUCTIONS,
                  promptText(`The panel had: ${JSON.stringify(minutes.frame)}`, `The answer: ${text}`, ...pages),
                ),
              });
        const seated = minutes.seats.flatMap((seat) => library.personas.filter((persona) => persona.id === seat.id));
        return { facts: kind === "pushback" ? [] : found.length > 0 ? found : [text], table: seated };
      },
      { onReplay: "redo" },
    );
    if (facts.length === 0 || table.length < QUORUM) {
      return sayStep(services, run, facts.length === 0 ? words.roundtable.pushback : words.roundtable.tooFew);
    }

    const frame = { ...minutes.frame, facts: [...minutes.frame.facts, ...facts.map((fact) => glimpse(fact, 300))] };
    const material = [...minutes.material, ...pages].slice(-4);
    await sit(
      services,
      run,
      table,
      { ...minutes, frame, material, sources, shaky: [], outside: minutes.outside || pages.length > 0 },
      idsOf(sources),
      asker,
    );
    await run.step("close the last round", () =>
      db.atomically(async (tx) => {
        const card = await outbox.said(tx, id);
        await markWork(tx, id, "done");
        if (card)
          await outbox.revise(tx, id, {
            ...paragraphs(card, words.roundtable.replaced),
            buttons: [[button(words.roundtable.record, id, "record")]],
          });
      }),
    );
  };
