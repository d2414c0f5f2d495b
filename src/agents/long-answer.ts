import { paragraphs } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { clip, clipTokens } from "../core/text.ts";
import type { Completion } from "../model/port.ts";
import { simplePrompt } from "../model/prompt.ts";
import { LONGEST_MESSAGE } from "../outbox/delivery.ts";
import type { Run } from "../runs/port.ts";
import type { Services } from "./services.ts";

/** A loop is found by how the text ends, and has at least so many rounds and characters. */
const LOOP = { ending: 80, rounds: 4, length: 400 };

/** A very long answer becomes a summary and a file. One that was cut short says so. */
export async function fitted(
  { model, voices, db }: Services,
  run: Run,
  { text, truncated }: Pick<Completion, "text" | "truncated">,
): Promise<Reply> {
  if (!truncated && text.length <= LONGEST_MESSAGE) return { markdown: text };
  const { turn } = (await voices.scene(db, run.origin)).words;
  const once = truncated ? withoutLoop(text) : text;
  if (once !== text && once.length <= LONGEST_MESSAGE) return paragraphs({ markdown: closeFence(once) }, turn.looped);
  if (text.length <= LONGEST_MESSAGE) return paragraphs({ markdown: closeFence(text) }, turn.cutShort);

  const messages = simplePrompt(
    "Sum this answer up in under 100 words, in its language. Lead with its conclusion.",
    clipTokens(text, model.contextTokens("fast") / 2),
  );
  const summary = await run
    .step("sum up", (step) => model.chat(step, { tier: "fast", maxTokens: 300, messages }))
    .catch(() => ({ text }));
  const lead = { markdown: closeFence(clip(summary.text, 1500)) };
  return { ...paragraphs(lead, turn.wholeInFile, truncated && turn.cutShort), files: [{ name: "answer.md", text }] };
}

/** A small model can fall into repeating itself until its length limit. This keeps the first round of that. */
export function withoutLoop(text: string): string {
  const ending = text.length - LOOP.ending;
  const round = ending - text.lastIndexOf(text.slice(ending), ending - 1);
  let start = text.length - round;
  while (start > 0 && text[start - 1] === text[start - 1 + round]) start--;
  const isLoop = ending > 0 && text.length - start >= Math.max(LOOP.rounds * round, LOOP.length);
  return isLoop ? text.slice(0, start + round).trimEnd() : text;
}

/** Text that stops inside a code block would swallow whatever is put after it. */
const closeFence = (text: string): string => ((text.match(/^ *```/gm)?.length ?? 0) % 2 ? `${text}\n\`\`\`` : text);
