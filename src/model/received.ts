import { randomUUID } from "node:crypto";
import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { CompletionUsage } from "openai/resources/completions";
import { parseJson } from "../core/json.ts";
import { Fault } from "./fault.ts";
import type { ToolCall } from "./port.ts";

type Delta = ChatCompletionChunk.Choice.Delta & { reasoning_content?: string | null; reasoning?: string | null };
type Fragment = Partial<ChatCompletionChunk.Choice.Delta.ToolCall>;

/** Characters of text, reasoning and calls together. Only a server that ignores the output cap sends as many. */
const LONGEST_STREAM = 500_000;

/** What a stream has brought so far. */
export class Received {
  content = "";
  /** Only what came in a field of its own. */
  reasoning = "";
  finish?: string;
  private callsLength = 0;
  usage?: Partial<CompletionUsage> & { prompt_cache_hit_tokens?: number };
  private readonly calls: (ToolCall & { index?: number })[] = [];

  add(chunk: Partial<ChatCompletionChunk>): void {
    const choice = chunk.choices?.[0];
    const delta: Delta = choice?.delta ?? {};
    this.content += delta.content || delta.refusal || "";
    // Some servers fill both fields with the same text.
    this.reasoning += delta.reasoning_content || delta.reasoning || "";
    for (const fragment of delta.tool_calls ?? []) this.addFragment(fragment);
    this.finish = choice?.finish_reason || this.finish;
    this.usage = chunk.usage ?? this.usage;
    // With a status that is not worth another try.
    if (this.content.length + this.reasoning.length + this.callsLength > LONGEST_STREAM)
      throw new Fault(`the answer ran past ${LONGEST_STREAM} characters`, 400);
  }

  /** Each has a name and an id of its own. */
  toolCalls(): ToolCall[] {
    return this.calls
      .filter(({ name }) => name)
      .map(({ id, name, arguments: given }, at, all) => ({
        // Mistral's chat template accepts nine letters or digits and nothing else.
        id: id && all.findIndex((call) => call.id === id) === at ? id : randomUUID().slice(-9),
        name,
        arguments: given.trim() || "{}",
      }));
  }

  /** Servers leave out ids or indexes, give every call index 0, repeat the name, or send the arguments parsed. */
  private addFragment({ index, id, function: called }: Fragment): void {
    const name = called?.name ?? "";
    const given: unknown = called?.arguments ?? "";
    const piece = typeof given === "string" ? given : JSON.stringify(given);
    const open = this.calls.findLast(
      (call) => (index == null || call.index === index) && (!id || !call.id || call.id === id),
    );
    const startsAnother =
      open?.name && name && !id && (name !== open.name || (piece && parseJson(open.arguments) !== undefined));
    this.callsLength += piece.length;
    if (!open || startsAnother) {
      this.callsLength += JSON.stringify({ index, id, name, arguments: "" }).length;
      this.calls.push({ index, id: id ?? "", name, arguments: piece });
      return;
    }
    open.id ||= id ?? "";
    open.name ||= name;
    open.arguments += piece;
  }
}
