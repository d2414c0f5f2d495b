import type { ZodType } from "zod";
import { type Trouble, troubleOf } from "../core/errors.ts";
import type { Step } from "../runs/port.ts";
import { withoutImageBytes } from "./completion.ts";
import type { ChatRequest, Completion, PromptMessage, Request, ToolOffer } from "./port.ts";
import { jsonSchemaOf } from "./structured.ts";

export type AnyRequest = ChatRequest | (Request & { name: string; schema: ZodType });

/** A request as the code made it, before any provider's quirks, and as plain JSON. */
export interface Asked extends Request {
  tools?: ToolOffer[];
  format?: { name: string; schema: unknown };
}

export type Answered = { completion: Completion } | { value: unknown } | { trouble: Trouble };

/** One use of `chat` or `structured`, however many attempts it took. */
export type Call = Asked & { answered: Answered };

export const hasImages = ({ messages }: Request): boolean =>
  messages.some((message) => message.role === "user" && message.images?.length);

export function askedBy(request: AnyRequest): Asked {
  const { tier, pinned, model, maxTokens } = request;
  const messages = hasImages(request) ? (request.messages.map(withoutImageBytes) as PromptMessage[]) : request.messages;
  const asked = { tier, pinned, model, maxTokens, messages };
  return "schema" in request
    ? { ...asked, format: { name: request.name, schema: jsonSchemaOf(request.schema) } }
    : { ...asked, tools: request.tools };
}

/** Adds a call to its step's trace. That work comes after the answer, so it never holds a request up. */
export async function traced<Sent extends AnyRequest, T>(
  step: Step,
  request: Sent,
  send: (request: Sent) => Promise<T>,
): Promise<T> {
  function trace(answered: Answered): void {
    const call: Call = { ...askedBy(request), answered };
    step.trace({ calls: [call] });
  }
  try {
    const answer = await send(request);
    trace("schema" in request ? { value: structuredClone(answer) } : { completion: answer as Completion });
    return answer;
  } catch (error) {
    trace({ trouble: troubleOf(error) });
    throw error;
  }
}
