import { type ChatId, localPart, type PersonId, type Place, type PostId } from "../../core/ids.ts";

export function idOf(number: number): ChatId | PersonId {
  if (!Number.isSafeInteger(number)) throw new TypeError("Telegram gave an id that is not a number.");
  return `telegram:${number}`;
}

export const numberOf = (id: ChatId | PersonId): number => Number(localPart(id));

/** People have positive ids, and groups negative ones. */
export const isPrivate = (chat: ChatId): boolean => numberOf(chat) > 0;

/** A supergroup's id is this, less the number that its links carry. */
const SUPERGROUPS = -1_000_000_000_000;

/** Only a supergroup's messages have links, and not those from before it became one. */
export function linkTo({ chat, thread }: Place, post: PostId): string | undefined {
  const group = SUPERGROUPS - numberOf(chat);
  if (!(group > 0 && /^\d+$/.test(post))) return undefined;
  return `https://t.me/c/${group}/${thread ? `${thread}/` : ""}${post}`;
}
