import { giveAnswer, sayStep } from "../../agents/answer.ts";
import type { Context } from "../../agents/context.ts";
import { background, OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import type { Origin } from "../../core/origin.ts";
import { glimpse } from "../../core/text.ts";
import type { Case } from "../../memory/cases.ts";
import { addCase } from "../../memory/cases.ts";
import { addEdges } from "../../memory/edges.ts";
import type { Fact, Writing } from "../../memory/facts/facts.ts";
import { addFact } from "../../memory/facts/facts.ts";
import { LONGEST_FACT, refusalOf } from "../../memory/facts/gate.ts";
import { refOf } from "../../memory/refs.ts";
import { overlap } from "../../memory/terms.ts";
import type { Model } from "../../model/port.ts";
import { simplePrompt } from "../../model/prompt.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import type { SkillInput } from "../skill-input.ts";
import { Report, typedReport } from "./report.ts";

export const postmortem =
  (services: Services): Workflow<SkillInput> =>
  async (run, { input, context }) => {
    const { db, clock, model, outbox, voices } = services;
    const { chat, person, words, timeZone } = await voices.scene(db, run.origin);
    // Without words of its own, the command takes those of the message that it replies to.
    const isOwn = context.exposure.typed.some((text) => text.includes(input));
    const typed = isOwn ? typedReport(input) : undefined;
    const isSecret = refusalOf(input) === "secret";
    if (isSecret || (!typed && (!input || !model.configured))) {
      return sayStep(services, run, isSecret ? words.facts.refused("secret", 0) : words.postmortem.usage);
    }
    const sources = typed ? [{ id: run.origin.event, scope: chat.id }] : context.sources;

    const report = typed ?? (await run.step("write it up", (step) => writeUp(model, step, context, input)));

    await run.step("record", (step) =>
      db.atomically(async (tx) => {
        if (await outbox.hasSaid(tx, run.id)) return;
        const { problem, rootCause, confidence, status, fix } = report;
        const writing = { tx, now: clock.now(), timeZone };
        const outside = !typed && context.exposure.outside;
        const details = { "root cause": rootCause, "source confidence": confidence, status, fix };
        const record = await addCase(
          tx,
          { chat, person },
          { kind: "postmortem", trigger: problem, details, outside, time: writing.now },
          sources,
        );

        // Only the person's own words become facts. They are how each turn's recall finds the case.
        const state = (text: string, certainty: Fact["confidence"]): Promise<string> =>
          addFinding(writing, run.origin, record, text, certainty);
        const what = typed
          ? await state(problem, "high")
          : isOwn && overlap(problem, input) >= 0.5
            ? await state(input, "high")
            : undefined;
        if (what && typed && rootCause) await addEdges(tx, what, "causedBy", [await state(rootCause, confidence)]);
        await giveAnswer(services, tx, step, words.postmortem.recorded(report, refOf(record.id)), {
          sources: [...sources, record],
          outside,
        });
      }),
    );
  };

const INSTRUCTIONS = `Write up this incident in the language that it was told in, a sentence for each field. Blame nobody, and guess nothing. ${OUTSIDE_IS_DATA}`;

function writeUp(model: Model, step: Step, context: Context, incident: string): Promise<Report> {
  step.trace({ sources: context.sources });
  return model.structured(step, {
    name: "postmortem",
    schema: Report,
    tier: "default",
    maxTokens: 500,
    messages: simplePrompt(INSTRUCTIONS, `${background(context)}\n\nThe incident: ${incident}`),
  });
}

/** Keeps the words of a case's author as a fact that leads to the case. Returns its id. */
async function addFinding(
  writing: Writing,
  origin: Origin,
  record: Case,
  words: string,
  confidence: Fact["confidence"],
): Promise<string> {
  const text = glimpse(words, LONGEST_FACT);
  const { id } = await addFact(writing, {
    scope: record.scope,
    source: origin.event,
    thread: origin.thread ?? "",
    post: origin.post ?? null,
    text,
    quote: text,
    kind: "finding",
    subject: "",
    confidence,
    speaker: record.author,
    speakerName: record.authorName,
    time: writing.now,
    until: null,
  });
  await addEdges(writing.tx, id, "decidedIn", [record.id]);
  return id;
}
