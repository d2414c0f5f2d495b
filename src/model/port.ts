import type { ZodType } from "zod";
import { Failure } from "../core/errors.ts";
import type { Origin } from "../core/origin.ts";
import type { Step } from "../runs/port.ts";

export const TIERS = ["fast", "default", "strong"] as const;
export type Tier = (typeof TIERS)[number];

/**
 * Every call belongs to a step, which gives it its priority, its abort signal and its place in the trace.
 * What goes wrong is thrown as a `Failure`.
 */
export interface Model {
  /** False when no model is set up. Every call then fails as `noModel`. */
  readonly configured: boolean;
  /** The name of the embedding model, if one is set up. */
  readonly embeds?: string;
  chat(step: Step, request: ChatRequest): Promise<Completion>;
  /** An answer that `schema` accepts. One that it does not is sent back for repair, once. */
  structured<T>(step: Step, request: Request & { name: string; schema: ZodType<T> }): Promise<T>;
  transcribe(step: Step, audio: { name: string; mime: string; bytes: Uint8Array }): Promise<string>;
  /** A vector for each text, in order. With `once`, a failure is not tried again. */
  embed(step: Step, texts: string[], options?: { once: boolean }): Promise<Float32Array[]>;
  /** What the window and the budgets leave room for. */
  room(origin: Origin, tier: Tier): Promise<Room>;
  /** What so many tokens would cost, in millionths of a dollar. Null where the price is not known. */
  price(tier: Tier, inputTokens: number, outputTokens: number): Promise<number | null>;
  /** The most tokens that a prompt and its answer may take together. */
  contextTokens(tier: Tier): number;
  /** Whether the model is known or assumed to take such input. A refusal can still fail a call as `unsupported`. */
  takes(input: "image" | "voice"): boolean;
}

/** For work that would otherwise find out only after it has shown or asked something. */
export function needModel({ configured }: Model): void {
  if (!configured) throw new Failure({ kind: "noModel" });
}

export interface Room {
  /** Tokens, as `estimateTokens` counts them. May be negative. */
  prompt: number;
  answer: number;
  /** Tokens that the tightest budget has left. */
  left: number;
  /** A budget is nearly spent. */
  tight: boolean;
}

export interface Request {
  /** Background work gets the fast tier whatever this says, unless its skill has `pinned` it. */
  tier: Tier;
  pinned?: boolean;
  /** A model to use in place of the tier's, named as in the settings: `gpt-5-mini`, `local::qwen3:8b`. */
  model?: string;
  messages: PromptMessage[];
  /** Room for the visible answer. */
  maxTokens: number;
}

export interface ChatRequest extends Request {
  tools?: ToolOffer[];
  /** Gets the whole visible answer so far. It starts over if the call is tried again. */
  onText?(text: string): void;
}

export type PromptMessage =
  | { role: "system"; text: string }
  | { role: "user"; text: string; images?: { mime: string; base64: string }[] }
  | { role: "assistant"; text: string; toolCalls?: ToolCall[]; reasoning?: string }
  | { role: "tool"; callId: string; text: string };

export interface ToolOffer {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them: not yet known to be JSON. */
  arguments: string;
}

/** Holds text, tool calls or both. */
export interface Completion {
  /** Free of reasoning. */
  text: string;
  toolCalls: ToolCall[];
  /** Never shown. Some providers want it back along with the tool calls. */
  reasoning?: string;
  /** The answer hit `maxTokens` and stops short. */
  truncated: boolean;
}
