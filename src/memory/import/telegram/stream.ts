import { getManyValues, isMany, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type TokenSource } from "stream-json/core/parser.js";
import type { File } from "../files.ts";
import type { BadRecord } from "../past.ts";
import { type Reading, utf8, whyNotJson } from "../reading.ts";

type Json = Record<string, unknown>;

/** One of a chat's messages. `chat` is the same object for all of them, and `line` is where the message ends. */
export interface Found {
  chat: Json;
  message: unknown;
  line: number;
}

/** The messages of a `result.json`, of one chat or a whole account, without ever holding the file. */
export async function* messagesIn(file: File, reading: Reading): AsyncGenerator<Found | BadRecord> {
  // Its type leaves out `none`, which ends the input.
  const parse = jsonParser({ streamValues: false }) as (text: string | typeof none) => ReturnType<TokenSource>;
  const assembler = new Assembler();
  const decoder = utf8();
  let line = 1;
  let waiting: Found[] = [];
  const ready: Found[] = [];

  function feed(text: string | typeof none): void {
    const tokens = parse(text);
    for (const token of isMany(tokens) ? getManyValues(tokens) : []) {
      const { current, stack } = assembler.consume(token);
      if (Array.isArray(current) && current.length > 0 && isInChat(stack)) {
        waiting.push({ chat: stack.at(-2) as Json, message: current.pop(), line });
      }
      const chat = waiting[0]?.chat;
      // Telegram names a chat before its messages. Where a tool has sorted the keys, they wait for the chat's end.
      if (chat && (("id" in chat && "type" in chat) || !(current === chat || stack.includes(chat)) || assembler.done)) {
        for (const found of waiting) ready.push(found);
        waiting = [];
      }
    }
  }

  let problem = "";
  try {
    for await (const bytes of await file.open()) {
      reading.advance(bytes.length);
      // A line at a time, so that a fault has a place and costs nothing before it.
      for (const text of decoder.decode(bytes, { stream: true }).split(/(?<=\n)/)) {
        feed(text);
        if (text.endsWith("\n")) line++;
      }
      yield* ready.splice(0);
    }
    problem = "the file ends too soon. Export it again";
    feed(none);
  } catch (error) {
    yield* ready;
    const why = error instanceof Error && /^parser/i.test(error.message) ? "it is not valid JSON" : whyNotJson(error);
    yield { at: `${file.name}:${line}`, problem: problem || `nothing from here on was read, because ${why}` };
  }
}

/** The stack holds each enclosing object or list, and then the key that is open in it. */
const isInChat = (stack: unknown[]): boolean =>
  stack.at(-1) === "messages" && (stack.length === 2 || stack[1] === "chats" || stack[1] === "left_chats");
