import type { ChatCompletionChunk, ChatCompletionCreateParamsStreaming } from "openai/resources/chat/completions";
import { Failure } from "../core/errors.ts";
import { estimateTokens } from "../core/text.ts";
import { finalAnswer, textSoFar } from "./answer.ts";
import type { Attempt } from "./attempts.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faultOf } from "./fault.ts";
import type { Completion, PromptMessage } from "./port.ts";
import type { Quirks } from "./presets.ts";
import { Received } from "./received.ts";
import { estimate, NO_USAGE, type Usage } from "./usage.ts";
import { bodyOf, type Prompt } from "./wire.ts";

const TOKENS_PER_MESSAGE = 4;
/** What a chat template adds to a prompt. */
const TEMPLATE_TOKENS = 200;
const TOKENS_PER_IMAGE = 1500;
const LOOK_AGAIN_AT = 1.005;

interface CompletionRequest extends Prompt {
  maxTokens: number;
  /** Gets the text so far, free of reasoning. */
  onText?(text: string): void;
}

/** One streamed chat completion. */
export function completion(endpoint: Endpoint, request: CompletionRequest): Attempt<Completion> {
  const { quirks } = endpoint;
  const hasImages = request.messages.some((message) => imagesOf(message).length > 0);
  if (hasImages && !quirks.vision) throw new Failure({ kind: "unsupported", input: "image" });
  const inputTokens = estimatePrompt(request);
  const outputCap = request.maxTokens + headroom(quirks, inputTokens + request.maxTokens);
  let received: Received | undefined;

  return {
    input: hasImages ? request.messages.map(withoutImageBytes) : request.messages,
    worstCase: estimate(mostTokens(request), outputCap),
    async send(signal) {
      let shown = 0;
      try {
        for await (const chunk of chunksOf(endpoint, bodyOf(endpoint, request, outputCap), signal)) {
          received ??= new Received();
          received.add(chunk);
          // Each look reads all the text, so a long one gets another only when it has grown by a part of itself.
          if (received.content.length < Math.floor(shown * LOOK_AGAIN_AT)) continue;
          shown = received.content.length;
          request.onText?.(textSoFar(received, quirks));
        }
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        if (hasImages) failIfImagesRefused(error, quirks);
        // After the finish reason, only the usage is lost.
        if (!received?.finish) throw error;
      } finally {
        // A provider that we hung up on has read the prompt, and charges for it.
        if (signal.aborted) received ??= new Received();
      }
      return finalAnswer(received, quirks);
    },
    spent: () => (received ? usageOf(received, inputTokens) : NO_USAGE),
  };
}

async function* chunksOf(
  { sdk }: Endpoint,
  body: ChatCompletionCreateParamsStreaming,
  signal: AbortSignal,
): AsyncGenerator<ChatCompletionChunk> {
  try {
    yield* await sdk.chat.completions.create(body, { signal });
  } catch (error) {
    throw faultOf(error);
  }
}

/** Reasoning counts against the output cap, and can use all of it before the answer begins. */
const headroom = (quirks: Quirks, needed: number): number =>
  quirks.reasoning === "auto" ? 0 : Math.max(0, Math.min(quirks.reasoningTokens, quirks.contextTokens - needed));

/** No status is agreed on: OpenAI says 400, OpenRouter 404 and llama.cpp 500. */
function failIfImagesRefused({ status, message }: Fault, quirks: Quirks): void {
  if (![400, 404, 415, 422, 500, 501].includes(status ?? 0)) return;
  if (!/image|multi.?modal|mmproj|support\w* vision|vision (is|input)/i.test(message)) return;
  const aboutThisImage = /format|decod|pars|load|large|size|corrupt|invalid (base64|image)/i.test(message);
  if (!aboutThisImage) quirks.vision = false;
  throw new Failure({ kind: "unsupported", input: "image" });
}

function usageOf(received: Received, estimatedInput: number): Usage {
  const { usage, content, reasoning } = received;
  // Some servers that do not count send zeros.
  if (!usage?.prompt_tokens) {
    const calls = received.toolCalls().map((call) => call.name + call.arguments);
    return estimate(estimatedInput, estimateTokens([reasoning, content, ...calls].join("")));
  }
  return {
    inputTokens: usage.prompt_tokens,
    cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0,
    outputTokens: usage.completion_tokens ?? 0,
    estimated: false,
  };
}

function estimatePrompt({ messages, tools, format }: Prompt): number {
  const ofJson = (value: unknown): number => (value ? estimateTokens(JSON.stringify(value)) : 0);
  let tokens = ofJson(tools) + ofJson(format);
  for (const message of messages) {
    tokens += TOKENS_PER_MESSAGE + estimateTokens(message.text) + imagesOf(message).length * TOKENS_PER_IMAGE;
    if (message.role === "assistant") tokens += ofJson(message.toolCalls) + ofJson(message.reasoning);
  }
  return tokens;
}

/** No tokenizer makes more tokens than bytes. Only what an image costs is a guess. */
function mostTokens({ messages, tools, format }: Prompt): number {
  const images = messages.flatMap(imagesOf).length;
  return (
    Buffer.byteLength(JSON.stringify([messages.map(withoutImageBytes), tools, format])) +
    TEMPLATE_TOKENS +
    images * 2 * TOKENS_PER_IMAGE
  );
}

const imagesOf = (message: PromptMessage): { mime: string }[] => (message.role === "user" && message.images) || [];

export const withoutImageBytes = (message: PromptMessage): object =>
  imagesOf(message).length > 0 ? { ...message, images: imagesOf(message).map(({ mime }) => ({ mime })) } : message;
