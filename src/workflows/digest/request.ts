import { durationOf } from "../../core/time.ts";
import type { Audience } from "../../people/audience.ts";
import { scopesOf } from "../../people/audience.ts";
import type { ChatRow } from "../../people/directory.ts";
import { chatsAmong } from "../../people/directory.ts";
import { groupsCalled } from "../../people/lookup.ts";
import type { Db } from "../../store/db.ts";
/** What followed `/digest`: `last 3 days of Berlin, Shanghai preview`, in any order. */
export interface Wanted {
  /** Milliseconds back from now. */
  period?: number;
  /** Other chats, as they were named. */
  names: string[];
  preview: boolean;
}

const PERIOD =
  /(?:\b(?:for|of|over|in)\s+)?(?:\b(?:the\s+)?(?:last|past|this)\s+|最近|过去)?(\d{1,4}\s*(?:[mhdw]|min(?:ute)?s?|hours?|days?|weeks?)\b|\b(?:hour|day|week)\b|\d{1,4}\s*(?:小时|天|周))/i;

export function readWanted(input: string): Wanted {
  const text = input.normalize("NFKC").replace(/\b(?:of\s+)?(?:today|yesterday)\b|今天|昨天/i, "1d");
  const [phrase = "", length = ""] = PERIOD.exec(text) ?? [];
  const rest = text.replace(phrase, " ");
  const unpreviewed = rest.replace(/\b(?:with\s+(?:a\s+)?)?preview\b|预览/i, " ");
  const names = unpreviewed
    .replace(/^\s*(of|from|for)\b/i, "")
    .split(/[,、]|\band\b/i)
    .map((name) => name.trim())
    .filter(Boolean);
  return { period: durationOf(length), names, preview: unpreviewed !== rest };
}

/** The groups that some names mean, among those that the audience may hear. `all` means every one of them. */
export async function chatsMeant(
  db: Db,
  audience: Audience,
  names: string[],
): Promise<{ chats: ChatRow[] } | { unknown: string }> {
  const audible = (await chatsAmong(db, await scopesOf(db, audience))).filter(({ type }) => type === "group");
  const found = [];
  for (const name of names) {
    const called = /^(all|everything|all (groups|chats)|全部)$/i.test(name)
      ? audible
      : (await groupsCalled(db, name)).filter(({ id }) => audible.some((one) => one.id === id));
    if (called.length === 0) return { unknown: name };
    found.push(...called);
  }
  return { chats: [...new Map(found.map((chat) => [chat.id, chat])).values()] };
}
