import { z } from "zod";
import type { Attachment, Person } from "../../../core/event.ts";
import { NAMED } from "../past.ts";
import { maybe } from "../reading.ts";

/** The Bot API's id for a supergroup or channel is this, less the id in an export. */
export const SUPERGROUPS = -1_000_000_000_000;

export const idOf = (number: number): string => `telegram:${number}`;

export const wholeNumber = z.union([
  z.int(),
  z
    .string()
    .regex(/^-?\d{1,15}$/)
    .transform(Number),
]);
const text = maybe(z.string());
const Words = z.union([
  z.string(),
  z.array(z.union([z.string(), z.object({ type: text, text: z.string(), href: text })])),
]);
const choices = z.array(z.object({ text: Words }));
const moment = z.union([z.string(), z.number()]).nullish();

export const TelegramMessage = z.object({
  id: wholeNumber,
  type: text,
  action: text,
  date: moment,
  date_unixtime: moment,
  from: text,
  from_id: maybe(z.union([z.string(), z.int()])),
  author: text,
  forwarded_from: maybe(z.string().nullable()),
  reply_to_message_id: maybe(wholeNumber),
  reply_to_peer_id: text,
  text: Words.nullish(),
  rich_message: z.unknown().optional(),
  photo: text,
  file: text,
  file_name: text,
  mime_type: text,
  media_type: text,
  sticker_emoji: text,
  place_name: text,
  address: text,
  location_information: maybe(z.object({ latitude: z.number(), longitude: z.number() })),
  contact_information: maybe(z.object({ first_name: text, last_name: text, phone_number: text })),
  poll: maybe(z.object({ question: Words, answers: choices })),
  todo_list: maybe(z.object({ title: Words, answers: choices })),
});
export type TelegramMessage = z.infer<typeof TelegramMessage>;

/** Under the id that the Bot API gives the same sender. */
export function authorOf({ from, from_id = "", author }: TelegramMessage): Person | undefined {
  const [, kind = "user", digits] = /^(user|channel|chat)?(\d{1,15})$/.exec(String(from_id)) ?? [];
  if (!digits) return from ? { id: NAMED + from, is: "person", name: from } : undefined;
  if (kind === "user") return { id: idOf(Number(digits)), is: "person", name: from || "Deleted Account" };
  const id = idOf((kind === "channel" ? SUPERGROUPS : 0) - Number(digits));
  return { id, is: "anonymous", name: author || from || id };
}

export const isCommand = ({ text }: TelegramMessage): boolean => {
  const first = Array.isArray(text) ? text.find((part) => part !== "") : undefined;
  return typeof first === "object" && first.type === "bot_command";
};

/** As the Telegram channel words a live message. */
export const textOf = (message: TelegramMessage): string =>
  (spelled(message.text ?? "") || richText(message.rich_message) || described(message)).trim();

const spelled = (words: z.infer<typeof Words>): string =>
  typeof words === "string"
    ? words
    : words
        .map((part) =>
          typeof part === "string"
            ? part
            : part.href && part.href !== part.text
              ? `${part.text} (${part.href})`
              : part.text,
        )
        .join("");

/** The words at the leaves of a rich message's tree. A list under `text` is one line, and any other is of blocks. */
function richText(node: unknown, isLine = false): string {
  if (typeof node === "string") return isLine ? node : "";
  if (typeof node !== "object" || node === null) return "";
  const isList = Array.isArray(node);
  const parts = Object.entries(node).map(([key, child]) => richText(child, isList ? isLine : key === "text"));
  return parts.filter(Boolean).join(isLine ? "" : "\n");
}

function described(message: TelegramMessage): string {
  const {
    sticker_emoji: emoji,
    location_information: at,
    contact_information: contact,
    poll,
    todo_list: list,
  } = message;
  const listed = (items: z.infer<typeof choices>): string => items.map((item) => spelled(item.text)).join(" / ");
  if (message.media_type === "sticker") return emoji ? `[sticker ${emoji}]` : "[sticker]";
  if (message.place_name) return `[location: ${message.place_name}, ${message.address ?? ""}]`;
  if (at) return `[location: ${at.latitude}, ${at.longitude}]`;
  if (poll) return `[poll: ${spelled(poll.question)} (${listed(poll.answers)})]`;
  if (list) return `[checklist: ${spelled(list.title)} (${listed(list.answers)})]`;
  if (!contact) return "";
  return `[contact: ${[contact.first_name, contact.last_name].filter(Boolean).join(" ")}, ${contact.phone_number ?? ""}]`;
}

export function attachmentsOf({
  photo,
  file,
  file_name,
  media_type,
  mime_type: mime,
}: TelegramMessage): Attachment[] | undefined {
  if (photo) return [{ ref: "", kind: "image", name: "photo.jpg" }];
  if (!file || media_type === "sticker") return undefined;
  const kind = mime?.startsWith("audio/") ? "voice" : mime?.startsWith("image/") ? "image" : "file";
  return [{ ref: "", kind, name: file_name ?? media_type ?? "file", mime }];
}
