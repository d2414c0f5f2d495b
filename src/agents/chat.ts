import { z } from "zod";
import { Failure } from "../core/errors.ts";
import { paragraphs } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { clip, clipTokens } from "../core/text.ts";
import type { Completion, Model, PromptMessage, ToolOffer } from "../model/port.ts";
import { answerOf } from "../outbox/address.ts";
import { LONGEST_MESSAGE } from "../outbox/delivery.ts";
import type { Run, Step } from "../runs/port.ts";
import type { Context } from "./context.ts";
import type { Skill } from "./library.ts";
import { chatPrompt } from "./prompt.ts";
import type { Services } from "./services.ts";

const Proposal = z.object({ skill: z.string(), input: z.string().min(1) });
export type Proposal = z.infer<typeof Proposal>;

export type Outcome = { reply: Reply; said: string } | { proposal: Proposal };

interface Asked {
  context: Context;
  /** A skill to follow. */
  skill?: Skill;
  mayPropose: boolean;
  images(step: Step): Promise<{ mime: string; bytes: Uint8Array }[]>;
}

export const answerTokens = (model: Model): number => Math.min(4096, Math.floor(model.contextTokens("default") / 4));

/** The chat agent: one model call, which answers or proposes a skill. */
export async function chat(
  services: Services,
  run: Run,
  { context, skill, mayPropose, images }: Asked,
): Promise<Outcome> {
  const { model, outbox, library } = services;
  const { proposal, ...completion } = await run.step("think", (step) =>
    outbox.stream(answerOf(run), step.signal, async (onText) => {
      step.trace({ sources: context.sources });
      const messages = withImages(chatPrompt(library.self, context, skill?.body), await images(step));
      const tools = mayPropose && library.skills.length > 0 ? [catalogueOf(library.skills)] : undefined;
      const answer = await model.chat(step, {
        tier: "default",
        maxTokens: answerTokens(model),
        messages,
        tools,
        onText,
      });
      const proposed = tools && proposalIn(answer, library.skills);
      if (!proposed && !answer.text.trim()) throw new Failure({ kind: "badAnswer" });
      return { text: answer.text, truncated: answer.truncated, proposal: proposed };
    }),
  );
  return proposal ? { proposal } : { reply: await replyFrom(services, run, completion), said: completion.text };
}

const withImages = (messages: PromptMessage[], images: { mime: string; bytes: Uint8Array }[]): PromptMessage[] =>
  messages.map((message, index) =>
    message.role === "user" && index === messages.length - 1 && images.length > 0
      ? {
          ...message,
          images: images.map(({ mime, bytes }) => ({ mime, base64: Buffer.from(bytes).toString("base64") })),
        }
      : message,
  );

const catalogueOf = (skills: Skill[]): ToolOffer => ({
  name: "propose_skill",
  description: `Offer a skill, only if the request calls for one:\n${skills.map(({ name, description }) => `${name}: ${description.en}`).join("\n")}`,
  parameters: {
    type: "object",
    properties: { skill: { type: "string", enum: skills.map(({ name }) => name) }, input: { type: "string" } },
    required: ["skill", "input"],
  },
});

function proposalIn({ toolCalls: [call] }: Completion, skills: Skill[]): Proposal | undefined {
  try {
    const proposal = Proposal.parse(JSON.parse(call?.arguments ?? ""));
    return skills.some(({ name }) => name === proposal.skill) ? proposal : undefined;
  } catch {
    return undefined;
  }
}

/** A very long answer becomes a summary and a file. One that was cut short says so. */
async function replyFrom(
  services: Services,
  run: Run,
  { text, truncated }: Pick<Completion, "text" | "truncated">,
): Promise<Reply> {
  if (!truncated && text.length <= LONGEST_MESSAGE) return { markdown: text };
  const { model, voices, db } = services;
  const { turn } = (await voices.scene(db, run.origin)).words;
  if (text.length <= LONGEST_MESSAGE) return paragraphs({ markdown: closeFence(text) }, turn.cutShort);
  const messages: PromptMessage[] = [
    { role: "system", text: "Sum this answer up in under 100 words, in its language. Lead with its conclusion." },
    { role: "user", text: clipTokens(text, model.contextTokens("fast") / 2) },
  ];
  const summary = await run
    .step("sum up", (step) => model.chat(step, { tier: "fast", maxTokens: 300, messages }))
    .catch(() => ({ text }));
  const lead = { markdown: closeFence(clip(summary.text, 1500)) };
  return { ...paragraphs(lead, turn.wholeInFile, truncated && turn.cutShort), files: [{ name: "answer.md", text }] };
}

/** Text that stops inside a code block would swallow whatever is put after it. */
const closeFence = (text: string): string => ((text.match(/^ *```/gm)?.length ?? 0) % 2 ? `${text}\n\`\`\`` : text);
