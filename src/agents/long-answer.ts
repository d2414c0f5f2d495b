import { paragraphs } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { clip, clipTokens } from "../core/text.ts";
import type { Completion, PromptMessage } from "../model/port.ts";
import { simplePrompt } from "../model/prompt.ts";
import { LONGEST_MESSAGE } from "../outbox/delivery.ts";
import type { Run } from "../runs/port.ts";
import type { Services } from "./services.ts";

/** A very long answer becomes a summary and a file. One that was cut short says so. */
export async function fitted(
  { model, voices, db }: Services,
  run: Run,
  { text, truncated }: Pick<Completion, "text" | "truncated">,
): Promise<Reply> {
  if (!truncated && text.length <= LONGEST_MESSAGE) return { markdown: text };
  const { turn } = (await voices.scene(db, run.origin)).words;
  if (text.length <= LONGEST_MESSAGE) return paragraphs({ markdown: closeFence(text) }, turn.cutShort);

  const messages: PromptMessage[] = simplePrompt(
    "Sum this answer up in under 100 words, in its language. Lead with its conclusion.",
    clipTokens(text, model.contextTokens("fast") / 2),
  );
  const summary = await run
    .step("sum up", (step) => model.chat(step, { tier: "fast", maxTokens: 300, messages }))
    .catch(() => ({ text }));
  const lead = { markdown: closeFence(clip(summary.text, 1500)) };
  return { ...paragraphs(lead, turn.wholeInFile, truncated && turn.cutShort), files: [{ name: "answer.md", text }] };
}

/** Text that stops inside a code block would swallow whatever is put after it. */
const closeFence = (text: string): string => ((text.match(/^ *```/gm)?.length ?? 0) % 2 ? `${text}\n\`\`\`` : text);
