import { createInterface } from "node:readline";
import { z } from "zod";
import type { Chat, Person } from "../../core/event.ts";
import { TERMINAL } from "../../core/ids.ts";
import { withLinesCut } from "../../core/lines.ts";
import { TEAM } from "../../people/audience.ts";
import { readTime } from "./dates.ts";
import type { File } from "./files.ts";
import { type Entry, NAMED } from "./past.ts";
import {
  aboutValue,
  assumedZone,
  type Export,
  LARGEST_RECORD,
  type Reading,
  sizeOf,
  TOO_LARGE,
  utf8,
  whyNotJson,
  whyNotValid,
} from "./reading.ts";

/** A number too large to be exact could be taken for another id. */
const label = z.union([z.string().trim().min(1).max(200), z.int().transform(String)]);
const optional = z.string().nullish();

const Line = z.object({
  chat: label,
  id: label,
  author: label,
  time: z.union([z.string(), z.number()]),
  text: z.union([z.string(), z.number().transform(String)]),
  thread: z.union([label, z.literal("")]).nullish(),
  chatTitle: optional,
  authorName: optional,
  forwardedFrom: optional,
  bot: z.boolean().nullish(),
  files: z.array(z.string()).nullish(),
});
export type Line = z.input<typeof Line>;

const ACCOUNT = /^(telegram:-?\d+|slack:[A-Z\d]+|terminal:you)$/;
/** A person's private chat with the bot has that person's id. */
const PRIVATE = /^(telegram:\d+|slack:[UW][A-Z\d]+|terminal:you)$/;

export const jsonLines = (files: File[]): Export => ({
  format: "JSON Lines",
  bytes: sizeOf(files),
  async *read(reading) {
    for (const file of files) yield* entriesIn(file, reading);
  },
});

async function* entriesIn(file: File, reading: Reading): AsyncGenerator<Entry> {
  const decoder = utf8();
  let number = 0;

  function entryOf(bytes: string): Entry | string | undefined {
    if (bytes.length > LARGEST_RECORD) return `it ${TOO_LARGE}`;
    let record: unknown;
    try {
      const line = decoder.decode(Buffer.from(bytes, "latin1")).trim();
      if (!line) return undefined;
      record = JSON.parse(line);
    } catch (error) {
      return whyNotJson(error);
    }
    return messageOf(record, number, reading);
  }

  try {
    // Lines are split as bytes, so that one that is not UTF-8 costs only itself.
    const input = withLinesCut(await file.open(), LARGEST_RECORD + 1).setEncoding("latin1");
    for await (const bytes of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      number++;
      reading.advance(bytes.length + 1);
      const entry = entryOf(bytes);
      if (entry) yield typeof entry === "string" ? { at: `${file.name}:${number}`, problem: entry } : entry;
    }
  } catch (error) {
    yield { at: `${file.name}:${number + 1}`, problem: `nothing from here on was read, because ${whyNotJson(error)}` };
  }
}

/** The message, or what is wrong with the record. */
function messageOf(record: unknown, order: number, reading: Reading): Entry | string {
  const { data: line, error } = Line.safeParse(record);
  if (!line) return whyNotValid(error);
  const when = readTime(line.time, reading);
  if ("problem" in when) return aboutValue("time", line.time, when.problem);
  if (when.assumed) reading.remark(assumedZone(reading.timeZone));
  return {
    chat: chatOf(line, reading),
    post: line.id,
    thread: line.thread ?? undefined,
    author: authorOf(line),
    text: line.text,
    time: when.time,
    order,
    forwardedFrom: line.forwardedFrom ?? undefined,
    attachments: line.files?.map((name) => ({ ref: "", kind: "file", name })),
  };
}

function chatOf({ chat, chatTitle }: z.output<typeof Line>, reading: Reading): Chat {
  // Under the id of the team's shared memory, the chat would be heard by the whole team.
  const id = chat === TEAM ? NAMED + chat : chat;
  if (id !== chat) reading.remark(`The chat "${chat}" has the id ${id} here, because its own is reserved.`);
  return { id, type: PRIVATE.test(id) ? "private" : "group", title: chatTitle || chat };
}

function authorOf({ author, authorName, bot }: z.output<typeof Line>): Person {
  const is = bot ? "bot" : author === TERMINAL ? "operator" : "person";
  return { id: ACCOUNT.test(author) ? author : NAMED + author, is, name: authorName || author };
}
