import { clip, estimateTokens } from "../../core/text.ts";
import type { PromptMessage, Request } from "../../model/port.ts";
import { noted } from "../../runs/notes.ts";
import type { Step } from "../../runs/port.ts";
import { download } from "../attachments.ts";
import type { Services } from "../services.ts";
import type { Task } from "./task.ts";

const TOOL_TOKENS = 900;
/** Characters that are kept of a result, however tight the room. */
const KEPT = { older: 200, latest: 800 };

export async function promptOf(
  services: Services,
  step: Step,
  task: Task,
): Promise<Pick<Request, "messages" | "maxTokens">> {
  const opening = await withImages(services, step, task);
  if (task.rounds.length === 0) return { messages: opening, maxTokens: task.answerTokens };
  const { prompt, answer, tight } = await noted(step, "room", () => services.model.room(step.origin, task.tier));
  const room = (tight ? prompt / 2 : prompt) - TOOL_TOKENS - estimateTokens(JSON.stringify(task.opening));
  return { messages: [...opening, ...trimmed(task.rounds, room)], maxTokens: answer };
}

/** Results give way, oldest first. */
function trimmed(rounds: PromptMessage[], tokens: number): PromptMessage[] {
  let excess = estimateTokens(JSON.stringify(rounds)) - tokens;
  const latest = rounds.findLastIndex(({ role }) => role === "assistant");
  return rounds.map((message, index) => {
    const kept = index < latest ? KEPT.older : Math.max(KEPT.latest, message.text.length - excess * 4);
    if (excess <= 0 || message.role !== "tool" || message.text.length <= kept) return message;
    const text = `${clip(message.text, kept)}\n</outside>\n[Cut to save room.]`;
    excess -= estimateTokens(message.text) - estimateTokens(text);
    return { ...message, text };
  });
}

async function withImages(services: Services, step: Step, { opening, images }: Task): Promise<PromptMessage[]> {
  const question = opening.at(-1);
  if (images.length === 0 || question?.role !== "user") return opening;
  const fetched = images.map(async (image) => ({
    mime: image.mime ?? "image/jpeg",
    base64: Buffer.from(await download(services, step, image)).toString("base64"),
  }));
  return opening.with(-1, { ...question, images: await Promise.all(fetched) });
}
