import { giveAnswer, sayStep } from "../../agents/answer.ts";
import { checkCitations, withoutRefs, withSources } from "../../agents/citing.ts";
import { handleOf, personaCalled } from "../../agents/personas.ts";
import { chatPrompt } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { md, paragraphs } from "../../core/markdown/write.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Workflow } from "../../runs/port.ts";
import type { SkillInput } from "../skill-input.ts";
/** One persona's view, in the asker's own words and context. */
export const ask =
  (services: Services): Workflow<SkillInput> =>
  async (run, { input, context }) => {
    const { db, model, outbox, library, voices } = services;
    const scene = await voices.scene(db, run.origin);
    const { words } = scene;
    const persona = await run.step(
      "find the persona",
      async () => {
        // A trigger takes the name off the input.
        const typed = /^ask\s+(.*)/is.exec(context.exposure.typed[0] ?? "")?.[1] ?? input;
        const opening = typed.split(/[\s:：,，]+/).slice(0, 3);
        const names = [3, 2, 1].map((count) => opening.slice(0, count).join(" "));
        return names.map((name) => personaCalled(library.personas, name)).find(Boolean);
      },
      { onReplay: "redo" },
    );
    if (!persona)
      return sayStep(services, run, words.roundtable.askUsage(library.personas.map((one) => handleOf(one, words))));

    const { text } = await run.step("ask", async (step) => {
      step.trace({ sources: context.sources });
      const voice = {
        ...persona,
        body: `${persona.body}\nGive your own view in under 150 words, and what would change it.`,
      };
      const request = {
        tier: persona.tier,
        model: persona.model,
        maxTokens: 700,
        messages: chatPrompt(voice, context),
      };
      return outbox.stream(answerOf(run), step.signal, (show) =>
        model.chat(step, { ...request, onText: (sofar) => show(withoutRefs(sofar)) }),
      );
    });
    const cited = checkCitations(text, context.evidence, input);
    await run.step("answer", (step) =>
      db.atomically(async (tx) => {
        const reply = await withSources(
          services,
          tx,
          scene,
          paragraphs(md`**${words.shipped(persona.name)}**`, { markdown: cited.text }),
          cited.used,
        );
        await giveAnswer(services, tx, step, reply, {
          sources: context.sources,
          outside: context.exposure.outside,
          said: `${persona.name}: ${withoutRefs(text)}`,
        });
      }),
    );
  };
