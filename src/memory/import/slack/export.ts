import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import type { Chat, Person } from "../../../core/event.ts";
import type { File } from "../files.ts";
import { itemsIn } from "../json-stream.ts";
import type { BadRecord, Entry } from "../past.ts";
import { type Export, LARGEST_RECORD, maybe, type Reading, sizeOf, utf8, whyNotJson, whyNotValid } from "../reading.ts";
import { idOf, type Names, SlackMessage, slackMessageOf } from "./message.ts";

const CHAT_LIST = /(^|\/)(channels|groups|mpims|dms)\.json$/;
const USER_LIST = /(^|\/)(org_)?users\.json$/;
const DAY_FILE = /\/\d{4}-\d\d-\d\d\.json$/;

const text = maybe(z.string());
const flag = maybe(z.boolean());
const User = z.object({
  id: z.string(),
  name: text,
  real_name: text,
  profile: maybe(z.object({ display_name: text, real_name: text })),
  is_bot: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
});
/** An id that began with U or W would be some person's private chat with the bot. */
const Conversation = z.object({
  id: z.string().regex(/^[^UW]/),
  name: text,
  is_private: flag,
  members: maybe(z.array(z.string())),
});

export const isChatList = ({ name }: File): boolean => CHAT_LIST.test(name);

export function slackExport(files: File[]): Export {
  const [users, lists, days] = [USER_LIST, CHAT_LIST, DAY_FILE].map((kind) =>
    files.filter(({ name }) => kind.test(name)),
  );
  const sorted = { users: users ?? [], lists: lists ?? [], days: days ?? [] };
  return {
    format: "Slack export",
    bytes: sizeOf(Object.values(sorted).flat()),
    read: (reading) => read(sorted, reading),
  };
}

async function* read(
  { users, lists, days }: Record<"users" | "lists" | "days", File[]>,
  reading: Reading,
): AsyncGenerator<Entry> {
  const names: Names = { people: new Map(), channels: new Map() };
  for (const file of users) {
    for await (const user of recordsIn(file, User, reading)) {
      if ("problem" in user) yield user;
      else names.people.set(user.id, personOf(user));
    }
  }

  /** By folder. Undefined for one that is left out. */
  const chats = new Map<string, Chat | undefined>();
  for (const file of lists) {
    for await (const listed of recordsIn(file, Conversation, reading)) {
      if ("problem" in listed) {
        yield listed;
        continue;
      }
      const { id, name, is_private } = listed;
      if (name && !is_private && file.name.endsWith("channels.json")) names.channels.set(id, name);
      const chat = chatOf(listed, names, reading);
      for (const folder of name ? [name, id] : [id])
        chats.set(posix.join(posix.dirname(file.name), folder.normalize()), chat);
    }
  }

  for (const file of days) {
    const folder = posix.dirname(file.name);
    // Folders of that form hold the comments on a canvas.
    if (!chats.has(folder) && !/(^|\/)FC[:_]/.test(folder)) {
      chats.set(folder, undefined);
      yield {
        at: folder,
        problem: "channels.json and the lists beside it have no channel of that name, so its id is unknown",
      };
    }
    const chat = chats.get(folder);
    if (!chat) reading.advance(file.size);
    for await (const record of chat ? recordsIn(file, SlackMessage, reading) : []) {
      const entry = "problem" in record ? record : chat && slackMessageOf(record, chat, names);
      if (entry) yield entry;
    }
  }
}

async function* recordsIn<Record>(
  file: File,
  schema: z.ZodType<Record>,
  reading: Reading,
): AsyncGenerator<Record | BadRecord> {
  let number = 0;
  for await (const some of listIn(file, reading)) {
    if ("problem" in some) return yield some;
    for (const record of some) {
      number++;
      const { data, error } = schema.safeParse(record);
      yield error ? { at: `${file.name}, record ${number}`, problem: whyNotValid(error) } : data;
    }
  }
}

/** Nearly every file is one quiet day of one channel, and is much quicker to read whole. */
async function* listIn(file: File, reading: Reading): AsyncGenerator<unknown[] | BadRecord> {
  if (file.size > LARGEST_RECORD) {
    for await (const items of itemsIn(file, reading, (around) => around.length === 0))
      yield "problem" in items ? items : items.map(({ value }) => value);
    return;
  }
  reading.advance(file.size);
  try {
    const list: unknown = JSON.parse(utf8().decode(await buffer(await file.open())));
    yield Array.isArray(list) ? list : { at: file.name, problem: "it is not a JSON list" };
  } catch (error) {
    yield { at: file.name, problem: whyNotJson(error) };
  }
}

function personOf({
  id,
  name,
  real_name,
  profile,
  is_bot,
  is_restricted,
  is_ultra_restricted,
}: z.infer<typeof User>): Person {
  const is = is_bot ? "bot" : is_restricted || is_ultra_restricted ? "guest" : "person";
  return {
    id: idOf(id),
    is,
    name: profile?.display_name || profile?.real_name || real_name || name || id,
    handle: name,
  };
}

/** Direct messages are a chat of their own, and never part of either person's private chat with the bot. */
function chatOf(
  { id, name, members = [] }: z.infer<typeof Conversation>,
  { people }: Names,
  reading: Reading,
): Chat | undefined {
  if (!id.startsWith("D")) return { id: idOf(id), type: "group", title: name };
  // The app may be this bot, and then what was forgotten in private would come back under another chat's id.
  if (members.some((member) => member === "USLACKBOT" || people.get(member)?.is === "bot")) {
    reading.remark("Direct messages with apps were left out.");
    return undefined;
  }
  const between = members.map((member) => people.get(member)?.name ?? member).join(" and ");
  return { id: idOf(id), type: "group", title: `${between || id} (private)` };
}
