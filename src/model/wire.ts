import type {
  ChatCompletionCreateParamsStreaming as Body,
  ChatCompletionContentPart,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Endpoint } from "./endpoint.ts";
import type { PromptMessage, ToolOffer } from "./port.ts";
import type { Quirks } from "./presets.ts";

export interface Prompt {
  messages: PromptMessage[];
  tools?: ToolOffer[];
  format?: Body["response_format"];
}

/** Sets no temperature and no stop words: some reasoning models refuse them. */
export function bodyOf({ model, quirks }: Endpoint, { messages, tools, format }: Prompt, outputCap: number): Body {
  return {
    model,
    messages: (quirks.alternateRoles ? alternating(messages) : messages).map((message) => onWire(message, quirks)),
    tools: tools?.length ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    response_format: format,
    [quirks.tokenField]: outputCap,
    stream: true,
    stream_options: { include_usage: true },
  };
}

/** Adds to the system message at the top, which is the one place where every chat template takes instructions. */
export function instructed(messages: PromptMessage[], instruction: string): PromptMessage[] {
  const [first, ...rest] = messages;
  return first?.role === "system"
    ? [{ role: "system", text: `${first.text}\n\n${instruction}` }, ...rest]
    : [{ role: "system", text: instruction }, ...messages];
}

function onWire(message: PromptMessage, { reasoningBack }: Quirks): ChatCompletionMessageParam {
  const { text } = message;
  switch (message.role) {
    case "system":
      return { role: "system", content: text };
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: text };
    case "user": {
      if (!message.images?.length) return { role: "user", content: text };
      const images = message.images.map(
        ({ mime, base64 }): ChatCompletionContentPart => ({
          type: "image_url",
          image_url: { url: `data:${mime};base64,${base64}` },
        }),
      );
      return { role: "user", content: text ? [{ type: "text", text }, ...images] : images };
    }
    case "assistant":
      if (!message.toolCalls?.length) return { role: "assistant", content: text };
      return {
        role: "assistant",
        content: text,
        tool_calls: message.toolCalls.map(({ id, ...called }) => ({ id, type: "function", function: called })),
        // DeepSeek refuses a call without the field, even one that another model made.
        ...(reasoningBack !== "none" && { [reasoningBack]: message.reasoning ?? "" }),
      };
  }
}

/** One system message, then turns that begin with the user's: strict chat templates raise an error at anything else. */
function alternating(messages: PromptMessage[]): PromptMessage[] {
  const turns: PromptMessage[] = [];
  for (const given of messages) {
    const last = turns.at(-1);
    const atTop = !last || last.role === "system";
    const message: PromptMessage = given.role === "system" && !atTop ? { role: "user", text: given.text } : given;
    const both = last && merged(last, message);
    if (both) turns[turns.length - 1] = both;
    else if (atTop && message.role === "assistant") turns.push({ role: "user", text: "…" }, message);
    else turns.push(message);
  }
  return turns;
}

function merged(first: PromptMessage, second: PromptMessage): PromptMessage | undefined {
  if (first.role !== second.role || first.role === "tool") return undefined;
  const text = `${first.text}\n\n${second.text}`;
  return first.role === "user" && second.role === "user"
    ? { role: "user", text, images: [...(first.images ?? []), ...(second.images ?? [])] }
    : { ...second, text };
}
