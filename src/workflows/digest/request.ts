import { oneLine } from "../../core/text.ts";
import type { Audience } from "../../people/audience.ts";
import { scopesOf } from "../../people/audience.ts";
import type { ChatRow } from "../../people/directory.ts";
import { chatsAmong } from "../../people/directory.ts";
import { groupsCalled } from "../../people/lookup.ts";
import type { Db } from "../../store/db.ts";
import { periodIn } from "./period.ts";

const LONGEST_REQUEST = 2000;

/** What followed `/digest`: `last 3 days of Berlin, Shanghai preview`, in any order. */
export interface Wanted {
  since?: number;
  /** Other chats, as they were named. */
  chats: string;
  preview: boolean;
}

export async function readWanted(input: string, now: number, zone: string): Promise<Wanted> {
  const text = oneLine(input.slice(0, LONGEST_REQUEST).normalize("NFKC"));
  const unpreviewed = text.replace(/\b(?:with\s+(?:a\s+)?)?preview\b|预览/i, " ");
  const { since, rest } = await periodIn(unpreviewed.trim(), now, zone);
  return { since, chats: rest.replace(/^\s*(of|from|for)\b/i, "").trim(), preview: unpreviewed !== text };
}

/** The groups that some names mean, among those that the audience may hear. `all` means every one of them. */
export async function chatsMeant(
  db: Db,
  audience: Audience,
  typed: string,
): Promise<{ chats: ChatRow[] } | { unknown: string }> {
  const audible = (await chatsAmong(db, await scopesOf(db, audience))).filter(({ type }) => type === "group");
  const called = async (name: string): Promise<ChatRow[]> =>
    /^(all|everything|all (groups|chats)|全部)$/i.test(name)
      ? audible
      : (await groupsCalled(db, name)).filter(({ id }) => audible.some((one) => one.id === id));
  const split = (text: string, by: RegExp): string[] => text.split(by).flatMap((name) => name.trim() || []);
  const found = [];
  for (const listed of split(typed, /[,、]/)) {
    // "Tax and Legal" may be one group or two.
    for (const name of (await called(listed)).length > 0 ? [listed] : split(listed, /\band\b|和/i)) {
      const groups = await called(name);
      if (groups.length === 0) return { unknown: name };
      found.push(...groups);
    }
  }
  return { chats: [...new Map(found.map((chat) => [chat.id, chat])).values()] };
}
