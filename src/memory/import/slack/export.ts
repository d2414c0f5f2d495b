import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import type { Chat, Person } from "../../../core/event.ts";
import type { File } from "../files.ts";
import type { BadRecord, Entry } from "../past.ts";
import { type Export, maybe, type Reading, sizeOf, utf8, whyNotJson, whyNotValid } from "../reading.ts";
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
    for (const user of await recordsIn(file, User, reading)) {
      if ("problem" in user) yield user;
      else names.people.set(user.id, personOf(user));
    }
  }

  /** By folder. Undefined for one that is left out. */
  const chats = new Map<string, Chat | undefined>();
  for (const file of lists) {
    for (const listed of await recordsIn(file, Conversation, reading)) {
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
    for (const record of chat ? await recordsIn(file, SlackMessage, reading) : []) {
      const entry = "problem" in record ? record : chat && slackMessageOf(record, chat, names);
      if (entry) yield entry;
    }
  }
}

/** A file is at most one day of one channel, so it is read whole. */
async function recordsIn<Record>(
  file: File,
  schema: z.ZodType<Record>,
  reading: Reading,
): Promise<(Record | BadRecord)[]> {
  let records: unknown;
  reading.advance(file.size);
  try {
    records = JSON.parse(utf8().decode(await buffer(await file.open())));
  } catch (error) {
    return [{ at: file.name, problem: whyNotJson(error) }];
  }
  if (!Array.isArray(records)) return [{ at: file.name, problem: "it is not a JSON list" }];
  return records.map((record, index) => {
    const { data, error } = schema.safeParse(record);
    return error ? { at: `${file.name}, record ${index + 1}`, problem: whyNotValid(error) } : data;
  });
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
