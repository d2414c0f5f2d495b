import type { File } from "../files.ts";
import type { Entry, PastMessage } from "../past.ts";
import { type Export, type Reading, sizeOf, whyNotValid } from "../reading.ts";
import { chatOf, Header, readerOf } from "./chat.ts";
import { idOf } from "./message.ts";
import { type Found, messagesIn } from "./stream.ts";

/** After this many messages from the other side alone, the exporter is taken never to answer. */
const MOST_HELD = 10_000;

/** Turns one chat's records into entries. `end` gives whatever was held back. */
interface ChatReading {
  take(found: Found): Entry[];
  end(): Entry[];
}

const LEFT_OUT: ChatReading = { take: () => [], end: () => [] };

export const telegramExport = (files: File[]): Export => ({
  format: "Telegram export",
  bytes: sizeOf(files),
  async *read(reading) {
    for (const file of files) {
      let current = { chat: {}, ...LEFT_OUT };
      for await (const found of messagesIn(file, reading)) {
        if ("problem" in found) {
          yield found;
          continue;
        }
        if (found.chat !== current.chat) {
          yield* current.end();
          const { data: header, error } = Header.safeParse(found.chat);
          if (error)
            yield {
              at: `${file.name}:${found.line}`,
              problem: `this chat was left out, because its ${whyNotValid(error)}`,
            };
          current = { chat: found.chat, ...(header ? readingOf(header, file, reading) : LEFT_OUT) };
        }
        for (const entry of current.take(found)) yield entry;
      }
      yield* current.end();
    }
  },
});

function readingOf(header: Header, file: File, reading: Reading): ChatReading {
  let chat = chatOf(header);
  if (!chat) {
    reading.remark("Chats with bots and with Telegram itself were left out.");
    return LEFT_OUT;
  }
  const read = readerOf(header, chat, reading);
  // Two people's chats with the same third must stay apart, and only the exporter's own messages say who they are.
  let held: PastMessage[] | undefined = header.type === "personal_chat" ? [] : undefined;
  const inChat = (message: PastMessage): PastMessage =>
    chat && message.chat !== chat ? { ...message, chat } : message;

  function end(): Entry[] {
    const released = held?.map(inChat) ?? [];
    held = undefined;
    return released;
  }

  return {
    end,
    take({ message: record, line }) {
      const message = read(record);
      if (typeof message === "string") return [{ at: `${file.name}:${line}`, problem: message }];
      if (!message || !held) return message ? [inChat(message)] : [];
      const isExporter = message.author.id !== idOf(header.id);
      if (isExporter) chat = chatOf(header, message.author.id);
      return held.push(message) >= MOST_HELD || isExporter ? end() : [];
    },
  };
}
