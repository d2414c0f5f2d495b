import type { File } from "../files.ts";
import { itemsIn } from "../json-stream.ts";
import type { BadRecord } from "../past.ts";
import type { Reading } from "../reading.ts";

const MOST_WAITING = 100_000;

/** One of a chat's messages. `chat` is the same object for all of them, and `line` is where the message ends. */
export interface Found {
  chat: object;
  message: unknown;
  line: number;
}

/** The messages of a `result.json`, of one chat or a whole account. */
export async function* messagesIn(file: File, reading: Reading): AsyncGenerator<Found | BadRecord> {
  // Telegram names a chat before its messages. Where a tool has sorted the keys, they wait for the chat's end.
  const waiting: Found[] = [];
  for await (const items of itemsIn(file, reading, isInChat)) {
    if ("problem" in items) {
      yield* waiting.filter(isNamed);
      return yield items;
    }
    for (const { value: message, owner, line } of items) {
      const found = { chat: owner as object, message, line };
      if (waiting[0] && (waiting[0].chat !== owner || isNamed(found))) yield* waiting.splice(0);
      if (isNamed(found)) yield found;
      else if (waiting.push(found) > MOST_WAITING) {
        const problem = `nothing from here on was read, because over ${MOST_WAITING} messages come before their chat's "id" and "type". Give the file as Telegram wrote it`;
        return yield { at: `${file.name}:${waiting[0]?.line}`, problem };
      }
    }
  }
  yield* waiting;
}

const isNamed = ({ chat }: Found): boolean => "id" in chat && "type" in chat;

const isInChat = (around: unknown[]): boolean =>
  around.at(-1) === "messages" && (around.length === 2 || around[1] === "chats" || around[1] === "left_chats");
