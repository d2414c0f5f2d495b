import { z } from "zod";
import { giveAnswer, sayStep } from "../agents/answer.ts";
import { background, OUTSIDE_IS_DATA } from "../agents/prompt.ts";
import type { Services } from "../agents/services.ts";
import { fold, glimpse } from "../core/text.ts";
import { addCase } from "../memory/cases.ts";
import { addEdges } from "../memory/edges.ts";
import type { Fact } from "../memory/facts/facts.ts";
import { addFact } from "../memory/facts/facts.ts";
import { LONGEST_FACT, refusalOf } from "../memory/facts/gate.ts";
import { refOf } from "../memory/refs.ts";
import { overlap } from "../memory/terms.ts";
import { simplePrompt } from "../model/prompt.ts";
import type { Workflow } from "../runs/port.ts";
import type { SkillInput } from "./skill-input.ts";

const Report = z.object({
  problem: z.string().min(1),
  rootCause: z.string().describe('"" if nobody has said'),
  confidence: z
    .enum(["low", "medium", "high"])
    .describe("In the root cause's source: high if verified, low if hearsay or a guess"),
  status: z.enum(["open", "mitigated", "fixed"]),
  fix: z.string().describe('"" if nobody has said'),
});
type Report = z.infer<typeof Report>;

const FIELDS: Record<keyof Report, string> = {
  problem: "problem|问题",
  rootCause: "root[ -]?cause|cause|根因|根本原因|原因",
  confidence: "(?:source )?confidence|置信度",
  status: "status|状态",
  fix: "fix|修复|解决办法",
};
const LABEL = new RegExp(`(?:^|[\\s;,.；，。])(${Object.values(FIELDS).join("|")})\\s*[:：=]`, "i");
const IN_CHINESE: Record<string, string> = {
  高: "high",
  中: "medium",
  低: "low",
  未解决: "open",
  已缓解: "mitigated",
  已修复: "fixed",
};

/** A report that was typed with its labels needs no model. */
function typedReport(text: string): Report | undefined {
  const [lead = "", ...parts] = text.split(LABEL);
  const given = (field: keyof Report): string | undefined => {
    const at = parts.findIndex((part, index) => index % 2 === 0 && new RegExp(`^(${FIELDS[field]})$`, "i").test(part));
    return at < 0 ? undefined : parts[at + 1]?.trim().replace(/[;,.；，。]$/, "");
  };
  const choice = (field: keyof Report, otherwise: string): string =>
    IN_CHINESE[given(field) ?? ""] ?? fold(given(field) ?? otherwise);
  const fix = given("fix") ?? "";
  const problem = given("problem") ?? lead.trim().replace(/[;,.；，。]$/, "");
  return Report.safeParse({
    problem,
    rootCause: given("rootCause"),
    fix,
    confidence: choice("confidence", "medium"),
    status: choice("status", "open"),
  }).data;
}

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
    const own = { id: run.origin.event, scope: chat.id };
    const sources = typed ? [own] : context.sources;

    const report =
      typed ??
      (await run.step("write it up", (step) => {
        step.trace({ sources });
        return model.structured(step, {
          name: "postmortem",
          schema: Report,
          tier: "default",
          maxTokens: 500,
          messages: simplePrompt(
            `Write up this incident in the language that it was told in, a sentence for each field. Blame nobody, and guess nothing. ${OUTSIDE_IS_DATA}`,
            `${background(context)}\n\nThe incident: ${input}`,
          ),
        });
      }));

    await run.step("record", (step) =>
      db.atomically(async (tx) => {
        if (await outbox.hasSaid(tx, run.id)) return;
        const { problem, rootCause, confidence, status, fix } = report;
        const writing = { tx, now: clock.now(), timeZone };
        const outside = !typed && context.exposure.outside;
        const details = { "root cause": rootCause, "source confidence": confidence, status, fix };
        const record = await addCase(
          tx,
          {
            scope: chat.id,
            kind: "postmortem",
            trigger: problem,
            details,
            outside,
            author: person.id,
            authorName: person.name,
            time: writing.now,
          },
          sources,
        );

        // Only the person's own words become facts. They are how each turn's recall finds the case.
        const state = async (words: string, certainty: Fact["confidence"]): Promise<string> => {
          const text = glimpse(words, LONGEST_FACT);
          const place = {
            scope: chat.id,
            source: own.id,
            thread: run.origin.thread ?? "",
            post: run.origin.post ?? null,
          };
          const { id } = await addFact(writing, {
            ...place,
            text,
            quote: text,
            kind: "finding",
            subject: "",
            confidence: certainty,
            speaker: person.id,
            speakerName: person.name,
            time: writing.now,
            until: null,
          });
          await addEdges(tx, id, "decidedIn", [record.id]);
          return id;
        };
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
