import { z } from "zod";
import { answerStep } from "../agents/answer.ts";
import { background, OUTSIDE_IS_DATA } from "../agents/prompt.ts";
import { askAside } from "../agents/question.ts";
import type { Services } from "../agents/services.ts";
import { Failure } from "../core/errors.ts";
import { textOnly } from "../core/reply.ts";
import { fold } from "../core/text.ts";
import { needModel } from "../model/port.ts";
import { simplePrompt } from "../model/prompt.ts";
import type { Action } from "../people/call.ts";
import { action } from "../people/call.ts";
import type { Workflow } from "../runs/port.ts";
import type { SkillInput } from "./skill-input.ts";
import type { Brief } from "./sprint/start.ts";
import { startSprint } from "./sprint/start.ts";

const MOST_QUESTIONS = 5;
const ENOUGH = /^(enough|done|that['’]?s (all|it|enough)|just write it|够了|就这些|可以了)[.!。！]*$/;
const START = "brief";

const Next = z.object({
  ask: z.string().describe('The next question, or "" once you know enough'),
  brief: z.string().describe('The brief, in Markdown, once you ask nothing more. Otherwise ""'),
});

/** Asks one question at a time, as its skill's text says, and ends in a brief that a sprint can start from. */
export const interview =
  (services: Services): Workflow<SkillInput> =>
  async (run, { input, context, instructions }) => {
    const { db, model, voices } = services;
    const { words } = await voices.scene(db, run.origin);
    needModel(model);
    const sources = [...context.sources];
    const exchange: string[] = [];

    for (let mayAsk = true; ; ) {
      const { ask, brief } = await run.step("think", (step) => {
        step.trace({ sources });
        const told = [background(context), ...context.files, `The idea: ${input || "(not told yet)"}`, ...exchange];
        return model.structured(step, {
          name: "interview",
          schema: mayAsk ? Next : Next.extend({ brief: z.string().min(1) }),
          tier: "default",
          maxTokens: 900,
          messages: simplePrompt(
            `${instructions}\n\nWrite in the asker's language. ${OUTSIDE_IS_DATA}`,
            [...told, mayAsk ? "" : "Ask nothing more. Write the brief."].join("\n\n").trim(),
          ),
        });
      });
      if (brief.trim() && !(mayAsk && ask.trim())) {
        const made = { sources, outside: context.exposure.outside };
        const value: Brief = { input: brief, briefing: "", ...made };
        const reply = { markdown: brief, buttons: [[{ label: words.roundtable.sprint, action: START, value }]] };
        return answerStep(services, run, reply, made);
      }
      if (!ask.trim() || !mayAsk) throw new Failure({ kind: "badAnswer" });
      const card = words.interview.question(ask, exchange.length + 1, MOST_QUESTIONS);
      const answer = await askAside(run, { card, sources });
      if (!answer) return;
      sources.push(answer.source);
      exchange.push(`You asked: ${ask}\nThey said: ${answer.text}`);
      mayAsk = exchange.length < MOST_QUESTIONS && !ENOUGH.test(fold(answer.text));
    }
  };

export const briefAction = ({ runs }: Services): Action =>
  action({
    name: START,
    // The outbox kept this, so it is ours and needs no checking.
    value: z.custom<Brief>(),
    async press(call, brief) {
      await startSprint(runs, call, brief);
      return { card: textOnly(call.card) };
    },
  });
