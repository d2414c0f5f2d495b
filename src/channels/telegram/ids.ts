import { type ChatId, localPart, type PersonId } from "../../core/ids.ts";

export function idOf(number: number): ChatId | PersonId {
  if (!Number.isSafeInteger(number)) throw new TypeError("Telegram gave an id that is not a number.");
  return `telegram:${number}`;
}

export const numberOf = (id: ChatId | PersonId): number => Number(localPart(id));

/** People have positive ids, and groups negative ones. */
export const isPrivate = (chat: ChatId): boolean => numberOf(chat) > 0;
