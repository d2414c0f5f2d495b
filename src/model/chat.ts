import { Failure } from "../core/errors.ts";
import type { Ask } from "./attempts.ts";
import { completion } from "./completion.ts";
import type { ChatRequest, Completion, PromptMessage } from "./port.ts";
import { findToolText } from "./tool-text.ts";
import { instructed } from "./wire.ts";

const NO_TOOL_TEXT =
  "Never write a tool call as text: nobody will run it. Call one of your tools properly, or answer in plain words.";
/** What may turn out to be the start of a tag or of a call. */
const UNFINISHED_MARK = /(<[^\s<>]{0,30}|\[[A-Z_]*\s*|(?<!`)`+)$/;

/** An answer that is empty, or a tool call written as text, gets one more try. */
export async function chat(ask: Ask, request: ChatRequest): Promise<Completion> {
  const offered = request.tools?.map(({ name }) => name) ?? [];
  let shown = "";
  const show = (text: string): void => {
    if (!text || text === shown) return;
    shown = text;
    request.onText?.(text);
  };
  const showSafePart = (text: string): void =>
    show(text.slice(0, findToolText(text, offered)?.at).replace(UNFINISHED_MARK, "").trimEnd());

  let messages: PromptMessage[] = request.messages;
  for (let tries = 0; tries < 2; tries++) {
    const onText = request.onText && showSafePart;
    const answer = await ask((endpoint) => completion(endpoint, { ...request, messages, onText }));
    const toolText = findToolText(answer.text, offered);
    const text = toolText?.certain ? answer.text.slice(0, toolText.at).trimEnd() : answer.text;
    if (answer.toolCalls.length > 0 || (text && !toolText?.certain)) {
      show(text);
      return { ...answer, text };
    }
    if (toolText) messages = instructed(messages, NO_TOOL_TEXT);
  }
  throw new Failure({ kind: "badAnswer" });
}
