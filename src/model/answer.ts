import { parseJson } from "../core/json.ts";
import { Fault } from "./fault.ts";
import type { Completion } from "./port.ts";
import type { Quirks } from "./presets.ts";
import { closesReasoning, splitReasoning } from "./reasoning.ts";
import type { Received } from "./received.ts";

/** How OpenRouter and DeepSeek end a stream that failed on their side. */
const FAILED_FINISHES = ["error", "insufficient_system_resource"];

export function textSoFar(received: Received, quirks: Quirks): string {
  if (mayBeReasoning(received, quirks)) return "";
  return splitReasoning(received.content).text;
}

/** Untagged reasoning looks like an answer until it ends. Some servers also copy reasoning that was cut short. */
const mayBeReasoning = ({ content, reasoning }: Received, quirks: Quirks): boolean =>
  reasoning
    ? reasoning.trim().startsWith(content.trim())
    : quirks.reasoning === "untagged" && !closesReasoning(content);

/** Also corrects `quirks` by what the answer shows of how this model reasons. */
export function finalAnswer(received: Received | undefined, quirks: Quirks): Completion {
  // The SDK ends a stream that was aborted or closed early as if all were well.
  if (!received?.finish || FAILED_FINISHES.includes(received.finish)) throw new Fault("the answer was cut off");
  if (received.finish === "content_filter") throw new Fault("the provider's content filter stopped the answer", 400);

  const { content } = received;
  const truncated = received.finish === "length";
  // In an answer that is all JSON, a tag can only be part of a string.
  const inline = parseJson(content)
    ? { text: content.trim(), reasoning: "", untagged: false }
    : splitReasoning(content);
  const text = truncated && mayBeReasoning(received, quirks) ? "" : inline.text;
  const reasoning = received.reasoning + inline.reasoning || undefined;

  const reasoned = reasoning?.trim() || received.usage?.completion_tokens_details?.reasoning_tokens;
  if (inline.untagged) quirks.reasoning = "untagged";
  else if (quirks.reasoning === "auto" && (reasoned || (truncated && !text))) quirks.reasoning = "always";
  return { text, toolCalls: received.toolCalls(), reasoning, truncated };
}
